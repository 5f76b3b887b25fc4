"""Parse, analyse and evaluate one GoogleSQL statement, over the tables that it names."""

import re
from functools import cache, lru_cache

from zetasql.core.exceptions import ServerError
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto import options_pb2
from zetasql.wasi._pb2.zetasql.public import options_pb2 as enums

from support.bigquery.errors import BigQueryError, Rejected
from support.bigquery.tree import Node
from support.bigquery.values import fill, members
from support.bigquery.wasm import call

# Parts of the names of language features that BigQuery lacks: our reading of its manual.
_NOT_IN_BIGQUERY = """
    AGGREGATE_FILTERING ALIASES_FOR_STRING ARRAY_AGGREGATION_FUNCTIONS ARRAY_EQUALITY ARRAY_FIND
    ARRAY_GREATEST ARRAY_ORDERING ARRAY_ZIP BRACED CAST_DIFFERENT_ARRAY CONCAT_MIXED_TYPES
    DISALLOW_GROUP_BY_FLOAT DML_RETURNING FIRST_AND_LAST_N INLINE_LAMBDA JSON_TYPE_COMPARISON
    LATERAL LIMIT_ALL LIMIT_OFFSET_EXPRESSIONS MAP_TYPE MULTILEVEL MULTIWAY_UNNEST ON_CONFLICT
    PI_FUNCTIONS PROTO SQL_GRAPH STRING_LITERAL_TO_BYTES TIMESTAMP_NANOS TIMESTAMP_PICOS
    TIMESTAMP_PRECISION UNNEST_AND_FLATTEN UUID
"""
_CATALOGS_KEPT = 16
_ANSWERS_KEPT = 1000
_VOLATILE = re.compile(r"current_|generate_uuid|\brand\b", re.IGNORECASE)
_catalogs = {}
_answers = {}


@cache
def _language():
    request = service.LanguageOptionsRequest(maximum_features=True)
    offered = call("GetLanguageOptions", request, options_pb2.LanguageOptionsProto)
    return options_pb2.LanguageOptionsProto(
        product_mode=enums.PRODUCT_EXTERNAL,
        reserved_keywords=["QUALIFY"],
        enabled_language_features=[
            feature
            for feature in offered.enabled_language_features
            if not any(p in enums.LanguageFeature.Name(feature) for p in _NOT_IN_BIGQUERY.split())
        ],
    )


def _call(method, request, response_type, error_type=Rejected):
    try:
        return call(method, request, response_type)
    except ServerError as error:
        raise error_type(error.raw_error.partition("Message: ")[2] or str(error)) from None


def _catalog(tables):
    """Registering costs more than a small query, so the latest catalogs are kept."""
    key = frozenset(table.content for table in tables)
    if key not in _catalogs:
        request = service.RegisterCatalogRequest()
        request.simple_catalog.name = "bigquery"
        request.simple_catalog.builtin_function_options.language_options.CopyFrom(_language())
        for table in tables:
            declared = request.simple_catalog.table.add(name=table.name)
            for name, type_ in table.columns.items():
                declared.column.add(name=name, type=type_, is_writable_column=True)
            content = request.table_content[table.name].table_data
            content.SetInParent()
            content.row.extend(table.rows)
        _catalogs[key] = _call("RegisterCatalog", request, service.RegisterResponse).registered_id
    _catalogs[key] = _catalogs.pop(key)
    if len(_catalogs) > _CATALOGS_KEPT:
        oldest = _catalogs.pop(next(iter(_catalogs)))
        call("UnregisterCatalog", service.UnregisterRequest(registered_id=oldest))
    return _catalogs[key]


def _context(tables, parameters):
    options = options_pb2.AnalyzerOptionsProto(
        language_options=_language(),
        default_timezone="UTC",
        error_message_mode=enums.ERROR_MESSAGE_MULTI_LINE_WITH_CARET,
        parse_location_record_type=enums.PARSE_LOCATION_RECORD_FULL_NODE_SCOPE,
    )
    for name, (type_, _) in parameters.items():
        options.query_parameters.add(name=name, type=type_)
    return {"options": options, "registered_catalog_id": _catalog(tables)}


@lru_cache(maxsize=64)
def parse(sql):
    """The top-level statements of a script."""
    request = service.ParseRequest(sql_statement=sql, options=_language(), allow_script=True)
    script = Node(_call("Parse", request, service.ParseResponse).parsed_script)
    return script.statement_list_node.statement_list


def table_paths(sql):
    """The paths that name tables, as opposed to arrays and common table expressions."""
    request = service.ExtractTableNamesFromStatementRequest(sql_statement=sql, options=_language())
    found = _call(
        "ExtractTableNamesFromStatement", request, service.ExtractTableNamesFromStatementResponse
    )
    return {".".join(name.table_name_segment) for name in found.table_name}


def _remembered(question, answer):
    """The engine is slow, and the builds of a test run ask it much the same."""
    _answers[question] = _answers.pop(question, None) or answer()
    if len(_answers) > _ANSWERS_KEPT:
        del _answers[next(iter(_answers))]
    return _answers[question]


def analyze(sql, tables=(), parameters=None):
    """`parameters` maps each name to its type and Python value."""
    parameters = parameters or {}

    def answer():
        request = service.AnalyzeRequest(sql_statement=sql, **_context(tables, parameters))
        return Node(_call("Analyze", request, service.AnalyzeResponse).resolved_statement)

    shapes = frozenset(table.shape for table in tables)
    return _remembered(("analyze", sql, shapes, repr(parameters)), answer)


def evaluate(sql, tables=(), parameters=None):
    """A query's columns, each with a name and a type, and its rows."""
    parameters = parameters or {}

    def answer():
        request = service.EvaluateQueryRequest(sql=sql, **_context(tables, parameters))
        for name, (type_, value) in parameters.items():
            cell = request.params.add(name=name).value
            cell.SetInParent()
            fill(cell, type_, value)
        found = _call("EvaluateQuery", request, service.EvaluateQueryResponse, _evaluation_error)
        return found.prepared.columns, tuple(found.content.table_data.row)

    if _VOLATILE.search(sql):
        return answer()
    contents = frozenset(table.content for table in tables)
    return _remembered(("evaluate", sql, contents, repr(parameters)), answer)


def _evaluation_error(message):
    """What the reference engine cannot run must not pass for a failure that BigQuery would have."""
    lacking = any(sign in message.lower() for sign in ("unsupported", "not implemented", "[at "))
    return Rejected(message) if lacking else BigQueryError(message)


@cache
def type_of(sql):
    return analyze(f"select cast(null as {sql})").output_column_list[0].column.type


def columns_of(sql):
    """`name type, name type` as a mapping."""
    return members(type_of(f"struct<{sql}>"))


def to_rows(columns, records):
    """Dicts as the engine's rows. A missing key is null."""
    data = service.TableData()
    for record in records:
        row = data.row.add()
        for name, type_ in columns.items():
            fill(row.cell.add(), type_, record.get(name))
    return tuple(data.row)
