"""Put the chart library, the scripts, the styles and the data into one HTML page."""

import base64
import hashlib
from importlib.metadata import distribution
from pathlib import Path
from string import Template

_HERE = Path(__file__).parent
_PLOTLY_JS = "plotly/package_data/plotly.min.js"
# The scripts share one scope, in this order.
_SCRIPTS = ("data", "format", "dom", "route", "widgets", "table", "charts", "pages/*", "app")


def render_page(data: str) -> str:
    # Importing plotly would take longer than writing the report.
    library = _read(Path(str(distribution("plotly").locate_file(_PLOTLY_JS))))
    script = _joined(*(f"scripts/{name}.js" for name in _SCRIPTS))
    return Template(_read(_HERE / "page.html")).substitute(
        script_hashes=f"{_hash(library)} {_hash(script)}",
        styles=_joined("styles/*.css"),
        data=data,
        library=library,
        script=script,
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _joined(*patterns: str) -> str:
    return "\n".join(_read(path) for pattern in patterns for path in sorted(_HERE.glob(pattern)))


def _hash(script: str) -> str:
    """The Content-Security-Policy lets only scripts with these hashes run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
