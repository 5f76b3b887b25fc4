"""Which columns of which tables a query uses, from its text alone.

A column counts wherever it is named, even in `except (…)` or in a step whose result is unused:
without it BigQuery would refuse the query. A `*` counts only if its rows reach a result.
"""

from collections import ChainMap, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlglot import exp

from runner.catalog import syntax
from runner.catalog.syntax import NotUnderstood, Path


@dataclass
class TableUse:
    columns: set[str] = field(default_factory=set)
    # Unqualified, where several tables are in scope.
    possible_columns: set[str] = field(default_factory=set)
    selects_all: bool = False


def table_uses(sql: str) -> dict[str, TableUse]:
    """Each table that the SQL reads, by the name it is written with. Raises NotUnderstood."""
    reader = _Reader()
    with syntax.or_not_understood():
        for statement in syntax.statements(sql):
            reader.statement(statement)
    return dict(reader.uses)


@dataclass(eq=False)
class _Stored:
    """A table's columns, or the fields of one of its structs or arrays."""

    use: TableUse
    prefix: Path = ()
    is_read: bool = False

    def read(self, path: Path, is_certain: bool = True) -> None:
        self.is_read = True
        if name := ".".join(self.prefix + path):
            (self.use.columns if is_certain else self.use.possible_columns).add(name)
        else:
            self.use.selects_all = True


@dataclass(eq=False)
class _Rows:
    """What a step offers: columns of its own, and whatever a `*` passes on from stored tables."""

    names: set[str] = field(default_factory=set)
    passed_on: list[_Stored] = field(default_factory=list)

    def add(self, other: "_Rows") -> None:
        self.names |= other.names
        self.passed_on += [stored for stored in other.passed_on if stored not in self.passed_on]

    def read(self, path: Path = (), is_certain: bool = True) -> None:
        """Read a column or, with no path, whole rows."""
        if not path or path[0] not in self.names:
            for stored in self.passed_on:
                stored.read(path, is_certain and (not path or len(self.passed_on) == 1))

    def within(self, path: Path) -> "_Rows":
        """The fields of a struct or of an array's elements."""
        if not path:
            return self
        if path[0] in self.names or len(self.passed_on) != 1:
            self.read(path)
            return _Rows()
        [stored] = self.passed_on
        stored.is_read = True
        return _Rows(passed_on=[_Stored(stored.use, stored.prefix + path)])


@dataclass
class _Scope:
    steps: ChainMap[str, _Rows] = field(default_factory=ChainMap)
    outer: "_Scope | None" = None
    aliases: dict[str, _Rows] = field(default_factory=dict)
    rows: _Rows = field(default_factory=_Rows)

    def aliased(self, name: str) -> _Rows | None:
        return self.aliases.get(name) or (self.outer.aliased(name) if self.outer else None)

    def read(self, path: Path, is_certain: bool = True) -> None:
        if rows := self.aliased(path[0]):
            rows.read(path[1:], is_certain)
            # A column here would hide an enclosing query's table of the same name.
            if path[0] not in self.aliases:
                self.rows.read(path, is_certain=False)
            return
        self.rows.read(path, is_certain)
        if self.outer and path[0] not in self.rows.names:
            self.outer.read(path, is_certain and not self.rows.passed_on)

    def within(self, path: Path) -> _Rows:
        if rows := self.aliased(path[0]):
            return rows.within(path[1:])
        if self.outer and not self.aliases:
            return self.outer.within(path)
        if self.outer:
            self.read(path)
            return _Rows()
        return self.rows.within(path)


class _Reader:
    def __init__(self) -> None:
        self.uses: dict[str, TableUse] = defaultdict(TableUse)
        self._nested: list[_Stored] = []

    def statement(self, tree: exp.Expr) -> None:
        scope = _Scope()
        if isinstance(tree, exp.Merge | exp.Update | exp.Delete):
            self._change(tree, scope)
        elif isinstance(tree, exp.Create | exp.Insert):
            self._walk(_arguments(tree, but=("this", "with_")), self._with(tree, scope))
        elif not isinstance(tree, exp.Drop | exp.Alter | exp.TruncateTable):
            self._walk([tree], scope)
        # An array that is only counted, or a struct that is passed on unread, is still named.
        for stored in self._nested:
            if not stored.is_read:
                stored.read(())

    def _change(self, tree: exp.Expr, outer: _Scope) -> None:
        scope = self._with(tree, outer)
        for source in _arguments(tree, only=("tables", "this", "using", "from_")):
            self._source(source.this if isinstance(source, exp.From) else source, scope)
        for insert in tree.find_all(exp.Insert):
            if not insert.expression:  # `insert row`
                scope.rows.read()
        self._walk(_arguments(tree, but=("tables", "this", "using", "from_", "with_")), scope)

    def _with(self, tree: exp.Expr, outer: _Scope) -> _Scope:
        """A scope inside `outer` that knows the tree's named steps."""
        clause = tree.args.get("with_")
        enclosing = outer if outer.aliases or outer.rows.passed_on else outer.outer
        scope = _Scope(outer.steps.new_child() if clause else outer.steps, enclosing)
        for step in clause.expressions if clause else ():
            if clause and clause.recursive:
                scope.steps[step.alias.lower()] = _Rows()
            scope.steps[step.alias.lower()] = self._query(step.this, scope)
        return scope

    def _query(self, query: exp.Expr, outer: _Scope) -> _Rows:
        scope = self._with(query, outer)
        if isinstance(query, exp.Select):
            return self._select(query, scope)
        if isinstance(query, exp.Subquery):
            scope.rows = self._query(query.this, scope)
        elif isinstance(query, exp.SetOperation):
            # Columns are matched by position, so losing any of them breaks the match.
            branches = [self._query(branch, scope) for branch in _branches(query)]
            for rows in branches:
                rows.read()
            scope.rows = _Rows(branches[0].names)
        else:
            self._walk([query], scope)
            return _Rows()
        self._walk(_arguments(query, only=("order", "limit")), scope)
        return scope.rows

    def _select(self, select: exp.Select, scope: _Scope) -> _Rows:
        if source := select.args.get("from_"):
            self._source(source.this, scope)
        self._joins(select, scope)
        result = _Rows()
        for selected in select.expressions:
            if star := syntax.star_of(selected):
                result.add(self._star(selected, star, scope))
            else:
                self._walk([selected], scope)
                result.names.add(selected.output_name.lower())
        if select.args.get("distinct") or select.args.get("kind"):  # or `select as struct`
            result.read()

        later = ("group", "having", "qualify", "order")
        handled = ("with_", "from_", "joins", "expressions", *later)
        self._walk(_arguments(select, but=handled), scope)
        aliases = {item.alias.lower() for item in select.expressions if isinstance(item, exp.Alias)}
        self._walk(_arguments(select, only=later), scope, aliases)
        return result

    def _star(self, selected: exp.Expr, star: exp.Star, scope: _Scope) -> _Rows:
        if isinstance(selected, exp.Column):
            rows = self._within(selected, scope)
        elif isinstance(selected, exp.Dot):
            self._walk([selected.this], scope)
            rows = _Rows()
        else:
            rows = scope.rows
        replaced = {item.alias.lower() for item in syntax.replacements(star)}
        for name in syntax.left_out(star) | replaced:
            rows.read((name,))
        self._walk(syntax.replacements(star), scope)
        return _Rows((rows.names - syntax.left_out(star)) | replaced, rows.passed_on)

    def _within(self, column: exp.Column, scope: _Scope) -> _Rows:
        rows = scope.within(syntax.column_path(column))
        self._nested += [stored for stored in rows.passed_on if stored.prefix]
        return rows

    def _joins(self, tree: exp.Expr, scope: _Scope) -> None:
        for join in tree.args.get("joins") or ():
            shared = [(name.name.lower(),) for name in join.args.get("using") or ()]
            for path in shared:
                scope.rows.read(path)
            joined = self._source(join.this, scope)
            for path in shared:
                joined.read(path)
            scope.rows.names.update(name for (name,) in shared)
            self._walk(_arguments(join, only=("on",)), scope)

    def _source(self, source: exp.Expr, scope: _Scope) -> _Rows:
        alias = source.alias
        if isinstance(source, exp.Unnest):
            alias = alias or "".join(source.alias_column_names)
            array = source.expressions[0]
            if isinstance(array, exp.Column):
                rows = self._within(array, scope)
            else:
                self._walk(source.expressions, scope)
                rows = _Rows()
            if offset := source.args.get("offset"):
                scope.rows.names.add(offset.name.lower() if offset is not True else "offset")
        elif isinstance(source, exp.Table) and not isinstance(source.parts[-1], exp.Func):
            name = syntax.table_name(source)
            alias = alias or name.rpartition(".")[2]
            rows = self._table(name, scope)
        elif isinstance(source, exp.Subquery) and isinstance(source.this, exp.Table):
            rows = self._source(source.this, scope)
        elif isinstance(source, exp.Subquery):
            rows = self._query(source.this, _Scope(scope.steps, scope.outer))
            if source.this.args.get("joins") and isinstance(source.this, exp.Subquery):
                self._joins(source.this, scope)
                rows.read()
                scope.rows.read()
        else:
            self._walk([source.this if isinstance(source, exp.Table) else source], scope)
            rows = _Rows()

        # These group by, or pass on, every column that they do not name.
        if source.args.get("pivots"):
            rows.read()
        scope.aliases[alias.lower()] = rows
        scope.rows.add(rows)
        self._joins(source, scope)
        return rows

    def _table(self, name: str, scope: _Scope) -> _Rows:
        if rows := scope.steps.get(name.lower()):
            return rows
        # In `from orders, orders.items` the second is an array, unless a dataset has that name too.
        first, *rest = name.lower().split(".")
        if rest and (rows := scope.aliased(first)):
            rows.read(tuple(rest), is_certain=False)
        return _Rows(passed_on=[_Stored(self.uses[name])])

    def _walk(self, trees: Iterable[exp.Expr], scope: _Scope, aliases: Iterable[str] = ()) -> None:
        """Read every column in these expressions. `aliases` are the select list's own names."""
        pending = list(trees)
        while pending:
            tree = pending.pop()
            if isinstance(tree, exp.Column):
                if not (path := syntax.column_path(tree)):
                    continue
                if path[0] not in aliases:
                    scope.read(path)
                elif not isinstance(tree.parent, exp.Group | exp.Order | exp.Ordered):
                    scope.read(path, is_certain=False)
            elif isinstance(tree, exp.Exists):
                self._query(tree.this, scope)
            elif isinstance(tree, exp.Select | exp.SetOperation | exp.Subquery):
                self._query(tree, scope).read()
            elif isinstance(tree, exp.Table):
                self._source(tree, _Scope(scope.steps)).read()
            elif isinstance(tree, exp.Command):
                raise NotUnderstood(syntax.UNPARSEABLE)
            else:
                pending += tree.iter_expressions()


def _arguments(tree: exp.Expr, only: Path = (), but: Path = ()) -> list[exp.Expr]:
    values = (tree.args.get(key) for key in only or tree.args if key not in but)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, exp.Expr)]


def _branches(query: exp.Expr) -> list[exp.Expr]:
    """A union of a thousand selects is a tree a thousand deep."""
    branches = [query.expression]
    while isinstance(query := query.this, exp.SetOperation) and not query.args.get("with_"):
        branches.append(query.expression)
    return [query, *reversed(branches)]
