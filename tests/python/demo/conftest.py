from datetime import UTC, datetime

import duckdb
import pytest

from runner.demo.generate import generate
from runner.demo.scenario import Scenario

# The history holds the 25-hour Pacific day of 1 November, and parts of three invoice months.
AS_OF = datetime(2026, 11, 20, 15, tzinfo=UTC)


class Files:
    """A generated company, with a view for each Parquet file and `priced` for its jobs."""

    def __init__(self, folder, **scenario):
        self.folder = folder
        self.generated = generate(folder, Scenario(**{"jobs": 36_000, "as_of": AS_OF} | scenario))
        self.planted = {incident.kind: incident for incident in self.generated.incidents}
        self.engine = duckdb.connect()
        self.engine.execute("set TimeZone = 'America/Los_Angeles'")
        for path in folder.rglob("*.parquet"):
            self.engine.read_parquet(str(path)).create_view(path.stem)
        self.engine.execute("""
            create table priced as
            with marked as (
                select *, coalesce(
                    nullif(regexp_extract(query, '"node_id": "([^"]+)"', 1), ''),
                    array_to_string(
                        [l.value for l in labels if l.key like '%_action_id_%'], '.')
                ) as node_id
                from jobs
            )
            select
                job.* exclude (node_id, query),
                coalesce(parent.node_id, job.node_id) as node_id,
                job.query_info.query_hashes.normalized_literals as query_hash,
                job.end_time::date as day,
                if(job.edition is null, job.total_bytes_billed / 2 ** 40 * 6.25,
                    job.total_slot_ms / 3600000 * 0.06) as usd
            from marked as job left join marked as parent on job.parent_job_id = parent.job_id
            where job.statement_type is distinct from 'SCRIPT'
        """)

    def rows(self, sql, *parameters):
        return self.engine.execute(sql, parameters).fetchall()

    def value(self, sql, *parameters):
        return self.rows(sql, *parameters)[0][0]


@pytest.fixture(scope="session")
def company(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("company"), seed=7)


@pytest.fixture
def make_company(tmp_path_factory):
    return lambda **scenario: Files(tmp_path_factory.mktemp("company"), **scenario)
