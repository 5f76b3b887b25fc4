"""SQL as it was written, and a parse tree that knows where in it each part stands."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from sqlglot import exp
from sqlglot.dialects.bigquery import BigQuery
from sqlglot.errors import ParseError, TokenError
from sqlglot.parsers.bigquery import BigQueryParser
from sqlglot.tokenizer_core import Token, TokenType

from runner.errors import BadInput

Node = TypeVar("Node", bound=exp.Expr | None)

_DIALECT = BigQuery()
_NAME = r"(?:`[^`]*`|(?:[\w$*]|-(?!-))+)"
_GAP = r"(?:\s|(?:--|#)[^\n]*\n|/\*(?:(?!\*/).)*\*/)*+"
_PATH = re.compile(rf"{_NAME}(?:{_GAP}\.{_GAP}{_NAME})*", re.DOTALL)
_LIST_OPENINGS = (TokenType.COMMA, TokenType.L_PAREN, TokenType.SELECT)
_TEMPLATE_TOKENS = (TokenType.L_BRACE, TokenType.BLOCK_START)


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


def span_of(node: exp.Expr) -> Span:
    """Known for a table's path, a WITH clause, a CTE, a MERGE's parts and a statement's query."""
    return Span(*node.meta["span"])


def token_span(first: Token, last: Token | None = None) -> Span:
    return Span(first.start, (last or first).end + 1)


class Text:
    def __init__(self, sql: str, origin: str) -> None:
        self.sql = sql
        self.origin = origin
        self.tokens = self._tokenize()
        self._starts = [token.start for token in self.tokens]

    def __getitem__(self, span: Span) -> str:
        return self.sql[span.start : span.end]

    def error(self, offset: int, message: str) -> BadInput:
        line = self.sql.count("\n", 0, offset) + 1
        return BadInput(f"{self.origin}, line {line}: {message}")

    def refusal(self, where: exp.Expr | Token, what: str, advice: str) -> BadInput:
        if isinstance(where, Token):
            offset = where.start
        else:
            starts = (node.meta.get("start") for node in where.walk())
            offset = min((start for start in starts if start is not None), default=0)
        return self.error(offset, f"cannot migrate {what}: {advice}")

    def tokens_in(self, span: Span) -> list[Token]:
        first, after = (bisect_left(self._starts, offset) for offset in span)
        return self.tokens[first:after]

    def value(self, node: exp.Expr) -> str:
        """An expression as it was written, where the parser marked it."""
        return self[Span(*node.meta["value"])] if "value" in node.meta else node.sql("bigquery")

    def token_before(self, span: Span) -> Token:
        return self.tokens[bisect_left(self._starts, span.start) - 1]

    def path(self, table: exp.Table) -> str:
        """A table's dotted name without its quotes."""
        written = (self[token_span(token)] for token in self.tokens_in(span_of(table)))
        return "".join(written).replace("`", "")

    def comments(self, span: Span, skipping: Iterable[Span] = ()) -> str:
        """The comments in a span, each on its own line."""
        found, position = [], span.start
        taken = [*map(token_span, self.tokens_in(span)), *skipping, Span(span.end, span.end)]
        for start, end in sorted(taken):
            if comment := self.sql[position:start].strip():
                found.append(comment + "\n")
            position = max(position, end)
        return "".join(found)

    def parse(self, tokens: list[Token]) -> exp.Expr:
        self._refuse_what_sqlglot_forgives(tokens)
        parser = _SpanParser(dialect=_DIALECT)
        parser.with_clauses = {}
        try:
            [tree] = parser.parse(tokens, self.sql)
        except ParseError as error:
            problem = error.errors[0]
            raise BadInput(
                f"{self.origin}, line {problem['line']}: does not parse at "
                f"`{problem['highlight']}`: {_plain(problem['description'])}"
            ) from error
        assert tree is not None
        # sqlglot keeps only one of the clauses in `WITH … (WITH … SELECT …)`.
        kept = {span_of(clause).start for clause in tree.find_all(exp.With)}
        for start in parser.with_clauses.keys() - kept:
            raise self.refusal(
                parser.with_clauses[start], "a WITH right after another", "join them"
            )
        return tree

    def _refuse_what_sqlglot_forgives(self, tokens: list[Token]) -> None:
        for before, token in pairwise(tokens):
            if token.token_type in _TEMPLATE_TOKENS:
                raise self.error(token.start, "does not parse: a brace outside a string")
            if token.token_type == TokenType.COMMA and before.token_type in _LIST_OPENINGS:
                raise self.error(token.start, "does not parse: nothing comes before a comma")

    def _tokenize(self) -> list[Token]:
        tokenizer = _DIALECT.tokenizer()
        try:
            tokenizer.tokenize(self.sql)
            broken = False
        except TokenError:
            broken = True
        tokens = tokenizer.tokens
        for token in tokens:
            # sqlglot lets any quote span lines, which would put the blame on a later line.
            if re.match(r"(?i)[rb]{0,2}(['\"`])(?!\1\1).*\n", self[token_span(token)]):
                raise self.error(token.start, "does not parse: a quote is not closed")
        for before, token in pairwise(tokens):
            # After a dot, a keyword is a name, as in shop.order.
            if before.token_type == TokenType.DOT and self[token_span(token)].isalpha():
                token.token_type = TokenType.VAR
        if broken:
            rest = self.sql[tokens[-1].end + 1 if tokens else 0 :].lstrip()
            offset = len(self.sql) - len(rest)
            raise self.error(offset, "does not parse: a quote or a comment is not closed")
        return tokens


def _plain(description: str) -> str:
    if description.startswith("Required keyword"):
        return "something is missing"
    if description.startswith("Maximum recursion"):
        return "it is nested too deeply"
    return description.partition(" but got <")[0]


class _SpanParser(BigQueryParser):
    """Records in `meta` what the tree forgets: the text that a node was parsed from."""

    with_clauses: dict[int, Token]

    def _mark(self, first: Token, node: Node, key: str = "span") -> Node:
        if node is not None:
            node.meta[key] = token_span(first, self._prev)
        return node

    def _parse_table_parts(self, *args: Any, **options: Any) -> Any:
        start = self._curr.start
        table = super()._parse_table_parts(*args, **options)
        # The parser has by now read on, through any PIVOT.
        if table and (path := _PATH.match(self.sql, start, self._prev.end + 1)):
            table.meta["span"] = path.span()
        return table

    def _parse_table(self, *args: Any, **options: Any) -> Any:
        return self._mark(self._curr, super()._parse_table(*args, **options), "with_alias")

    def _parse_table_alias(self, *args: Any, **options: Any) -> Any:
        alias = super()._parse_table_alias(*args, **options)
        # sqlglot takes this after UNNEST(o.items), but not after a plain o.items.
        if self._match_text_seq("WITH", "OFFSET"):
            super()._parse_table_alias()
        return alias

    def _parse_with(self, *args: Any, **options: Any) -> Any:
        first = self._curr
        if clause := super()._parse_with(*args, **options):
            self.with_clauses[first.start] = first
        return self._mark(first, clause)

    def _parse_cte(self) -> Any:
        return self._mark(self._curr, super()._parse_cte())

    def _parse_ddl_select(self) -> Any:
        return self._mark(self._curr, super()._parse_ddl_select())

    def _parse_disjunction(self) -> Any:
        return self._mark(self._curr, super()._parse_disjunction(), "value")

    def _parse_bitwise(self) -> Any:
        return self._mark(self._curr, super()._parse_bitwise(), "value")

    def _implicit_unnests_to_explicit(self, this: Any) -> Any:
        """Leave `FROM orders o, o.items` as written: scopes.py tells arrays from tables."""
        return this
