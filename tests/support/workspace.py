"""A scratch folder in which tests run the real commands."""

import json
import math
import re
from contextlib import chdir, contextmanager
from pathlib import Path

import duckdb
import yaml
from click.testing import CliRunner

from runner.build import WORK_DIR
from runner.cli import main
from runner.project import gold_tables

CASES = Path(__file__).parent.parent / "cases"
_PARSES = {}


class Workspace:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments, expect=0):
        """Run a command in this process. An exception that would print a traceback is raised."""
        with chdir(self.folder), self._sharing_dbt_parses(arguments):
            result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == expect, result.output
        return result

    def build(self, *options):
        """Build with warnings as errors, so that a value new to one of Google's lists fails CI."""
        return self.run("build", "--warn-error", *options)

    def write(self, name, content):
        """Write text or bytes as they are, a list as NDJSON and a dict as JSON."""
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        elif isinstance(content, dict):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, **settings):
        self.write("ledger.yml", yaml.safe_dump(settings))

    def table(self, name):
        """A gold table's rows, as `show` prints them."""
        return json.loads(self.run("show", name, "--format", "json").stdout)

    def sql(self, query):
        with duckdb.connect(self.folder / "ledger.duckdb") as engine:
            return engine.sql(query).to_arrow_table().to_pylist()

    def stored(self, name):
        return self.sql(f"from main_ledger_raw.{name}")

    def gold(self, *names):
        """Gold tables in a form that compares equal whatever the order of rows and of sums."""
        return {name: comparable(self.table(name)) for name in names or gold_tables()}

    @contextmanager
    def _sharing_dbt_parses(self, arguments):
        """Parsing is most of a small build. dbt checks for itself whether a saved parse fits."""
        saved = self.folder / WORK_DIR / "target" / "partial_parse.msgpack"
        profiles = self.folder / "profiles.yml"
        key = (
            tuple(re.findall(r"(?:type|target): (\w+)", profiles.read_text()))
            if profiles.exists()
            else ()
        )
        if "build" in arguments and key in _PARSES and not saved.exists():
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_bytes(_PARSES[key])
        yield
        if saved.exists():
            _PARSES[key] = saved.read_bytes()


class _Near(float):
    """Equal to what adding the same floats in another order gives. Rounding would split at ties."""

    def __eq__(self, other):
        return isinstance(other, int | float) and math.isclose(self, other, abs_tol=1e-8)

    def __ne__(self, other):
        return not self == other

    __hash__ = float.__hash__


def comparable(rows):
    def order(row):
        exact = {name: value for name, value in row.items() if not isinstance(value, float)}
        amounts = [round(row[name], 4) for name in sorted(row.keys() - exact.keys())]
        return json.dumps(exact, sort_keys=True, default=str), amounts

    return [
        {name: _Near(value) if isinstance(value, float) else value for name, value in row.items()}
        for row in sorted(rows, key=order)
    ]
