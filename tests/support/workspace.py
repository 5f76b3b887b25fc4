"""A scratch folder in which tests run the real commands."""

import json
from contextlib import chdir
from pathlib import Path

import duckdb
import yaml
from click.testing import CliRunner

from runner.cli import main

CASES = Path(__file__).parent.parent / "cases"


class Workspace:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments, expect=0):
        """Run a command in this process. An exception that would print a traceback is raised."""
        with chdir(self.folder):
            result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == expect, result.output
        return result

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
