"""Previews on a loopback BigQuery, the comment on a loopback GitHub, and the templates."""

import json
import os
import re
import shlex
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import click
import pytest
import yaml

from runner.cli import main
from runner.project import PROJECT_DIR
from support.rows import manifest, node

BOT = {"login": "github-actions[bot]"}
TEMPLATES = sorted((PROJECT_DIR / "deploy" / "github").glob("*-*.yml"))


@pytest.fixture
def preview(workspace, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "shop/models")
    monkeypatch.setenv("PULL_REQUEST", "7")
    return lambda *arguments, **options: workspace.run("preview", *arguments, **options)


def artifact(workspace, *datasets):
    nodes = [node(f"model.shop.m{n}", f"{dataset}.m{n}") for n, dataset in enumerate(datasets)]
    return workspace.write("manifest.json", manifest([*nodes, node("source.shop.s.t", "x.raw.t")]))


def test_clean_up_drops_only_what_this_preview_created(workspace, bigquery, preview):
    bigquery.write_profile(workspace)
    survivors = set()
    for other in (["--pull-request", 70], ["--repository", "shop/other"]):
        survivors.add(dataset := f"test-proj.{preview('name', *other).stdout.strip()}")
        preview("create", artifact(workspace, dataset), *other)
    name = preview("name").stdout.strip()
    bigquery.create_dataset(f"test-proj.{name}_by_hand")
    bigquery.create_dataset("test-proj.analytics", labels={"bq_ledger_preview": name})
    survivors |= {f"test-proj.{name}_by_hand", "test-proj.analytics"}

    own = {f"test-proj.{name}", f"test-proj.{name}_gold", f"test-proj.marts_{name}"}
    for _ in range(2):
        preview("create", artifact(workspace, *own))
    bigquery.create_table(f"test-proj.{name}.built", "id int64")
    assert set(bigquery.catalog.datasets) == survivors | own
    for _ in range(2):
        assert "no preview created it" in preview("drop").stderr
    assert set(bigquery.catalog.datasets) == survivors


def test_a_preview_neither_builds_elsewhere_nor_adopts_a_dataset(workspace, bigquery, preview):
    bigquery.write_profile(workspace)
    name = preview("name").stdout.strip()
    for stray in ("test-proj.marts", f"other-proj.{name}", f"test-proj.{name}0"):
        result = preview("create", artifact(workspace, f"test-proj.{name}", stray), expect=2)
        assert f"{stray}.m1, outside the preview" in result.stderr
    assert not bigquery.catalog.datasets
    bigquery.create_dataset(f"test-proj.{name}")
    result = preview("create", artifact(workspace, f"test-proj.{name}"), expect=1)
    assert "no preview created it" in result.stderr


@pytest.mark.parametrize("option", [("--pull-request", "7; drop"), ("--repository", "a/../b")])
def test_only_a_number_and_a_repository_can_name_a_preview(preview, option):
    preview("name", *option, expect=2)


class GitHub(BaseHTTPRequestHandler):
    def answer(self):
        comments, url = self.server.comments, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}")
        status, reply = 200, {}
        if self.headers["Authorization"] != "Bearer dummy":
            status = 403
        elif self.command == "PATCH":
            comments[int(url.path.removeprefix("/repos/shop/models/issues/comments/"))] |= body
        elif url.path != "/repos/shop/models/issues/7/comments":
            status = 404
        elif self.command == "POST":
            comments.append({"id": len(comments), "user": BOT} | body)
        else:
            size, page = (int(parse_qs(url.query)[key][0]) for key in ("per_page", "page"))
            reply = comments[size * (page - 1) : size * page]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def comments(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.comments = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GITHUB_TOKEN", "dummy")
        yield server.comments
        server.shutdown()


def test_one_comment_is_updated_in_place(workspace, preview, comments):
    pasted = {"user": {"login": "analyst-3"}, "body": "<!-- bq-ledger checks --> mine"}
    comments += [pasted | {"id": n} for n in range(120)]
    preview("comment", workspace.write("contracts.md", "First"))
    sections = workspace.write("contracts.md", "Second\n" * 20_000), "standards.md"
    preview("comment", *sections, "--report-url", "https://example.com/a (1)")

    *others, own = (comment["body"] for comment in comments)
    assert others == [pasted["body"]] * 120
    assert "First" not in own and "Cut short" in own and len(own) < 65_536
    assert "`standards` did not run" in own
    assert own.endswith("[Preview report](https://example.com/a%20%281%29)")


def test_a_refused_token_names_the_permission_and_is_not_shown(preview, comments, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "read-only-secret")
    message = preview("comment", "contracts.md", expect=1).stderr
    assert "pull-requests: write" in message and "secret" not in message


def scripts(template):
    jobs = yaml.safe_load(template.read_text())["jobs"].values()
    return [step["run"] for job in jobs for step in job["steps"] if "run" in step]


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda path: path.name)
def test_a_template_calls_real_commands_and_puts_no_expression_in_a_script(template):
    text = "\n".join(scripts(template))
    assert "${{" not in text
    calls = re.findall(r"bq-ledger ([^\n>)]+)", text)
    assert calls
    for call in calls:
        command, words = main, shlex.split(call)
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        known = {name for option in command.params for name in option.opts} | {"--", "--quiet"}
        assert {word for word in words if word.startswith("--")} <= known, call


def test_actionlint_passes_on_every_workflow():
    if not shutil.which("actionlint"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("actionlint is not on PATH")
    files = [
        path for folder in ("deploy", ".github") for path in (PROJECT_DIR / folder).rglob("*.yml")
    ]
    workflows = [path for path in files if re.search(r"(?m)^on:", path.read_text())]
    assert set(TEMPLATES) < set(workflows)
    done = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
