"""The last few nightly runs, as their tools would remember them."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from runner.demo.company import Company
from runner.demo.runs import run_id
from runner.demo.tables import Node
from runner.demo.work import NIGHTLY_HOUR

_NIGHTS = 3
_KEPT = (
    "run_id subject project_id location job_id start_time end_time statement_type error_result "
    "total_bytes_processed total_bytes_billed total_slot_ms row_count parent_job_id"
)
Job = dict[str, Any]


def iso(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S.%f}Z"


@dataclass
class Run:
    run_id: str
    tool: str
    day: int
    start_time: datetime
    nodes: list[Node] = field(default_factory=list)
    # Each node's last attempt. A node that has none was skipped.
    jobs: dict[str, Job] = field(default_factory=dict)

    @property
    def end_time(self) -> datetime:
        ends: list[datetime] = [job["end_time"] for job in self.jobs.values()]
        return max(ends, default=self.start_time)


class RecentRuns:
    def __init__(self, company: Company) -> None:
        scenario = company.scenario
        self.runs: dict[str, Run] = {}
        for day in range(scenario.days)[-_NIGHTS:]:
            began = scenario.midnight(day) + NIGHTLY_HOUR * 3600
            due = {work.subject for work in company.works if work.is_active(day)}
            for node, work in company.builds.items():
                if node.node_id not in due:
                    continue
                identity = run_id(scenario.seed, str(work.pipeline), began)
                run = Run(identity, node.team.tool, day, datetime.fromtimestamp(began, UTC))
                self.runs.setdefault(identity, run).nodes.append(node)

    def observe(self, jobs: pa.Table) -> None:
        wanted = pc.field("run_id").isin(list(self.runs)) & pc.field("parent_job_id").is_null()
        for job in jobs.select(_KEPT.split()).filter(wanted).to_pylist():
            self.runs[job["run_id"]].jobs[job["subject"]] = job

    def of(self, tool: str) -> list[Run]:
        return [run for run in self.runs.values() if run.tool == tool]
