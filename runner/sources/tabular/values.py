"""SQL that reads one value, however an export or a spreadsheet has spelt it.

DuckDB's own casts are too lenient: they round `1.5`, take `1.1E+12` as exact, drop a time's offset
and read `31/01/26` as the year 31. So a pattern admits each spelling before any cast.
"""

from runner.sources.tabular.kind import Scalar

# Marks the messages that this SQL raises, among DuckDB's own.
REFUSAL = "refused: "

_CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?"
_ISO_DAY = r"(19|2\d)\d\d[-/]\d\d?[-/]\d\d?"
_LOCAL_DAY = r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b"
_DAY_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y"]
_CLOCK_FORMATS = ["%H:%M:%S.%n", "%H:%M:%S", "%H:%M", "%I:%M:%S.%n %p", "%I:%M:%S %p", "%I:%M %p"]
_INTEGER_TYPES = {"tinyint", "smallint", "integer", "bigint"}


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def refuse(*parts: str) -> str:
    """SQL that stops the load with a message. Each part is SQL for a piece of it."""
    return f"error(concat({literal(REFUSAL)}, {', '.join(parts)}))"


def _matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"


def _ungrouped(text: str) -> str:
    return f"regexp_replace({text}, '[^0-9]', '', 'g')"


def _count(text: str, decimal_comma: bool) -> tuple[str, str]:
    # One dot may be a decimal point, unless the file comes from where commas are.
    dotted = r"(\.\d{3})+" if decimal_comma else r"(\.\d{3}){2,}"
    grouped = rf"[1-9]\d{{0,2}}((,\d{{3}})+|([ '\x{{a0}}\x{{202f}}\x{{2019}}]\d{{3}})+|{dotted})"
    whole = f"regexp_replace({text}, '[.,]00?$', '')"
    number = f"try_cast({whole} as bigint)"
    digits, exponent = (
        f"regexp_extract({text}, '^\\d[.,](\\d+)[eE]\\+?(\\d\\d?)$', {group})" for group in (1, 2)
    )
    # JSON and Parquet hand over 1.1E+12 as 1100000000000.0. Real round sizes are whole MiB.
    rounded_float = _matches(text, r"\d{1,6}0{6,}\.0") + f" and {number} % 1048576 > 0"
    scientific = _matches(text, r"[\d.,]+[eE]\+?\d+")
    value = f"""case
        when length({whole}) > 11 and {rounded_float} then null
        when {_matches(whole, "[0-9]+")} then {number}
        when {_matches(whole, grouped)} then try_cast({_ungrouped(whole)} as bigint)
        when length({digits}) = try_cast({exponent} as integer)
            then try_cast(replace({text}, ',', '.') as bigint) end"""
    why = f"""case when {scientific} or ({rounded_float})
        then 'was rounded, as spreadsheets do: export the file again and ingest it unopened'
        else 'is not a whole number of zero or more' end"""
    return value, why


def _float(text: str, decimal_comma: bool) -> tuple[str, str]:
    point = r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?"
    comma_groups = r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
    comma = r"-?(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d+([eE][-+]?\d\d?)?"
    # Where both conventions are in use, 1.234 and 1,234 can each be read in two ways.
    ambiguous = _matches(text, r"-?[1-9]\d{0,2}[.,]\d{3}") if decimal_comma else "false"
    with_point = f"replace(regexp_replace({text}, '[. ]', '', 'g'), ',', '.')"
    value = f"""case
        when {ambiguous} and contains({text}, '.') then null
        when {_matches(text, point)} then try_cast({text} as double)
        when {_matches(text, comma_groups)} and not {ambiguous}
            then try_cast(replace({text}, ',', '') as double)
        when {_matches(text, comma)} then try_cast({with_point} as double) end"""
    why = f"""case when {ambiguous} then 'could have a decimal point or a thousands separator'
        else 'is not a number' end"""
    return value, why


def _moment(text: str, clocks: list[str]) -> tuple[str, str]:
    first, mark, second, year = (
        f"regexp_extract({text}, '{_LOCAL_DAY}', {group})" for group in range(1, 5)
    )
    a, b = (f"try_cast({part} as integer)" for part in (first, second))
    century = f"case when length({year}) = 2 then '20' else '' end"
    ambiguous = f"{mark} <> '.' and {a} <> {b} and greatest({a}, {b}) <= 12"
    reordered = f"""regexp_replace({text}, '{_LOCAL_DAY}', {century} ||
        case when {mark} = '.' or {a} > 12 then '\\4-\\3-\\1' else '\\4-\\1-\\3' end)"""
    bare = f"regexp_replace({reordered}, ',| ?(UTC|GMT|Z)$', '', 'g')"
    formats = [day + clock for day in _DAY_FORMATS for clock in clocks]
    zoned = rf"{_ISO_DAY}[ T]{_CLOCK} ?(UTC|GMT)?[-+]\d\d(:?\d\d)?"
    without_gap = f"regexp_replace({text}, ' ?(UTC|GMT)?([-+][0-9:]+)$', '\\2')"
    number = f"try_cast({text} as decimal(38, 9))"
    # Since 1973 the size of an epoch number tells its unit, from seconds to nanoseconds.
    epoch = f"""make_timestamp(try_cast(case when {number} < 1e11 then {number} * 1000000
        when {number} < 1e14 then {number} * 1000 when {number} < 1e17 then {number}
        else {number} / 1000 end as bigint))"""
    serial = f"timestamp '1899-12-30' + to_seconds(round(try_cast({text} as double) * 86400))"
    since_1970 = r"[1-4](\d{9}|\d{12}|\d{15}|\d{18})(\.\d+)?|[1-4]\.\d+E(9|12)"
    days_since_1900 = r"[4-6]\d{4}(\.\d+)?"
    value = f"""case
        when {_matches(text, zoned)} then try_cast({without_gap} as timestamptz)::timestamp
        when {_matches(text, since_1970)} then {epoch}
        when {_matches(text, days_since_1900)} then {serial}
        when {ambiguous} or not regexp_matches({bare}, '\\b(19|2\\d)\\d\\d\\b') then null
        else try_strptime(regexp_replace({bare}, '(\\d)T', '\\1 '), {formats})::timestamp end"""
    why = f"""case when {ambiguous} then 'could be day/month or month/day: write it as YYYY-MM-DD'
        else 'is not a date and time such as 2026-01-31 09:05:00 UTC' end"""
    return value, why


def _boolean(text: str) -> tuple[str, str]:
    value = f"""case when lower({text}) in ('true', 't', 'yes', 'y', '1', '1.0') then true
        when lower({text}) in ('false', 'f', 'no', 'n', '0', '0.0') then false end"""
    return value, "'is neither true nor false'"


def _native(value: str, source_type: str, wanted: Scalar) -> str | None:
    """A value that already has a fitting type needs no detour through text."""
    if (wanted, source_type) in {("boolean", "boolean"), ("date", "date")}:
        return value
    if wanted == "timestamp" and source_type == "timestamp with time zone":
        return f"make_timestamp(epoch_us({value}))"
    if wanted == "timestamp" and source_type.startswith("timestamp"):
        return f"{value}::timestamp"
    if wanted == "float64" and source_type in {"double", "decimal", *_INTEGER_TYPES}:
        return f"{value}::double"
    return None


def read_value(
    value: str, source_type: str, wanted: Scalar, column: str, delimiter: str | None
) -> str:
    """SQL for `value`, whose DuckDB type is `source_type`, as the type that is wanted.

    `delimiter` is that of a CSV file, whose cells may be padded and whose numbers may be local.
    """
    text = f"{value}::varchar"
    if wanted == "present":
        return f"case when {value} is not null then true end"
    if wanted in ("string", "verbatim"):
        text = f"trim({text})" if delimiter and wanted == "string" else text
        return f"case when {text} <> '' then {text} end"
    if native := _native(value, source_type, wanted):
        return native

    # The usual spelling is tried first, so that a clean file never pays for the others.
    usual = "false then null"
    if wanted == "count":
        spelt, why = _count("cell", delimiter == ";")
        usual = f"{_matches(text, '[0-9]{1,18}')} then {text}::bigint"
        if source_type in _INTEGER_TYPES:
            usual = f"{value} >= 0 then {value}::bigint"
    elif wanted == "float64":
        spelt, why = _float("cell", delimiter == ";")
    elif wanted == "boolean":
        spelt, why = _boolean("cell")
        usual = f"{text} in ('true', 'false') then {text} = 'true'"
    else:
        clocks = [f" {clock}" for clock in _CLOCK_FORMATS]
        spelt, why = _moment("cell", ["", *clocks] if wanted == "date" else clocks)
        day = r"20\d\d-(0[1-9]|1[0-2])-[0-3]\d"
        in_utc = _matches(text, rf"{day}[ T]\d\d:\d\d:\d\d(\.\d+)?( UTC|Z|\+00(:00)?)?")
        usual = f"{in_utc} then coalesce(try_cast({text} as timestamp), {{refusal}})"
    shown = f"left(regexp_replace({text}, '[[:cntrl:]]', ' ', 'g'), 40)"
    refusal = refuse(literal(f"column {column}: `"), shown, "'` '", _let(text, why))
    read = f"""case when {value} is null then null when {usual.replace("{refusal}", refusal)}
        when trim({text}) <> '' then coalesce({_let(text, spelt)}, {refusal}) end"""
    return f"({read})::date" if wanted == "date" else read


def _let(text: str, sql: str) -> str:
    """Evaluate `sql` with the trimmed text as `cell`."""
    return f"list_transform([trim({text}, ' \t\u00a0')], lambda cell: {sql})[1]"
