"""What each kind of analysed statement does. The engine only selects, so writes become selects."""

from dataclasses import replace

from support.bigquery import engine
from support.bigquery.catalog import DAY_MS, Table
from support.bigquery.errors import BigQueryError, Rejected, already_exists
from support.bigquery.values import kind_of, type_sql

_PARTITION_FORMS = {
    (None, "DATE"),
    ("date", "TIMESTAMP"),
    ("date", "DATETIME"),
    ("date_trunc", "DATE"),
    ("datetime_trunc", "DATETIME"),
    ("timestamp_trunc", "TIMESTAMP"),
    ("range_bucket", "INT64"),
}
_TABLE_OPTIONS = {
    "description",
    "expiration_timestamp",
    "friendly_name",
    "labels",
    "partition_expiration_days",
    "require_partition_filter",
}
_VALUES_AT_ONCE = 50  # The engine holds no single value over 1 MB.


def _outputs(resolved):
    return [(output.name, output.column.type) for output in resolved.output_column_list]


def _named(outputs):
    columns = {}
    for given, type_ in outputs:
        name = f"f{len(columns)}_" if given[:1] in "$" else given
        if name.lower() in map(str.lower, columns):
            raise Rejected(f"Duplicate column names in the result are not supported: {name}")
        columns[name] = type_
    return columns


def _options(statement, node):
    options = {}
    for option in node.option_list:
        if option.name == "labels":
            structs = statement.node.find("StructConstructorWithParens")
            pairs = (struct.field_expressions for struct in structs)
            options["labels"] = {k.string_value: v.string_value for k, v in pairs}
        else:
            options[option.name.lower()] = statement.constant(option.value)
    return options


def _table_options(statement, node, table):
    options = _options(statement, node)
    if unknown := set(options) - _TABLE_OPTIONS:
        raise Rejected(f"Unknown option: {', '.join(unknown)}")
    if "partition_expiration_days" in options and not table.partition_column:
        raise Rejected("partition_expiration_days is only for partitioned tables")
    return options


def query(script, statement):
    limit = statement.node.query.limit_offset
    if statement.ran and not (limit and statement.text(limit).lower().split() == ["limit", "0"]):
        columns, rows = statement.evaluate(statement.text(statement.node))
        outputs = [(column.name, column.type) for column in columns]
    else:
        outputs, rows = _outputs(statement.resolved), ()
    script.result = Table("", _named(outputs)).appending(rows)


def create_schema(script, statement):
    name = script.full_name(".".join(statement.resolved.name_path), parts=2)
    options = _options(statement, statement.resolved)
    if name in script.catalog.datasets and statement.resolved.create_mode == "CREATE_IF_NOT_EXISTS":
        return
    resource = {"location": options.get("location", script.location)}
    script.run_in(resource["location"] or "US", f"Dataset {name}")
    for kind in ("table", "partition"):
        if days := options.get(f"default_{kind}_expiration_days"):
            resource[f"default{kind.title()}ExpirationMs"] = str(int(days * DAY_MS))
    script.catalog.create_dataset(name, resource | {"labels": options.get("labels", {})})


def _name_to_create(script, statement, is_view=False):
    """None when there is nothing to do."""
    resolved = statement.resolved
    name = script.full_name(".".join(resolved.name_path))
    if (resolved.create_scope == "CREATE_TEMP") == ("." in name):
        raise Rejected(f"{name}: a table needs a dataset, unless it is temporary")
    if "." not in name and not script.is_script:
        raise Rejected("Use of CREATE TEMPORARY TABLE requires a script or session")
    script.write_to(statement, name, is_ddl=True)
    if existing := script.catalog.tables.get(name):
        if resolved.create_mode == "CREATE_IF_NOT_EXISTS":
            return None
        if resolved.create_mode != "CREATE_OR_REPLACE" or bool(existing.view_query) != is_view:
            raise already_exists("Table", name)
    return name


def _partition_column(expression):
    function = None
    if expression.kind == "FunctionCall":
        function = expression.function.name.partition(":")[2]
        expression = expression.argument_list[0]
    if (
        expression.kind != "ColumnRef"
        or (function, kind_of(expression.type)) not in _PARTITION_FORMS
    ):
        raise Rejected("PARTITION BY takes a DATE column, or a truncated TIMESTAMP or DATETIME")
    return expression.column.name


def create_table(script, statement):
    resolved = statement.resolved
    if not (name := _name_to_create(script, statement)):
        return
    if any(column.kind != "ColumnRef" for column in resolved.cluster_by_list):
        raise Rejected("CLUSTER BY takes top-level columns")
    definitions = resolved.column_definition_list
    table = Table(
        name,
        {column.name: column.type for column in definitions},
        required=frozenset(c.name for c in definitions if c.annotations and c.annotations.not_null),
        partition_column=next(map(_partition_column, resolved.partition_by_list), None),
        cluster_by=tuple(column.column.name for column in resolved.cluster_by_list),
    )
    existing = script.catalog.tables.get(name, table)
    if (existing.partition_column, existing.cluster_by) != (
        table.partition_column,
        table.cluster_by,
    ):
        raise BigQueryError("Cannot replace a table with a different partitioning spec")
    if select := statement.node.query:
        if table.partition_column and select.order_by:
            raise Rejected("Result of ORDER BY queries cannot be partitioned by field")
        table = table.appending(statement.select(statement.text(select), table.columns.values()))
    script.catalog.create_table(table, _table_options(statement, resolved, table))


def create_view(script, statement):
    if name := _name_to_create(script, statement, is_view=True):
        columns = _named(_outputs(statement.resolved))
        view = Table(name, columns, view_query=statement.written(statement.node.query))
        script.catalog.create_table(view, _table_options(statement, statement.resolved, view))


def drop(script, statement):
    resolved, catalog = statement.resolved, script.catalog
    kind = resolved.object_type.upper()
    statement.type = f"DROP_{kind}"
    name = script.full_name(".".join(resolved.name_path), parts=2 if kind == "SCHEMA" else 3)
    if resolved.is_if_exists and name not in catalog.datasets | catalog.tables:
        return
    if kind == "SCHEMA":
        catalog.drop_dataset(name, cascade=resolved.drop_mode == "CASCADE")
        return
    script.write_to(statement, name, is_ddl=True)
    if bool(catalog.table(name).view_query) != (kind == "VIEW"):
        raise BigQueryError(f"Cannot drop {name}: it is not a {kind.lower()}")
    del catalog.tables[name]


def alter_table(script, statement):
    script.write_to(statement, statement.destination, is_ddl=True)
    table = script.catalog.table(statement.destination)
    for action in getattr(statement.resolved, "alter_action_list", [statement.resolved]):
        if action.kind in ("SetOptionsAction", "AlterTableSetOptionsStmt"):
            table = table.with_options(_table_options(statement, action, table))
        elif action.kind != "AddColumnAction":
            raise Rejected(f"This server does not run {action.kind}")
        elif (added := action.column_definition).name not in table.columns:
            columns = table.columns | {added.name: added.type}
            table = replace(table, columns=columns, rows=engine.to_rows(columns, table.records()))
    script.catalog.tables[table.name] = table


def _inserted(statement, table, columns, selects):
    """Rows for the whole table, from queries that give just `columns`."""
    given = {column.name: table.columns[column.name] for column in columns}
    rows = [row for sql in selects for row in statement.select(sql, given.values())]
    if list(given) == list(table.columns):
        return rows
    return engine.to_rows(table.columns, Table("", given, rows).records())


def _kept(statement, table, condition):
    alias = statement.node.alias
    source = statement.text(statement.node.target_path) + (
        f" {statement.text(alias)}" if alias else ""
    )
    return statement.select(f"select * from {source} where ({condition}) is not true")


def _write(script, statement, table, kept, inserted):
    script.write_to(statement, table.name)
    script.catalog.tables[table.name] = replace(table, rows=kept).appending(inserted)
    statement.dml_statistics = {
        "inserted_row_count": len(inserted),
        "deleted_row_count": len(table.rows) - len(kept),
        "updated_row_count": 0,
    }
    statement.row_count = sum(statement.dml_statistics.values())


def insert(script, statement):
    node, table = statement.node, script.catalog.table(statement.destination)
    columns = statement.resolved.insert_column_list
    if node.query:
        selects = [statement.text(node.query)]
    else:
        struct = f"struct<{', '.join(type_sql(column.type) for column in columns)}>"
        rows = [f"{struct}({', '.join(map(statement.text, row.values))})" for row in node.rows.rows]
        selects = [
            f"select * from unnest([{', '.join(rows[start : start + _VALUES_AT_ONCE])}])"
            for start in range(0, len(rows), _VALUES_AT_ONCE)
        ]
    _write(script, statement, table, table.rows, _inserted(statement, table, columns, selects))


def delete(script, statement):
    table = script.catalog.table(statement.destination)
    _write(
        script, statement, table, _kept(statement, table, statement.text(statement.node.where)), ()
    )


def merge(script, statement):
    node, table = statement.node, script.catalog.table(statement.destination)
    clauses = node.when_clauses.clause_list
    forms = [(clause.match_type, clause.action.action_type) for clause in clauses]
    known = {("NOT_MATCHED_BY_SOURCE", "DELETE"), ("NOT_MATCHED_BY_TARGET", "INSERT")}
    on_false = statement.text(node.merge_condition).strip("() ").lower() == "false"
    if not on_false or sorted(forms) != sorted(known.intersection(forms)):
        raise Rejected("This server runs only MERGE ... ON FALSE, with one DELETE and one INSERT")
    kept, inserted = table.rows, ()
    for clause, resolved in zip(clauses, statement.resolved.when_clause_list, strict=True):
        condition = statement.text(clause.search_condition) if clause.search_condition else "true"
        if clause.action.action_type == "DELETE":
            kept = _kept(statement, table, condition)
        else:
            values = ", ".join(map(statement.text, clause.action.insert_row.values)) or "*"
            sql = f"select {values} from {statement.text(node.table_expression)} where {condition}"
            inserted = _inserted(statement, table, resolved.insert_column_list, [sql])
    _write(script, statement, table, kept, inserted)


# The analyzer's kind of statement: its statement_type in JOBS, and its effect.
EFFECTS = {
    "QueryStmt": ("SELECT", query),
    "CreateSchemaStmt": ("CREATE_SCHEMA", create_schema),
    "CreateTableStmt": ("CREATE_TABLE", create_table),
    "CreateTableAsSelectStmt": ("CREATE_TABLE_AS_SELECT", create_table),
    "CreateViewStmt": ("CREATE_VIEW", create_view),
    "DropStmt": ("DROP", drop),
    "AlterTableStmt": ("ALTER_TABLE", alter_table),
    "AlterTableSetOptionsStmt": ("ALTER_TABLE", alter_table),
    "InsertStmt": ("INSERT", insert),
    "DeleteStmt": ("DELETE", delete),
    "MergeStmt": ("MERGE", merge),
    "BeginStmt": ("BEGIN_TRANSACTION", lambda script, _: script.begin()),
    "CommitStmt": ("COMMIT_TRANSACTION", lambda script, _: script.end(commit=True)),
    "RollbackStmt": ("ROLLBACK_TRANSACTION", lambda script, _: script.end(commit=False)),
}
