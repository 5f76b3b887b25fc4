"""Cut a statement's text into views, and put a reference in place of each table."""

import re
from bisect import bisect_left, insort
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from runner.migrate.columns import column_uses, fits_a_view
from runner.migrate.plan import Sql, TableName, View, project_for
from runner.migrate.scopes import cte_of, enclosing_expressions, from_items, is_array_path, is_named
from runner.migrate.text import Span, Text, span_of, token_span

# BigQuery nests 16 views at most, and a source may be a view itself.
_MAX_VIEW_DEPTH = 12
_MAX_VIEW_CHARACTERS = 250_000
_BUILT_IN_NAMESPACES = {
    *("aead", "ai", "hll_count", "keys", "kll_quantiles", "ml", "net", "obj", "safe"),
    *("vector_index", "bigquery"),
}
_CLOCK = {"run_time": "CURRENT_TIMESTAMP()", "run_date": "CURRENT_DATE('UTC')"}


@dataclass(frozen=True)
class Context:
    destination: TableName
    project: str | None
    temporary_functions: Collection[str]
    use_clock: bool


class Splitter:
    """Splits the parts of a statement that stand within the `kept` spans."""

    def __init__(self, text: Text, tree: exp.Expr, kept: Sequence[Span], context: Context) -> None:
        self.views: list[View] = []
        self.kept_inline: list[str] = []
        self._text = text
        self._kept = kept
        self._context = context
        self._edits: list[tuple[Span, Sql]] = []
        self._column_uses = column_uses(tree)
        self._cte_views: dict[Span, View] = {}
        self._depths: dict[View, int] = {}
        for span in kept:
            self._replace_parameters(span)
            self._qualify_routines(span)
        self._visit(tree)

    def render(self, span: Span) -> Sql:
        """The span's text with the outermost edits applied."""
        pieces: Sql = []
        position = span.start
        first = bisect_left(self._edits, span.start, key=lambda edit: edit[0].start)
        for edited, replacement in self._edits[first:]:
            if Span(position, span.end).holds(edited):
                pieces += [self._text[Span(position, edited.start)], *replacement]
                position = edited.end
        return [*pieces, self._text[Span(position, span.end)]]

    def _edit(self, span: Span, *replacement: str | TableName | View) -> None:
        insort(self._edits, (span, list(replacement)), key=lambda e: (e[0].start, -e[0].end))

    def _is_kept(self, span: Span) -> bool:
        return any(kept.holds(span) for kept in self._kept)

    def _visit(self, tree: exp.Expr) -> None:
        """In the order in which they end, so that what a step reads is settled before it."""
        parts: list[tuple[Span, exp.Expr]] = []
        for node in tree.walk():
            if isinstance(node, exp.CTE | exp.With) or (
                isinstance(node, exp.Table) and "span" in node.meta and is_named(node)
            ):
                parts.append((span_of(node), node))
            elif isinstance(node, exp.Select | exp.Merge):
                parts += [
                    (self._parentheses(Span(*item.meta["with_alias"])), item)
                    for item in from_items(node)
                    if isinstance(item, exp.Subquery) and "with_alias" in item.meta
                ]
        for span, node in sorted(parts, key=lambda part: (part[0].end, -part[0].start)):
            if not self._is_kept(span):
                continue
            if isinstance(node, exp.Table):
                self._refer(node)
            elif isinstance(node, exp.CTE):
                self._lift_cte(node)
            elif isinstance(node, exp.With):
                self._tidy(node)
            elif view := self._lift(node, node.alias or "subquery", span, ""):
                self._edit(span, view)

    def _parentheses(self, span: Span) -> Span:
        """The first pair in a span."""
        opened = []
        for token in self._text.tokens_in(span):
            if token.token_type == TokenType.L_PAREN:
                opened.append(token)
            elif token.token_type == TokenType.R_PAREN:
                pair = token_span(opened.pop(), token)
                if not opened:
                    return pair
        raise self._text.error(span.start, "does not parse: expected a query in parentheses")

    def _lift_cte(self, cte: exp.CTE) -> None:
        clause = cte.parent
        assert isinstance(clause, exp.With)
        if cte.alias_column_names:
            raise self._text.error(span_of(cte).start, "does not parse: a CTE takes no column list")
        if clause.recursive:
            self.kept_inline.append(f"`{cte.alias}` is part of a WITH RECURSIVE")
            return
        # From the end of the CTE before, so that the comments above this one go with it.
        before = span_of(clause.expressions[cte.index - 1]).end if cte.index else None
        region = Span(before or span_of(clause).start + len("WITH"), span_of(cte).end)
        body = self._parentheses(span_of(cte))
        if view := self._lift(cte, cte.alias, body, self._text.comments(region, [body])):
            self._cte_views[span_of(cte)] = view
            self._edit(region)

    def _tidy(self, clause: exp.With) -> None:
        """Drop the keyword or the comma that the lifted CTEs leave hanging."""
        spans = [span_of(cte) for cte in clause.expressions]
        staying = [n for n, span in enumerate(spans) if span not in self._cte_views]
        if not staying:
            self._edit(token_span(self._text.tokens_in(span_of(clause))[0]))
        elif first := staying[0]:
            comma = self._text.token_before(spans[first])
            self._edit(token_span(comma), "" if self._text.sql[comma.end + 1].isspace() else " ")

    def _lift(self, step: exp.Expr, label: str, parentheses: Span, comments: str) -> View | None:
        body = Span(parentheses.start + 1, parentheses.end - 1)
        sql = self.render(body)
        depth = 1 + max((self._depths[p] for p in sql if isinstance(p, View)), default=0)
        reason = self._reason_to_stay(step, body, sql)
        if depth > _MAX_VIEW_DEPTH or body.end - body.start > _MAX_VIEW_CHARACTERS:
            reason = "would pass BigQuery's limits on views"
        if reason:
            self.kept_inline.append(f"`{label}` {reason}")
            return None
        view = View(label, [comments, *self._dedent(sql, body)])
        self.views.append(view)
        self._depths[view] = depth
        return view

    def _reason_to_stay(self, step: exp.Expr, body: Span, sql: Sql) -> str | None:
        if any(enclosing_expressions(step)):
            return "is inside an expression, so it may be correlated"
        if self._context.destination in sql:
            return "reads the destination"
        for cte in filter(None, map(cte_of, step.this.find_all(exp.Table))):
            if span_of(cte) not in self._cte_views and not body.holds(span_of(cte)):
                return f"reads `{cte.alias}`, which is not a view"
        words = {token.text.lower() for token in self._text.tokens_in(body)}
        if not words.isdisjoint(self._context.temporary_functions):
            return "calls a temporary function"
        if not fits_a_view(step.this, self._column_uses):
            return "may have unnamed or repeated columns"
        return None

    def _dedent(self, sql: Sql, body: Span) -> Sql:
        indent = re.match(r" *\n+([ \t]*)|", self._text[body])
        assert indent and isinstance(sql[0], str)
        # Inside a string of several lines, the indent is data.
        if indent[1] and all("\n" not in token.text for token in self._text.tokens_in(body)):
            sql = [p.replace("\n" + indent[1], "\n") if isinstance(p, str) else p for p in sql]
        return [str(sql[0]).lstrip(), *sql[1:]]

    def _refer(self, table: exp.Table) -> None:
        span, path = span_of(table), self._text.path(table)
        if cte := cte_of(table):
            if view := self._cte_views.get(span_of(cte)):
                self._edit(span, view, self._alias(table))
        elif is_array_path(self._text, table):
            return
        elif "information_schema" in path.lower().split("."):
            self._qualify_information_schema(span, path)
        elif "." not in path:
            raise self._text.refusal(table, f"`{path}`", "write the table with its dataset")
        else:
            name = TableName.parse(path, self._context.project)
            if self._text.token_before(span).text.upper() == "MODEL":
                self._edit(span, f"`{name}`")
            else:
                self._edit(span, name, self._alias(table))

    def _alias(self, table: exp.Table) -> str:
        """A reference has another name than the table had, so spell out the implicit alias."""
        select = table.parent_select or table.root()
        if table.alias or isinstance(table.parent, exp.TableArgument | exp.Func):
            return ""
        name = table.name.lower()
        last = self._text.tokens_in(span_of(table))[-1]
        uses: Iterator[exp.Column | exp.Table] = select.find_all(exp.Column, exp.Table)
        is_used = False
        for use in uses:
            parts = [part.name.lower() for part in use.parts]
            is_column = isinstance(use, exp.Column)
            # Whether `project.dataset.t` in one pair of backticks is called t is not documented.
            if (
                is_column
                and table.db
                and (
                    parts[-3:-1] == [table.db.lower(), name]
                    or (parts == [name] and "." in last.text)
                )
            ):
                raise self._text.refusal(
                    use, f"`{'.'.join(parts)}`, which may mean the table", "give the table an alias"
                )
            is_used |= use is not table and parts[:1] == [name] and (is_column or len(parts) > 1)
        if not is_used:
            return ""
        is_plain = last.token_type == TokenType.VAR and last.text == table.name
        quote = "" if is_plain else "`"
        return f" AS {quote}{table.name}{quote}"

    def _qualify_information_schema(self, span: Span, path: str) -> None:
        """These views are no sources, but must still be read in the query's own project."""
        *scope, _, view = path.split(".")
        names_a_project = view.upper().startswith("SCHEMATA") and not path.startswith("region-")
        if len(scope) < (1 if names_a_project else 2):
            scope.insert(0, project_for(path, self._context.project))
            self._edit(span, "".join(f"`{part}`." for part in scope), f"INFORMATION_SCHEMA.{view}")

    def _qualify_routines(self, span: Span) -> None:
        """A view must name the project of each stored function that it calls."""
        tokens = self._text.tokens_in(span)
        for end, token in enumerate(tokens):
            if token.token_type != TokenType.L_PAREN or not end:
                continue
            start = end - 1
            while start >= 2 and tokens[start - 1].token_type == TokenType.DOT:
                start -= 2
            called = token_span(tokens[start], tokens[end - 1])
            name = re.fullmatch(r"(safe\.)?(\w+)\.(\w+)", self._text[called].replace("`", ""), re.I)
            # The number token of my-project-1.dataset.f swallows the dot.
            is_whole = self._text.sql[called.start - 1] != "."
            if name and is_whole and name[2].lower() not in _BUILT_IN_NAMESPACES:
                project = project_for(name[0], self._context.project)
                self._edit(called, f"{name[1] or ''}`{project}.{name[2]}.{name[3]}`")

    def _replace_parameters(self, span: Span) -> None:
        tokens = self._text.tokens_in(span)
        for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
            if token.token_type == TokenType.PLACEHOLDER:
                raise self._text.refusal(token, "the parameter ?", "write its value")
            if token.token_type != TokenType.PARAMETER:
                continue
            written = re.split(r"[^@\w]", self._text.sql[token.start : token.start + 100])[0]
            clock = _CLOCK.get(following.text.lower())
            if not clock:
                raise self._text.refusal(token, f"the parameter {written}", "write its value")
            if not self._context.use_clock:
                raise self._text.refusal(
                    token,
                    written,
                    "it is when the run was due, which neither Dataform nor dbt tells a query. If "
                    f"the time at which it really runs will do, --use-clock writes {clock}",
                )
            self._edit(token_span(token, following), clock)
