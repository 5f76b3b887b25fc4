"""Killed runs, a full disk and rivals: after the next ordinary run, every figure is right."""

import os
import random
import resource
import subprocess
import sys
import time

import duckdb

from benchmarks.jobs import AS_OF, write_jobs
from runner.project import PROJECT_DIR
from support.workspace import Workspace

CORE = ("--select", "+ledger_node_runs", "+ledger_daily_cost", "--exclude-resource-type", "test")
TABLES = ("jobs", "daily_cost", "runs", "node_runs")


def start(workspace, *arguments, file_limit=None):
    def limit():
        if file_limit:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

    return subprocess.Popen(
        [sys.executable, "-m", "runner", *map(str, arguments)],
        cwd=workspace.folder,
        # A zone and locale that would show if they mattered.
        env=os.environ | {"PYTHONPATH": str(PROJECT_DIR), "TZ": "Asia/Tokyo", "LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=limit,
    )


def finish(process):
    output = process.communicate(timeout=600)[0]
    assert "Traceback" not in output, output
    return process.returncode, output


def test_faults_at_random_points_leave_no_trace(tmp_path):
    generator = random.Random(8)
    files = [tmp_path / "first.parquet", tmp_path / "second.parquet"]
    for seed, path in enumerate(files):
        write_jobs(path, 3000, days=5, seed=seed)
    clean, troubled = Workspace(tmp_path / "clean"), Workspace(tmp_path / "troubled")
    for workspace in (clean, troubled):
        workspace.configure(as_of=AS_OF)
    clean.run("ingest", *files)
    clean.build(*CORE)

    troubled.run("ingest", files[0])
    troubled.build(*CORE)
    database = troubled.folder / "ledger.duckdb"
    code, output = finish(start(troubled, "ingest", files[1], file_limit=200_000))
    assert code == 1 and "could not write" in output, output

    for _ in range(3):
        log = database.with_suffix(".duckdb.wal")
        size = log.stat().st_size if log.exists() else 0
        process = start(troubled, "ingest", files[1])
        # Until it has begun to write, there is nothing to break.
        while process.poll() is None and not (log.exists() and log.stat().st_size > size):
            time.sleep(0.001)
        time.sleep(generator.random() / 100)
        process.kill()
        finish(process)
    for code, output in map(finish, [start(troubled, "ingest", files[1]) for _ in range(2)]):
        assert code == 0 or "is locked" in output, output

    finish(start(troubled, "build", *CORE, file_limit=database.stat().st_size))
    for victim in generator.sample(
        ["ledger_stg_job_history", "ledger_jobs", "ledger_node_runs"], 2
    ):
        process = start(troubled, "build", *CORE)
        assert any(f".{victim} " in line for line in process.stdout)
        time.sleep(generator.random() / 5)
        process.kill()
        finish(process)
    for code, output in map(finish, [start(troubled, "build", *CORE) for _ in range(2)]):
        assert code == 0 or "is locked" in output, output

    troubled.run("ingest", files[1])
    troubled.build(*CORE)
    assert troubled.gold(*TABLES) == clean.gold(*TABLES)


def test_a_locked_database_gets_a_clear_message(workspace):
    with duckdb.connect(workspace.folder / "ledger.duckdb"):
        code, output = finish(start(workspace, "show", "jobs"))
    assert code == 1 and "ledger.duckdb is locked by another program" in output
