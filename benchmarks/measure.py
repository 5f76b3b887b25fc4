"""Time commands as users run them, and state each figure beside its target."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        verdict = ""
        if self.at_most is not None:
            verdict = f"at most {self.at_most:g}: {_verdict(self.value <= self.at_most)}"
        if self.at_least is not None:
            verdict = f"at least {self.at_least:g}: {_verdict(self.value >= self.at_least)}"
        return f"| {self.name} | {self.value:,.2f} {self.unit} | {verdict} |"


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_gb: float


def python(folder: Path, *arguments: object, expect: int = 0) -> Usage:
    """Run Python in a new process, and measure its wall time and peak memory."""
    folder.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")]),
        "DBT_PROFILES_DIR": ".",
        "DO_NOT_TRACK": "1",
        "NO_GCE_CHECK": "true",
        # An installed package has its bytecode.
        "PYTHONDONTWRITEBYTECODE": "",
    }
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, resources = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != expect:
            log.seek(0)
            raise RuntimeError(f"{command} gave exit {process.returncode}:\n{log.read()[-4000:]}")
    kilobytes = resources.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Usage(seconds, kilobytes / 1024**2)


def runner(folder: Path, *arguments: object, expect: int = 0) -> Usage:
    return python(folder, "-m", "runner", *arguments, expect=expect)


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
