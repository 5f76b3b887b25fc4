"""`ledger.yml`: its keys and their types. The defaults stand in dbt_project.yml."""

import difflib
import re
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from runner.errors import BadInput
from runner.project import default_settings, finding_kinds
from runner.settings_file import read_settings_file

STORED_SETTINGS = ("prices", "teams")


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _as_regex(pattern: str) -> str:
    """Both warehouses use RE2, which refuses some of what Python's `re` takes."""
    if pattern != default_settings()["gold_name_rule"]:
        import pyarrow.compute

        pyarrow.compute.match_substring_regex([""], pattern)
    return pattern


def _as_number(given: Any) -> Any:
    """Without its dollar sign, `1,000` could have a decimal comma."""
    if not isinstance(given, str):
        return given
    if re.fullmatch(r"\$(\d+|\d{1,3}(,\d{3})+)(\.\d+)?", given):
        given = given[1:].replace(",", "")
    try:
        return int(given) if given.isdecimal() else float(given)
    except ValueError:
        raise ValueError(f"`{given}` is not a plain number such as 4000 or 6.25") from None


def _as_moment(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    try:
        return datetime.fromisoformat(re.sub(r" UTC$", "Z", given))
    except ValueError:
        raise ValueError(f"`{given}` is not a date in the form YYYY-MM-DD") from None


def _as_list(given: Any) -> Any:
    if isinstance(given, str) and "," in given:
        raise ValueError("put several values in brackets, as in [a, b]")
    return [given] if isinstance(given, str) else given


Amount = Annotated[
    float, Field(ge=0, allow_inf_nan=False, strict=True), BeforeValidator(_as_number)
]
Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
ProjectId = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9.:-]*$")]
Location = Annotated[str, Field(pattern=r"^[A-Za-z0-9-]+$"), AfterValidator(str.lower)]
TableName = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9.:-]*\.\w+\.[\w-]+$")]
Repository = Annotated[str, Field(pattern=r"^projects/[^/]+/locations/[^/]+/repositories/[^/]+$")]
Endpoint = Annotated[str, Field(pattern=r"^[\w.:\[\]-]+$")]
Edition = Annotated[
    Literal["STANDARD", "ENTERPRISE", "ENTERPRISE_PLUS"],
    BeforeValidator(lambda name: str(name).upper()),
]


class Section(BaseModel):
    """A mapping in the settings. A key that it does not know is an error."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                close = difflib.get_close_matches(str(key), known, n=1)
                hint = f"did you mean `{close[0]}`?" if close else f"known: {', '.join(known)}"
                if str(key).isdecimal():
                    hint = "write numbers with no thousands separator"
                raise ValueError(f"unknown key `{key}` ({hint})")
        return given


class Price(Section):
    location: Location | None = None
    edition: Edition | None = None
    valid_from: Annotated[date, BeforeValidator(_as_moment)] | None = Field(None, alias="from")
    usd_per_tib: Amount | None = None
    usd_per_slot_hour: Amount | None = None
    usd_per_1_year_slot_hour: Amount | None = None
    usd_per_3_year_slot_hour: Amount | None = None
    usd_per_active_logical_gib: Amount | None = None
    usd_per_long_term_logical_gib: Amount | None = None
    usd_per_active_physical_gib: Amount | None = None
    usd_per_long_term_physical_gib: Amount | None = None

    @model_validator(mode="after")
    def _require_a_rate(self) -> Self:
        if not any(key.startswith("usd_") for key in self.model_dump(exclude_none=True)):
            raise ValueError("give a rate, such as usd_per_tib or usd_per_slot_hour")
        return self


class Team(Section):
    name: Text
    nodes: Texts | None = None
    labels: dict[Text, Text] | None = None
    users: Texts | None = None
    datasets: Texts | None = None
    projects: Texts | None = None
    monthly_budget_usd: Amount | None = None


class JobsSource(Section):
    project: ProjectId
    location: Location


class IgnoredFindings(Section):
    kind: Text | None = None
    subject: Text | None = None
    team: Text | None = None

    @field_validator("kind")
    @classmethod
    def _require_a_known_kind(cls, kind: str | None) -> str | None:
        if kind not in finding_kinds():
            raise ValueError(f"expected one of {', '.join(finding_kinds())}")
        return kind

    @model_validator(mode="after")
    def _require_a_key(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError("give a kind, a subject or a team")
        return self


class _FindingsBase(Section):
    @model_validator(mode="before")
    @classmethod
    def _take_blank_keys_as_not_given(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: default_settings()["findings"].get(key) for key in given} | {
            key: value for key, value in given.items() if value is not None
        }

    @model_validator(mode="after")
    def _require_days_within_the_window(self) -> Self:
        days = self.model_dump()
        for key in ("min_days", "unused_days"):
            if days[key] > (window := days["window_days"]):
                raise ValueError(f"{key} ({days[key]}) cannot be more than window_days ({window})")
        return self


def _findings_section() -> type[Section]:
    """A key's last word tells its type, as in macros/findings/settings.sql."""
    types = {
        "days": Annotated[int, Field(ge=7, le=366, strict=True), BeforeValidator(_as_number)],
        "share": Annotated[Amount, Field(gt=0, le=1)],
        "factor": Annotated[Amount, Field(gt=1)],
        "environments": Texts,
        "ignore": list[IgnoredFindings],
    }
    fields: dict[str, Any] = {
        key: (types.get(key.rpartition("_")[2], Amount), default)
        for key, default in default_settings()["findings"].items()
    }
    return create_model("Findings", __base__=_FindingsBase, **fields)


class Settings(Section):
    as_of: Annotated[datetime, BeforeValidator(_as_moment), AfterValidator(_in_utc)] | None
    dataset: Annotated[str, Field(pattern=r"^[A-Za-z0-9_]+$")] | None
    build_target: Annotated[str, Field(pattern=r"^[\w.-]+$")] | None
    log_runs: bool | None
    production_environments: Texts
    prices: list[Price] | None
    teams: list[Team] | None
    jobs: list[JobsSource] | None
    jobs_view: Literal["JOBS_BY_PROJECT", "JOBS_BY_USER", "JOBS_BY_FOLDER", "JOBS_BY_ORGANIZATION"]
    source_target: Text | None
    backfill_days: Annotated[int, Field(ge=1)]
    reservations: list[JobsSource] | None
    billing_export: TableName | None
    billing_export_location: Location | None
    task_log: TableName | None
    task_log_location: Location | None
    dataform: Annotated[list[Repository], BeforeValidator(_as_list)]
    dataform_endpoint: Endpoint | None
    transfer_endpoint: Endpoint | None
    max_bytes_billed: Annotated[int, Field(ge=10 * 2**20, lt=2**63)]
    test_days: Annotated[int, Field(ge=1)]
    alert_days: Annotated[int, Field(ge=1)]
    # These URLs hold secrets, so they are never handed to dbt.
    channels: Annotated[dict[Text, Text | list[Text]], Field(exclude=True, repr=False)]
    consumer_days: Annotated[int, Field(ge=1, le=3660)]
    gold_tags: Texts
    gold_datasets: Texts
    gold_names: Texts
    gold_name_rule: Annotated[Text, AfterValidator(_as_regex)]
    findings: _findings_section()  # type: ignore[valid-type]

    def now(self) -> datetime:
        return self.as_of or datetime.now(UTC)

    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults, as JSON values."""
        values = self.model_dump(mode="json", by_alias=True, exclude_none=True)
        return {key: value for key, value in values.items() if value != default_settings()[key]}


def load_settings(path: Path | None) -> Settings:
    """Read `path`, or else `ledger.yml` if the current folder has one."""
    if path is None:
        path = Path("ledger.yml")
        if not path.exists():
            return Settings.model_validate(default_settings())
    given = read_settings_file(path) or {}
    if not isinstance(given, dict):
        raise BadInput(f"{path}: expected keys such as `teams:` at the top level")
    filled = {key: value for key, value in given.items() if value is not None}
    try:
        return Settings.model_validate(given | default_settings() | filled)
    except ValidationError as error:
        problems = (
            ": ".join(filter(None, [str(path), ".".join(map(str, problem["loc"])), problem["msg"]]))
            for problem in error.errors()
        )
        raise BadInput("\n".join(problems).replace("Value error, ", "")) from error
