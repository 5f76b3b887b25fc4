"""`make bench`: run the benchmarks, and print their figures as Markdown."""

import importlib
import pkgutil
import tempfile
from pathlib import Path

import click

_HELPERS = {"__main__", "jobs", "measure"}
AREAS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in _HELPERS
]


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--scale", default=1.0, help="The share of the full sizes to run.")
def main(areas: tuple[str, ...], scale: float) -> None:
    for area in areas or AREAS:
        print(f"\n### {area}\n\n| Figure | Measured | Target |\n|---|---:|---|", flush=True)
        with tempfile.TemporaryDirectory(prefix="bq-ledger-bench-") as folder:
            for figure in importlib.import_module(f"benchmarks.{area}").run(scale, Path(folder)):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
