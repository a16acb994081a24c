"""Parses the user's GROUP BY query, and refuses any other shape."""

from collections.abc import Callable
from dataclasses import dataclass

import sqlglot
from sqlglot import Dialect, exp
from sqlglot.tokenizer_core import Token, TokenType

from corrsql.engine.parsing import parse_keeping
from corrsql.errors import InputError

_SUPPORTED = (
    "bias takes one query of the form SELECT treatment, context..., avg(outcome)... FROM ... "
    "[WHERE ...] GROUP BY treatment, context... [ORDER BY ...], with any joins, aliases and "
    "expressions; or a trend, SELECT context..., regr_slope(outcome, exposure) FROM ...."
)
_CLAUSES = {"with_", "expressions", "from_", "joins", "laterals", "where", "group", "order"}
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into)

# Gives a column in its one spelling, or None if no table in FROM has it.
Resolver = Callable[[exp.Column], exp.Expr | None]


@dataclass(frozen=True)
class Term:
    """A grouping expression, or what an average is taken of."""

    name: str
    expression: exp.Expr
    sql: str
    aliased: bool


@dataclass(frozen=True)
class QueryParts:
    groups: list[Term]
    averages: list[Term]
    # The result's columns, left to right.
    shown: list[Term]
    # A column's position in the result, from 1, and its direction.
    order: list[str]
    # For a trend, what the `averages` are regressed on.
    exposure: Term | None


def to_sql(node: exp.Expr, dialect: str) -> str:
    return node.sql(dialect, comments=False, normalize_functions="lower")


def without_constants(sql: str, dialect: str) -> str:
    """SQL as `to_sql` writes it, with … for each text, and each number of over one digit."""
    for token in reversed(Dialect.get_or_raise(dialect).tokenize(sql)):
        is_number = token.token_type == TokenType.NUMBER and len(token.text) > 1
        if is_number or token.token_type.name.endswith("STRING"):
            sql = f"{sql[: token.start]}…{sql[token.end + 1 :]}"
    return sql


def parse(text: str, dialect: str) -> exp.Select:
    if not isinstance(text, str):
        raise _refusal(f"The query must be SQL text, not a {type(text).__name__}")
    try:
        parsed = _as_typed(text, Dialect.get_or_raise(dialect))
    except sqlglot.ParseError as error:
        place = error.errors[0] if error.errors else {}
        raise _refusal(f"The query cannot be read near {place.get('highlight', '')!r}") from error
    except (sqlglot.TokenError, RecursionError) as error:
        raise _refusal("The query cannot be read: check its quotes and brackets") from error
    statements = [each for each in parsed if not isinstance(each, exp.Semicolon)]
    if len(statements) != 1 or not isinstance(select := statements[0], exp.Select):
        raise _refusal("The query is not a single SELECT")
    functions = {call.name.lower() for call in select.find_all(exp.Anonymous)}
    if select.find(*_WRITES) or "nextval" in functions:
        raise _refusal("The query may only read")
    for clause, value in select.args.items():
        if value and clause not in _CLAUSES:
            raise _refusal(f"{clause.upper()} is not supported")
    group = select.args.get("group")
    if not (group or any(map(_exposure, select.expressions))) or not select.args.get("from_"):
        raise _refusal("The query needs both FROM and GROUP BY")
    if group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        raise _refusal("ROLLUP, CUBE and GROUPING SETS are not supported")
    return select


def _as_typed(text: str, dialect: Dialect) -> list[exp.Expr]:
    """The statements, whose plain function calls will be written back with no change."""
    special = {
        *dialect.parser_class.FUNCTION_PARSERS,
        *dialect.parser_class.NO_PAREN_FUNCTION_PARSERS,
    }

    def is_plain(name: Token) -> bool:
        known = exp.FUNCTION_BY_NAME.get(name.text.upper(), exp.Anonymous)
        is_word = name.token_type == TokenType.VAR and name.text.upper() not in special
        return (
            is_word
            and name.text.upper() in dialect.parser_class.FUNCTIONS
            and not issubclass(known, exp.AggFunc | exp.UDTF)
        )

    return parse_keeping(text, dialect, is_plain)


def inline_aliases(select: exp.Select, resolve: Resolver) -> None:
    """Replace each use of an alias by its expression. A table's column wins over an alias."""
    aliases: dict[str, exp.Expr] = {}

    def inline(root: exp.Expr) -> None:
        for column in _own_columns(root):
            if not column.table and column.name.casefold() in aliases and not resolve(column):
                meant = aliases[column.name.casefold()].copy()
                bare = isinstance(meant, exp.Column) or isinstance(column.parent, exp.Group)
                column.replace(meant if bare else exp.paren(meant))

    for item in list(select.expressions):
        inline(item)
        if item.alias:
            aliases[item.alias.casefold()] = item.unalias()
    for clause in ("where", "group"):
        if select.args.get(clause):
            inline(select.args[clause])


def parts_of(select: exp.Select, resolve: Resolver, dialect: str) -> QueryParts:
    def spelling(node: exp.Expr) -> str:
        wrapped = exp.paren(node.unalias().unnest())
        for column in _own_columns(wrapped):
            column.replace(resolve(column) or column)
        return to_sql(wrapped, dialect)

    items = list(select.expressions)
    shown = [_term(item, dialect) for item in items]
    averaged = [_averaged(item) is not None for item in items]
    averages = [term for term, is_average in zip(shown, averaged, strict=True) if is_average]
    plain = [item for item, is_average in zip(items, averaged, strict=True) if not is_average]
    term_of = {spelling(item): term for item, term in zip(items, shown, strict=True)}

    group = select.args.get("group") or exp.Group()
    grouped = plain if group.args.get("all") else [_item(each, items) for each in group.expressions]
    groups = {
        spelling(each): term_of.get(spelling(each)) or _term(each, dialect) for each in grouped
    }
    for item in plain:
        if spelling(item) not in groups or item.is_star or item.find(exp.AggFunc, exp.Window):
            raise _refusal(
                f"{to_sql(item, dialect)} is neither a grouping column nor a plain avg() or "
                "regr_slope()"
            )
    slopes = [_exposure(item) for item in items if _averaged(item) is not None]
    if len({each and spelling(each) for each in slopes}) > 1:
        raise _refusal("The query must take averages alone, or slopes on one exposure")
    exposure = _term(slopes[0], dialect) if slopes and slopes[0] else None
    if not averages or not (groups or exposure) or any(_averaged(each) for each in grouped):
        raise _refusal("The query needs a grouping column and an average")
    names = [term.name for term in (*groups.values(), *averages)]
    if len(set(names)) < len(names) or len(term_of) < len(items):
        raise _refusal("The query has the same column, or the same name, twice")

    order = []
    aliases = {item.alias.casefold(): item for item in items if item.alias}
    for ordered in select.args["order"].expressions if select.args.get("order") else ():
        key = aliases.get(ordered.this.name.casefold()) if ordered.this.key == "column" else None
        term = term_of.get(spelling(key or _item(ordered.this, items)))
        if term is not None:
            by_position = ordered.copy()
            by_position.set("this", exp.Literal.number(shown.index(term) + 1))
            order.append(to_sql(by_position, "duckdb"))
    unselected = [term for term in groups.values() if term not in shown]
    return QueryParts(list(groups.values()), averages, [*shown, *unselected], order, exposure)


def inputs(select: exp.Select, expression: exp.Expr) -> set[str]:
    """The folded names that an expression is computed from, through subqueries and CTEs too."""
    inner = [alias for alias in select.find_all(exp.Alias) if alias.parent is not select]
    names: set[str] = set()
    reached = [expression]
    while reached:
        new = {column.name.casefold() for column in reached.pop().find_all(exp.Column)} - names
        names |= new
        reached += [alias.this for alias in inner if alias.alias.casefold() in new]
    return names


def _own_columns(root: exp.Expr) -> list[exp.Column]:
    """The columns outside any subquery."""
    nodes = root.walk(prune=lambda node: isinstance(node, exp.Query))
    return [node for node in nodes if isinstance(node, exp.Column)]


def _averaged(item: exp.Expr) -> exp.Expr | None:
    call = item.unalias().unnest()
    if isinstance(call, exp.Anonymous) and call.name.lower() == "mean" and call.expressions:
        argument: exp.Expr = call.expressions[0]
    elif isinstance(call, exp.Avg | exp.RegrSlope):
        argument = call.this
    else:
        return None
    return None if isinstance(argument, exp.Distinct | exp.Order | exp.Star) else argument


def _exposure(item: exp.Expr) -> exp.Expr | None:
    call = item.unalias().unnest()
    return call.expression if isinstance(call, exp.RegrSlope) else None


def _term(item: exp.Expr, dialect: str) -> Term:
    expression = (_averaged(item) or item.unalias()).unnest()
    sql = to_sql(expression, dialect)
    name = expression.name if isinstance(expression, exp.Column) else sql
    return Term(item.alias or name, expression, sql, bool(item.alias))


def _item(node: exp.Expr, items: list[exp.Expr]) -> exp.Expr:
    """A number stands for the selected column at that position."""
    if not (isinstance(node, exp.Literal) and node.is_int):
        return node
    if not 1 <= int(node.name) <= len(items):
        raise _refusal(f"The query selects no column {node.name}")
    return items[int(node.name) - 1]


def _refusal(cause: str) -> InputError:
    return InputError(f"{cause}. {_SUPPORTED}")
