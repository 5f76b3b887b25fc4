"""Work that recurs: what each tool sends to BigQuery, how often, and how heavy it is."""

import hashlib
import json
import re
import uuid
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from runner.demo import sql
from runner.demo.tables import DBT_PROJECT, Node, base_tables
from runner.demo.teams import Team

DATAFORM_REPOSITORY = "projects/shop-marketing/locations/europe-west1/repositories/campaigns"
DBT_VERSIONS = ("1.10.9", "1.11.2")
NIGHTLY_HOUR = 2
SIX_HOURLY = tuple(range(NIGHTLY_HOUR, 24, 6))
PerDay = float | NDArray[np.floating]


@dataclass(frozen=True)
class Statement:
    sql: str | None
    statement_type: str | None
    reads: list[str] = field(default_factory=list)
    writes: str | None = None
    share: float = 1  # Of its run's bytes, slot time and duration.

    @property
    def query_hash(self) -> str | None:
        if self.sql is None or self.statement_type == "SCRIPT":
            return None
        return hashlib.sha256(re.sub(r"^/\*.*?\*/\n", "", self.sql).encode()).hexdigest()


@dataclass(eq=False)
class Work:
    """One statement, or a script followed by its children. Without `hours`, people start it."""

    team: Team
    user: str
    statements: list[Statement]
    monthly_usd: float  # What its bytes would cost on demand.
    subject: str | None = None
    job_id: str = "{uuid}"
    labels: dict[str, str] = field(default_factory=dict)
    pipeline: str | None = None  # Work of one pipeline that starts in one hour is one run.
    project: str | None = None
    reservation: str | None = None

    hours: tuple[float, ...] = ()
    delay_seconds: float = 0
    needs: "Work | None" = None  # It is skipped in a run in which that work fails for good.
    runs_a_day: float | None = None  # By people; None takes a part of whatever jobs remain.
    weekend: float = 1
    active: PerDay = 1
    size: PerDay = 1
    effort: PerDay = 1  # Slot time and duration, for the same bytes.
    slot_hours_per_tib: float = 100  # Near 104, both pricing models cost the same.
    slowness: float = 1
    rebuilds: Node | None = None

    failure_rate: PerDay = 0.003
    error: tuple[str, str] = ("backendError", "Error encountered during execution.")
    cache_rate: float = 0
    cancel_rate: float = 0
    hides_bytes: bool = False
    shapes: int = 1

    def is_active(self, day: int) -> bool:
        return bool(self.active[day] if isinstance(self.active, np.ndarray) else self.active)


def _build_statements(node: Node, merge_blowup: float) -> list[Statement]:
    reads = base_tables(node.parents)
    if node.kind == "test":
        query = sql.dbt_test(node) if node.team.tool == "dbt" else node.sql
        return [Statement(query, "SELECT", reads)]
    if node.kind == "view":
        return [Statement(sql.filled(sql.create(node)), "CREATE_VIEW", [], node.table, share=0)]
    if node.kind == "table":
        return [
            Statement(
                sql.over_all_history(sql.create(node)), "CREATE_TABLE_AS_SELECT", reads, node.table
            )
        ]
    new_rows = f"{node.table}__{'dbt' if node.team.tool == 'dbt' else 'df'}_tmp"
    create, merge = (
        sql.create(node, f"`{new_rows}`"),
        sql.merge(node, f"`{new_rows}`", merge_blowup == 1),
    )
    share = 0.7 / merge_blowup
    return [
        Statement(f"{create};\n\n{merge};", "SCRIPT"),
        Statement(create, "CREATE_TABLE_AS_SELECT", reads, new_rows, share),
        Statement(merge, "MERGE", [new_rows, node.table], node.table, 1 - share),
    ]


def build_of(
    node: Node, monthly_usd: float, environment: str = "prod", merge_blowup: float = 1
) -> Work:
    """The nightly build of a node, marked as its tool marks it on default settings.

    A merge that does not prune makes the whole build `merge_blowup` times as heavy.
    """
    team = node.team
    statements = _build_statements(node, merge_blowup)
    work = Work(team, team.service_account(team.tool), statements, monthly_usd, node.node_id)
    work.pipeline = f"{team.tool}-{team.name}-{environment}"
    work.reservation = team.reservation
    work.hours = (NIGHTLY_HOUR,)
    work.rebuilds = node if node.kind == "table" else None
    work.delay_seconds = 600 * ["view", "incremental", "table", "test"].index(node.kind)
    if team.tool == "dataform":
        work.job_id = "dataform-gcp-{uuid}"
        work.labels = {
            "dataform_repository_id": DATAFORM_REPOSITORY.rpartition("/")[2],
            "dataform_workflow_execution_id": "{run}",
            "dataform_workflow_execution_action_id_database": team.project,
            "dataform_workflow_execution_action_id_schema": node.dataset,
            "dataform_workflow_execution_action_id_name": node.name[:63],
            "dataform-action-type": "assertion" if node.kind == "test" else node.kind,
        }
        return work
    comment = {
        "app": "dbt",
        "dbt_version": "{version}",
        "profile_name": DBT_PROJECT,
        "target_name": environment,
        "node_id": node.node_id,
    }
    statements[0] = replace(statements[0], sql=f"/* {json.dumps(comment)} */\n{statements[0].sql}")
    work.labels = {"dbt_invocation_id": "{run}"}
    return work


def read_by(tool: str, table: Node, query: str, monthly_usd: float, name: str, number: int) -> Work:
    """A query from outside the pipelines. `name` and `number` tell its dashboard, task or user."""
    team = table.team
    statement = Statement(query, "SELECT", base_tables([table]))
    work = Work(team, team.service_account(tool.replace("_", "-")), [statement], monthly_usd)
    work.reservation = team.reservation
    match tool:
        case "looker_studio":
            report = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{table.table}/{name}/{number}"))
            work.user, work.job_id = team.person("reporting"), "job_{hex}"
            work.labels = {"requestor": tool, "looker_studio_report_id": report}
            work.weekend, work.cache_rate = 0.35, 0.2
        case "looker":
            work.job_id, work.weekend, work.cache_rate = "job_{hex}", 0.35, 0.15
            work.labels = {
                "looker-context-user_id": str(number % 90 + 10),
                "looker-context-history_slug": "{hex}",
                "looker-context-instance_slug": "5f0c1d7e9a3b4c62",
            }
        case "console":
            work.user = team.person(f"analyst-{number % 6 + 1}")
            work.job_id, work.weekend, work.shapes = "bquxjob_{hex}", 0.1, 40
            work.cache_rate, work.cancel_rate, work.failure_rate = 0.05, 0.01, 0.04
            work.error = ("invalidQuery", "Bad int64 value: n/a")
        case "airflow":
            dag = f"{team.name}_exports"
            work.job_id, work.hours = f"airflow_{dag}_{name}_{{hex}}", (5 + number % 3,)
            work.labels = {"airflow-dag": dag, "airflow-task": name[:63]}
        case "scheduled_query":
            work.job_id, work.hours = "scheduled_query_{uuid}", (6.5 + number % 12,)
            work.labels = {"data_source_id": tool}
    return work
