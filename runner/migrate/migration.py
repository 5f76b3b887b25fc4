"""Migrate one scheduled query into the current folder, and say what is left to do."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from runner.console import note
from runner.errors import BadInput, Failure
from runner.ledger import Ledger
from runner.migrate.convert import convert
from runner.migrate.dataform import dataform_files
from runner.migrate.dbt import dbt_files
from runner.migrate.folder import write_new
from runner.migrate.plan import Plan
from runner.migrate.schedule import as_cron
from runner.migrate.scheduled import CONFIG_NAME, ScheduledQuery, from_config, read_file

# The parser takes about 30 frames for each level of nesting, and 100 levels must fit.
_PARSER_FRAMES = 5000


def migrate_query(ledger: Ledger, source: str, tool: str, options: dict[str, Any]) -> None:
    """An option that is given wins over the transfer config."""
    usual_limit = sys.getrecursionlimit()
    try:
        sys.setrecursionlimit(max(usual_limit, _PARSER_FRAMES))
        query = replace(_read(ledger, source), **{k: v for k, v in options.items() if v})
        plan, kept_inline = convert(query)
    except RecursionError as error:
        raise BadInput(f"{source}: is nested too deeply to read") from error
    finally:
        sys.setrecursionlimit(usual_limit)
    try:
        files = dbt_files(plan) if tool == "dbt" else dataform_files(plan, query.location)
    except OSError as error:
        raise Failure(f"cannot read the project in the current folder: {error}") from error
    write_new(files)
    for path in files:
        print(path.as_posix())

    note(f"Migrated to {plan.destination}, {_describe_write(plan)}.")
    for reason in kept_inline:
        note(f"Not a view: {reason}.")
    if query.use_clock:
        note(
            "@run_time and @run_date now read the clock: a late or repeated run sees a later time."
        )
    if query.write == "truncate" and not (plan.layout.partition and plan.layout.cluster_by):
        note("If the existing table is partitioned or clustered, the config must say so too.")
    tag = list(files)[-1].stem
    run = f"`dbt build --select tag:{tag}`" if tool == "dbt" else f"the tag `{tag}`"
    note(f"Schedule {run} {_describe_schedule(query)}.")
    note("Then disable the scheduled query, or both will write the table.")


def _read(ledger: Ledger, source: str) -> ScheduledQuery:
    if CONFIG_NAME.fullmatch(source) and not Path(source).exists():
        from runner.migrate.transfer import fetch_config

        return from_config(fetch_config(ledger, source), source)
    return read_file(Path(source))


def _describe_write(plan: Plan) -> str:
    if plan.write.unique_key:
        return f"merged on {', '.join(plan.write.unique_key)} by each run"
    return "appended to by each run" if plan.write.incremental else "replaced by each run"


def _describe_schedule(query: ScheduledQuery) -> str:
    if not query.schedule:
        return "as the scheduled query ran, which the input does not tell"
    if query.schedule == "on demand":
        return "on demand only, as the scheduled query ran"
    cron = as_cron(query.schedule, query.a_run)
    when = f"{query.schedule}, in UTC" + (f" (cron: {cron})" if cron else "")
    return when + ("; the scheduled query is paused now" if query.is_paused else "")
