"""Render macros/live outside dbt, so that a live read is planned and written only once."""

import datetime
import re
from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any, NoReturn

import pytz
from jinja2 import Environment
from jinja2.runtime import Macro

from runner.errors import BadInput
from runner.project import PROJECT_DIR, default_settings
from runner.settings import Settings
from runner.warehouses.base import Warehouse

_FOLDERS = ("dialect", "settings", "rules", "live")


class _Return(Exception):
    """How dbt's `return()` leaves a macro."""


def _return(value: Any) -> NoReturn:
    raise _Return(value)


def _refuse(message: str) -> NoReturn:
    raise BadInput(message)


def _returning(macro: Macro) -> Callable[..., Any]:
    @wraps(macro)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return macro(*arguments, **options)
        except _Return as returned:
            return returned.args[0]

    return call


def live_macros(settings: Settings, warehouse: Warehouse | None) -> Any:
    """The macros, as `bq_ledger.name`. They write GoogleSQL, and query the ledger's own warehouse.

    With no warehouse, or one that holds no ledger yet, each query of the ledger finds no rows.
    """
    values = default_settings() | settings.given()
    has_ledger = warehouse is not None and warehouse.exists(warehouse.raw_schema, "loads")
    macros = SimpleNamespace()
    environment = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
    context = {
        "bq_ledger": macros,
        "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
        "modules": SimpleNamespace(datetime=datetime, pytz=pytz, re=re),
        "return": _return,
        "run_query": lambda sql: warehouse.rows(sql) if warehouse and has_ledger else [],
        "run_started_at": datetime.datetime.now(datetime.UTC),
        "target": SimpleNamespace(type="bigquery"),
        "var": lambda name: values[name.removeprefix("ledger_")],
    }
    for folder in _FOLDERS:
        for path in (PROJECT_DIR / "macros" / folder).glob("*.sql"):
            module = environment.from_string(path.read_text("utf-8"), context).module
            for name, macro in vars(module).items():
                if isinstance(macro, Macro):
                    setattr(macros, name, _returning(macro))
    macros.home_scope = warehouse.home_scope if warehouse else lambda: None
    macros.stored_relation = warehouse.stored if warehouse else str
    return macros
