"""A node's SQL: as compiled, or else as far as its Jinja can be rendered without dbt."""

from collections.abc import Mapping
from typing import Any, NoReturn

from jinja2 import Undefined
from jinja2.sandbox import SandboxedEnvironment

from runner.catalog.syntax import NotUnderstood
from runner.checks.artifacts import Node

# Stands in the SQL for what only dbt could render.
UNRENDERED = "bq_ledger_unrendered"
NEEDS_DBT = "its Jinja needs dbt: give a manifest from `dbt compile`"


class _Unrendered(Undefined):
    """A macro or variable. It may be printed, but nothing may be decided by it."""

    def __str__(self) -> str:
        return UNRENDERED

    def _itself(self, *_: Any, **__: Any) -> Any:
        return self

    def _refuse(self, *_: Any) -> NoReturn:
        raise NotUnderstood(NEEDS_DBT)

    __call__ = __getitem__ = _itself
    __bool__ = __iter__ = __len__ = __eq__ = __ne__ = __contains__ = _refuse
    __hash__ = Undefined.__hash__

    def __getattr__(self, name: str) -> Any:
        # The sandbox asks these of whatever it is about to call.
        if name.startswith(("__", "jinja_")) or name in ("unsafe_callable", "alters_data"):
            raise AttributeError(name)
        return self


_JINJA = SandboxedEnvironment(undefined=_Unrendered, extensions=["jinja2.ext.do"])


def sql_of(node: Node, nodes: Mapping[str, Node]) -> list[str]:
    """Its select, then whatever else it runs. Raises NotUnderstood."""
    if not node.is_sql:
        raise NotUnderstood(f"it is a {'seed' if node.kind == 'seed' else 'Python model'}")
    if node.compiled:
        return node.compiled
    if not node.source:
        raise NotUnderstood("the artifact holds no SQL for it")
    parents = [nodes[parent] for parent in node.parents if parent in nodes]

    def relation(*names: str, is_source: bool) -> str:
        found = [
            parent
            for parent in parents
            if parent.written_id.startswith("source.") == is_source
            and f".{'.'.join(names)}." in f".{parent.written_id.partition('.')[2]}."
        ]
        exact = [parent for parent in found if parent.written_id.endswith(f".{names[-1]}")]
        chosen = exact or found
        return f"`{chosen[0].sql_name}`" if len(chosen) == 1 else UNRENDERED

    context = {
        "ref": lambda *names, **_: relation(*names, is_source=False),
        "source": lambda *names: relation(*names, is_source=True),
        "config": lambda *_, **__: "",
        "this": f"`{node.sql_name}`",
    }
    try:
        template = _JINJA.from_string(node.source, context)
        return [template.render(is_incremental=mode.__bool__) for mode in (False, True)]
    # A template can raise anything that Python can.
    except Exception as error:
        raise NotUnderstood(NEEDS_DBT) from error
