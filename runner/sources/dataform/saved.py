"""Replies of the Dataform API, saved as JSON in either camelCase or snake_case."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.sources.dataform.names import COMPILATION, INVOCATION

if TYPE_CHECKING:
    from runner.warehouses.load import Load

_LISTS = {"workflowinvocations", "workflowinvocationactions", "compilationresultactions"}


def recognises(document: Any) -> bool:
    """One reply, or an array of replies."""
    reply = document[0] if isinstance(document, list) and document else document
    if not isinstance(reply, dict):
        return False
    name = str(reply.get("name"))
    has_list = any(str(key).replace("_", "").lower() in _LISTS for key in reply)
    return has_list or bool(INVOCATION.fullmatch(name) or COMPILATION.fullmatch(name))


def land(load: "Load", document: Any, path: Path) -> None:
    # Every file is offered to `recognises`, and Google's modules take a second to import.
    from runner.sources.dataform.replies import SavedReplies

    replies = SavedReplies(path)
    for reply in document if isinstance(document, list) else [document]:
        replies.add(reply)
    replies.batch.land(load)
