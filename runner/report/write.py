"""`report`: read the gold tables, and write them out as one page."""

import shutil
import tempfile
from pathlib import Path

from runner.console import note
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.report.collect import Limits, collect
from runner.report.packing import pack
from runner.report.page import render_page

MAX_BYTES = 10_000_000


def write_report(ledger: Ledger, out: Path, synthetic: bool = False) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--out {out}: the report is a web page, so end its name in .html")
    with ledger.reading() as warehouse:
        limits = Limits()
        while True:
            facts, tables = collect(ledger, warehouse, limits)
            page = render_page(pack(facts | {"synthetic": synthetic}, tables)).encode()
            if len(page) < MAX_BYTES or limits == limits.halved():
                break
            limits = limits.halved()
    _replace(out, page)
    note(f"Wrote {out} ({len(page) / 1e6:.1f} MB). Open it in a browser.")


def _replace(out: Path, content: bytes) -> None:
    """A write that fails leaves the earlier report as it was."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.resolve().parent) as folder:
            draft = Path(folder) / out.name
            draft.write_bytes(content)
            if out.exists():
                shutil.copymode(out, draft)
            draft.replace(out.resolve())
    except OSError as error:
        raise Failure(f"could not write {out}: {error.strerror}") from error
