"""A query job: one statement, or a script with blocks, temporary tables and a transaction."""

from support.bigquery import engine
from support.bigquery.effects import EFFECTS
from support.bigquery.errors import BigQueryError, Rejected
from support.bigquery.statement import Statement

MAX_QUERY_LENGTH = 1024 * 1024


class Script:
    """What tests read: `sql`, `inner`, `labels`, `maximum_bytes_billed`, `project`, `location`,
    `job_id`, `dry_run` and `error`."""

    def __init__(self, catalog, views, reference, configuration):
        query = configuration["query"]
        self.sql = query["query"]
        self.labels = configuration.get("labels", {})
        self.maximum_bytes_billed = int(query.get("maximumBytesBilled") or 0) or None
        self.dry_run = bool(configuration.get("dryRun"))
        self.project = reference["projectId"]
        self.location = reference.get("location")
        self.job_id = reference["jobId"]
        self.inner = []
        self.error = None
        self.result = None
        self.is_script = False
        self.catalog = catalog
        self.parameters = dict(map(_parameter, query.get("queryParameters", [])))
        self._views = views
        self._source = self.sql.encode()
        self._rehearsing = False
        self._before_transaction = None
        self._caught = None

    def __repr__(self):
        return f"Script({self.sql[:200]!r})"

    @property
    def reads(self):
        return [read for statement in self.inner if statement.ran for read in statement.reads]

    def run(self):
        try:
            if len(self.sql) > MAX_QUERY_LENGTH:
                raise Rejected("The query is too large. The maximum query length is 1024.00K")
            if not (nodes := engine.parse(self.sql)):
                raise Rejected("Syntax error: Unexpected end of script")
            self.is_script = len(nodes) > 1 or nodes[0].kind == "BeginEndBlock"
            if self.is_script:
                self._set_row_count(None)
            (self._rehearse if self.dry_run else self._run_all)(nodes)
        except BigQueryError as error:
            self.error = error
        finally:
            if self._before_transaction is not None:
                self.end(commit=False)
            self.catalog.tables = {k: t for k, t in self.catalog.tables.items() if t.dataset}

    def full_name(self, path, parts=3):
        path = path.removeprefix("_SESSION.")
        return f"{self.project}.{path}" if path.count(".") == parts - 2 else path

    def table(self, path):
        names = path.split(".")
        if len(names) > 2 and names[-2].upper() == "INFORMATION_SCHEMA":
            *project, region, _, view = names
            if not region.lower().startswith("region-"):
                raise Rejected(f"{path}: this server has only the regional views")
            location = region.lower().removeprefix("region-")
            self.run_in(location, f"Table {path}")
            return self._views.table(".".join(project) or self.project, location, view)
        name = self.full_name(path)
        self._enter_dataset(name)
        return self.catalog.table(name)

    def run_in(self, location, subject):
        """A job with no location takes that of the first thing it names."""
        self.location = self.location or location
        if location.lower() != self.location.lower():
            message = f"Not found: {subject} was not found in location {self.location}"
            raise Rejected(message, "notFound")

    def write_to(self, statement, name, is_ddl=False):
        statement.destination = name
        self._enter_dataset(name)
        if is_ddl and "." in name and self._before_transaction is not None:
            raise Rejected("DDL on a permanent table is not supported in a transaction")
        if statement.ran:
            self.catalog.check_access(name)

    def begin(self):
        if self._before_transaction is not None or not self.is_script:
            raise Rejected("A transaction needs a script, and cannot be nested")
        self._before_transaction = dict(self.catalog.tables)

    def end(self, commit):
        if self._before_transaction is None:
            raise BigQueryError("There is no transaction to end")
        if not commit:
            self.catalog.tables = self._before_transaction
        self._before_transaction = None

    def _enter_dataset(self, table):
        if dataset := table.rpartition(".")[0]:
            self.run_in(self.catalog.dataset(dataset)["location"], f"Dataset {dataset}")

    def _set_row_count(self, count):
        self.parameters["_row_count"] = (engine.type_of("int64"), count)

    def _run_all(self, nodes):
        for index, node in enumerate(nodes):
            try:
                self._run(node)
            except Rejected:
                raise
            except BigQueryError:
                if self.dry_run and not self.is_script:
                    raise
                if not self._rehearsing:
                    # What follows may read the table that failed to be created.
                    self._rehearse(nodes[index + (node.kind != "CreateTableStatement") :])
                    raise

    def _rehearse(self, nodes):
        """Analyse statements that do not run, each after the DDL of those before it."""
        catalog = self.catalog
        tables, datasets, result = dict(catalog.tables), dict(catalog.datasets), self.result
        state = self._rehearsing, self._before_transaction, dict(self.parameters)
        self._rehearsing = True
        try:
            self._run_all(nodes)
        finally:
            catalog.tables, catalog.datasets = tables, datasets
            self._rehearsing, self._before_transaction, self.parameters = state
            self.result = self.result if self.dry_run else result

    def _run(self, node):
        if node.kind == "BeginEndBlock":
            self._run_block(node)
        elif node.kind == "RaiseStatement":
            self._raise(node)
        else:
            self._run_statement(Statement(self, self._source, node))

    def _run_block(self, block):
        body = block.statement_list_node.statement_list
        if not block.handler_list or not block.handler_list.exception_handler_list:
            self._run_all(body)
            return
        outer, caught = self._caught, None
        try:
            self._run_all(body)
        except Rejected:
            raise
        except BigQueryError as error:
            caught = error
        [handler] = block.handler_list.exception_handler_list
        self._set_caught(caught or BigQueryError(""))
        try:
            (self._run_all if caught else self._rehearse)(handler.statement_list.statement_list)
        finally:
            self._set_caught(outer)

    def _set_caught(self, error):
        self._caught = error
        self.parameters.pop("_error_message", None)
        if error:
            self.parameters["_error_message"] = (engine.type_of("string"), str(error))

    def _raise(self, node):
        if not node.message:
            raise self._caught
        source = b"select error(%s)" % self._source[slice(*node.message.span)]
        [select] = engine.parse(source.decode())
        self._run_statement(Statement(self, source, select))

    def _run_statement(self, statement):
        self.inner.append(statement)
        statement.ran = not self._rehearsing
        try:
            statement.bind()
            # Running a query analyses it too.
            kind = (
                "QueryStmt" if statement.node.kind == "QueryStatement" else statement.resolved.kind
            )
            if kind not in EFFECTS:
                raise Rejected(f"This server does not run {kind}")
            statement.type, effect = EFFECTS[kind]
            self._apply(effect, statement)
        except BigQueryError as error:
            statement.error = error
            raise
        if self.is_script:
            self._set_row_count(statement.row_count)

    def _apply(self, effect, statement):
        try:
            if statement.ran or self.dry_run:
                for name in [*statement.views, *statement.tables]:
                    self.catalog.check_access(name)
            effect(self, statement)
        except BigQueryError:
            statement.analyze()  # A rejection outranks any other error.
            raise


def _parameter(given):
    type_, value = given["parameterType"], given["parameterValue"]
    if type_["type"] == "ARRAY":
        items = [item["value"] for item in value.get("arrayValues", [])]
        return given["name"], (engine.type_of(f"array<{type_['arrayType']['type']}>"), items)
    return given["name"], (engine.type_of(type_["type"]), value.get("value"))
