"""How a kind of exported table is declared. `runner/sources/jobs.py` is the example to follow."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

# A `count` is a whole number that is not negative. `verbatim` text is never trimmed or quoted in
# a message. `present` is true where the path holds anything.
Scalar = Literal[
    "string", "verbatim", "count", "float64", "boolean", "timestamp", "date", "present"
]


@dataclass(frozen=True)
class Records:
    """A repeated field: a list of structs with these members, or null when it is empty.

    The first member is mandatory if `is_keyed`. With members `key` and `value`, a map is read too.
    """

    members: Mapping[str, Scalar]
    # Reads a column of plain text, such as `a.b.c,d.e.f`: its separator, and a pattern for one
    # item with a group for each member.
    plain: tuple[str, str] | None = None
    is_keyed: bool = True


class Field:
    """A value to read: its type, and its dotted source paths if they differ from its name.

    The first path that has a value counts. `if_absent` is SQL over the other fields, for a file
    that has none of the paths. It and `derived` also see `project_option`, `location_option`,
    `absent_fields` (the names of such fields) and, for an absent `snapshot_date`, `saved_on`.
    """

    def __init__(self, type: Scalar | Records, *paths: str, if_absent: str | None = None) -> None:
        self.type = type
        self.paths = paths
        self.if_absent = if_absent


LOCATION = Field("string", "location", "region")


def plain_location(location: str) -> str:
    """SQL for `us`, from `US` or `region-us`."""
    return f"replace(lower({location}), 'region-', '')"


@dataclass(frozen=True)
class Caveat:
    """What it costs when a file has none of these columns, named as the stored table does."""

    columns: Sequence[str]
    cost: str


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """The same for `error_result.reason`, `ERROR_RESULT_REASON` and `Error result reason`."""
    return re.sub(r"[\W_]", "", name).lower()


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of table. A rule over fields is written `a | b + c`: a, or else both b and c."""

    name: str
    table: str
    # Columns that meet this rule make a file this kind, unless one is in `ruled_out_by`.
    identified_by: str
    # A file whose columns fail one of these rules is refused.
    required: Sequence[str]
    # A field named like a column of `table` fills it.
    fields: Mapping[str, Field]
    # Columns of `table` as SQL over the fields. `project_id` and `location` columns are then
    # completed from the command's options, unless their field has an `if_absent`.
    derived: Mapping[str, str] = field(default_factory=dict)
    # SQL over the fields. Other rows are left out.
    only_rows: str = "true"
    # Each row needs a value that meets each of these rules, over the columns of `table`.
    in_every_row: Sequence[str] = ()
    caveats: Sequence[Caveat] = ()
    ruled_out_by: Sequence[str] = ()
    # The key under which a saved page of an API lists such rows.
    page_key: str | None = None

    @cached_property
    def paths(self) -> dict[str, list[list[str]]]:
        """Each field's source paths, as lists of steps."""
        return {
            name: [path.split(".") for path in declared.paths or [name]]
            for name, declared in self.fields.items()
        }

    def fields_in(self, columns: Iterable[str]) -> set[str]:
        """The fields that these columns hold, flat or nested."""
        names = set(map(plain_name, columns))
        return {
            name
            for name, paths in self.paths.items()
            for steps in paths
            for depth in range(len(steps))
            if plain_name("".join(steps[: depth + 1])) in names
        }

    def identifies(self, columns: Iterable[str]) -> bool:
        names = set(map(plain_name, columns))
        ruled_out = any(plain_name(name) in names for name in self.ruled_out_by)
        return not ruled_out and _met(self.identified_by, self.fields_in(names))

    def missing(self, columns: Iterable[str]) -> list[str]:
        """The required columns that are not among these, in words."""
        found = self.fields_in(columns)
        return [in_words(rule) for rule in self.required if not _met(rule, found)]


def alternatives(rule: str) -> list[list[str]]:
    return [option.split(" + ") for option in rule.split(" | ")]


def in_words(rule: str) -> str:
    return rule.replace(" | ", " or ").replace(" + ", " with ")


def _met(rule: str, found: set[str]) -> bool:
    return any(found.issuperset(option) for option in alternatives(rule))
