"""Types and values in their three forms: the engine's, Python's and the REST API's."""

import base64
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Context, Decimal

from zetasql.wasi._pb2.zetasql.public import type_pb2

EPOCH = datetime.fromisoformat("1970-01-01")
_EXACT = Context(prec=40)
_REST_NAMES = {"INT64": "INTEGER", "FLOAT64": "FLOAT", "BOOL": "BOOLEAN", "STRUCT": "RECORD"}
# Where the engine packs each part of a DATETIME, from year to second: (shift, bits).
_DATETIME_BITS = [(26, 14), (22, 4), (17, 5), (12, 5), (6, 6), (0, 6)]


def kind_of(type_):
    return type_pb2.TypeKind.Name(type_.type_kind)[5:].replace("DOUBLE", "FLOAT64")


def members(type_):
    return {member.field_name: member.field_type for member in type_.struct_type.field}


def type_sql(type_):
    match kind_of(type_):
        case "ARRAY":
            return f"ARRAY<{type_sql(type_.array_type.element_type)}>"
        case "STRUCT":
            parts = (
                f"`{member.field_name}` " * bool(member.field_name) + type_sql(member.field_type)
                for member in type_.struct_type.field
            )
            return f"STRUCT<{', '.join(parts)}>"
        case kind:
            return kind


def rest_field(name, type_):
    if kind_of(type_) == "ARRAY":
        return rest_field(name, type_.array_type.element_type) | {"mode": "REPEATED"}
    kind = kind_of(type_)
    field = {"name": name, "type": _REST_NAMES.get(kind, kind), "mode": "NULLABLE"}
    if kind == "STRUCT":
        field["fields"] = [rest_field(*member) for member in members(type_).items()]
    return field


def rest_fields_sql(fields):
    """A REST schema as `name type, name type`."""
    standard = {legacy: name for name, legacy in _REST_NAMES.items()}
    columns = []
    for field in fields:
        sql = standard.get(field["type"].upper(), field["type"].upper())
        if sql == "STRUCT":
            sql = f"STRUCT<{rest_fields_sql(field['fields'])}>"
        if field.get("mode") == "REPEATED":
            sql = f"ARRAY<{sql}>"
        columns.append(f"`{field['name']}` {sql}")
    return ", ".join(columns)


def _naive_utc(value):
    moment = datetime.fromisoformat(str(value).removesuffix(" UTC"))
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def fill(cell, type_, value):
    """Set an engine value from a Python value or its text. As in storage, no array is null."""
    kind = kind_of(type_)
    if value is None and kind != "ARRAY":
        return
    match kind:
        case "ARRAY":
            cell.array_value.SetInParent()
            for item in value or ():
                fill(cell.array_value.element.add(), type_.array_type.element_type, item)
        case "STRUCT":
            for name, member in members(type_).items():
                fill(cell.struct_value.field.add(), member, value.get(name))
        case "STRING":
            cell.string_value = value
        case "INT64":
            cell.int64_value = int(value)
        case "FLOAT64":
            cell.double_value = float(value)
        case "BOOL":
            cell.bool_value = str(value).lower() in ("true", "1")
        case "BYTES":
            cell.bytes_value = value
        case "JSON":
            cell.json_value = value if isinstance(value, str) else json.dumps(value)
        case "DATE":
            cell.date_value = (date.fromisoformat(str(value)) - EPOCH.date()).days
        case "TIMESTAMP":
            cell.timestamp_value.FromDatetime(_naive_utc(value))
        case "DATETIME":
            moment = _naive_utc(value)
            parts = zip(moment.timetuple(), _DATETIME_BITS, strict=False)
            cell.datetime_value.bit_field_datetime_seconds = sum(p << at for p, (at, _) in parts)
            cell.datetime_value.nanos = moment.microsecond * 1000
        case "NUMERIC":
            scaled = int(Decimal(str(value)).scaleb(9, _EXACT))
            cell.numeric_value = scaled.to_bytes(16, "little", signed=True)
        case _:
            raise NotImplementedError(f"{kind} values")


def to_python(cell, type_):
    """A timestamp comes back naive, in UTC, as it does from DuckDB."""
    if not (held := cell.WhichOneof("value")):
        return None
    value = getattr(cell, held)
    match held:
        case "array_value":
            return [to_python(item, type_.array_type.element_type) for item in value.element]
        case "struct_value":
            return to_dict(value.field, members(type_))
        case "date_value":
            return EPOCH.date() + timedelta(value)
        case "timestamp_value":
            return value.ToDatetime()
        case "datetime_value":
            parts = (value.bit_field_datetime_seconds >> at & 2**n - 1 for at, n in _DATETIME_BITS)
            return datetime(*parts, value.nanos // 1000)  # noqa: DTZ001
        case "numeric_value":
            return Decimal(int.from_bytes(value, "little", signed=True)).scaleb(-9, _EXACT)
    return value


def to_dict(cells, columns):
    pairs = zip(columns.items(), cells, strict=True)
    return {name: to_python(cell, type_) for (name, type_), cell in pairs}


def rest_row(row, columns):
    return {"f": [{"v": _rest_value(row[name], type_)} for name, type_ in columns.items()]}


def _rest_value(value, type_):
    kind = kind_of(type_)
    if kind == "ARRAY":
        return [{"v": _rest_value(item, type_.array_type.element_type)} for item in value or ()]
    if value is None:
        return None
    match kind:
        case "STRUCT":
            return rest_row(value, members(type_))
        case "TIMESTAMP":
            return str((value - EPOCH) // timedelta(microseconds=1))
        case "DATETIME":
            return value.isoformat()
        case "BOOL":
            return json.dumps(value)
        case "BYTES":
            return base64.b64encode(value).decode()
    return str(value)
