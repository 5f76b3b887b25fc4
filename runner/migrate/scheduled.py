"""Read a scheduled query from a SQL file, a saved transfer config or the Data Transfer API."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.errors import BadInput

if TYPE_CHECKING:
    from google.cloud.bigquery_datatransfer_v1 import TransferConfig

CONFIG_NAME = re.compile(r"projects/([^/]+)(?:/locations/([^/]+))?/transferConfigs/[^/]+")
TEMPLATE = re.compile(r"[{}$]")

_MAX_CHARACTERS = 1024 * 1024  # BigQuery's own limit on a query
_MAX_FILE_BYTES = 8 * _MAX_CHARACTERS
_WRITES = {"WRITE_TRUNCATE": "truncate", "WRITE_APPEND": "append"}


@dataclass(frozen=True)
class ScheduledQuery:
    sql: str
    origin: str
    project: str | None = None
    location: str | None = None
    destination: str | None = None
    write: str | None = None
    columns: tuple[str, ...] = ()
    partition_by: str | None = None
    partition_field: str | None = None
    granularity: str = "DAY"
    cluster_by: tuple[str, ...] = ()
    kms_key_name: str | None = None
    use_clock: bool = False
    schedule: str | None = None
    a_run: datetime | None = None
    is_paused: bool = False


def read_file(path: Path) -> ScheduledQuery:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_FILE_BYTES + 1)
        if len(content) > _MAX_FILE_BYTES:
            raise _too_long(str(path))
        text = content.decode(json.detect_encoding(content))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path}: is not UTF-8 text: save it as UTF-8") from error
    if path.suffix.lower() == ".json" or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return from_config(_parse_config(text, path), str(path))
    return ScheduledQuery(_checked(text, str(path)), str(path))


def _too_long(origin: str) -> BadInput:
    return BadInput(
        f"{origin}: is longer than a BigQuery query may be, {_MAX_CHARACTERS:,} characters"
    )


def _checked(sql: str, origin: str) -> str:
    if len(sql) > _MAX_CHARACTERS:
        raise _too_long(origin)
    # GoogleSQL reads each kind of line end as \n, inside strings too.
    return re.sub(r"\r\n?", "\n", sql)


def _parse_config(text: str, path: Path) -> "TransferConfig":
    from google.cloud.bigquery_datatransfer_v1 import TransferConfig
    from google.protobuf.json_format import ParseError

    try:
        saved = json.loads(text)
        configs = saved if isinstance(saved, list) else [saved]
        if len(configs) != 1:
            raise BadInput(f"{path}: holds {len(configs)} transfer configs: save one to a file")
        config: TransferConfig = TransferConfig.from_json(
            json.dumps(configs[0]), ignore_unknown_fields=True
        )
    except (ValueError, ParseError) as error:
        raise BadInput(f"{path}: is not a transfer config in JSON: {error}") from error
    return config


def from_config(config: "TransferConfig", origin: str) -> ScheduledQuery:
    params: dict[str, Any] = {
        key: str(value) for key, value in (config.params or {}).items() if value
    }
    if config.data_source_id not in ("", "scheduled_query") or "query" not in params:
        kind = f"its data source is `{config.data_source_id}`" if config.data_source_id else ""
        raise BadInput(f"{origin}: is not a scheduled query: {kind or 'it has no params.query'}")
    if "partitioning_type" in params and "partitioning_field" not in params:
        raise BadInput(
            f"{origin}: cannot migrate partitioning by ingestion time: "
            "a query's rows need a column to be partitioned by"
        )
    table = params.get("destination_table_name_template")
    name = CONFIG_NAME.fullmatch(config.name)
    project, location = name.groups() if name else (None, None)
    timed = config.schedule_options_v2.time_based_schedule
    is_on_demand = (
        config.schedule_options.disable_auto_scheduling
        or "manual_schedule" in config.schedule_options_v2
    )
    return ScheduledQuery(
        sql=_checked(params["query"], origin),
        origin=f"the query of {origin}",
        # The API names projects by number, which tables are not named by.
        project=None if not project or project.isdigit() else project,
        location=config.dataset_region or location,
        destination=table and f"{config.destination_dataset_id}.{table}",
        # A template's write mode is for one run's table or partition. On a whole table that
        # --destination names instead, truncating would wipe the other runs.
        write=_WRITES.get(params.get("write_disposition", ""))
        if table and not TEMPLATE.search(table)
        else None,
        partition_field=params.get("partitioning_field") if table else None,
        granularity=params.get("partitioning_type", "DAY").upper(),
        kms_key_name=params.get("destination_table_kms_key")
        or config.encryption_configuration.kms_key_name,
        schedule="on demand" if is_on_demand else timed.schedule or config.schedule or None,
        a_run=config.next_run_time or timed.start_time or config.schedule_options.start_time,
        is_paused=config.disabled,
    )
