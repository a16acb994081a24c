"""The parts of a grouped SELECT: its groups, its averages, and what it shows beside them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from corrsql.bias.query.aggregates import Average, average_of, averages_in, scaling
from corrsql.bias.query.parsing import Resolver, own_columns, refusal, to_sql, without_constants


@dataclass(frozen=True)
class Term:
    """A grouping expression, or what an average is taken of."""

    name: str
    expression: exp.Expr
    sql: str
    # Whether its name is a column's or an alias, and not SQL.
    is_named: bool
    # An average's `sql` is the aggregate's own value times the factor, plus the shift.
    factor: float = 1.0
    shift: float = 0.0


@dataclass(frozen=True)
class QueryParts:
    groups: list[Term]
    averages: list[Term]
    # For a trend, what the `averages` are regressed on.
    exposure: Term | None
    # For ratios of sums, each row's weight.
    denominator: Term | None
    # The result's further aggregates, which stay as they are, by names that hold no constant.
    unadjusted: list[str]
    # The place among the `averages` of a node that is one of them.
    place_of: Callable[[exp.Expr], int | None]


def parts_of(select: exp.Select, resolve: Resolver, dialect: str) -> QueryParts:
    sql, items = partial(to_sql, dialect=dialect), list(select.expressions)

    def spelling(node: exp.Expr) -> str:
        wrapped = exp.paren(node.unalias().unnest())
        for column in own_columns(wrapped):
            column.replace(resolve(column) or column)
        return sql(wrapped)

    found = [(item, each) for item in items for each in averages_in(item, sql)]
    plain = [
        item for item in items if not _aggregates(item, sql) and item.find(exp.Column, exp.Star)
    ]
    named = {spelling(item): item for item in reversed(plain)}
    group = select.args.get("group") or exp.Group()
    grouped = plain if group.args.get("all") else [_item(each, items) for each in group.expressions]
    groups = {spelling(each): _term(named.get(spelling(each), each), sql) for each in grouped}
    for item in plain:
        if item.is_star or (
            isinstance(item.unalias(), exp.Column) and spelling(item) not in groups
        ):
            raise refusal(f"{sql(item)} is neither a grouping column nor an aggregate")
    if not found:
        raise refusal(_nothing_to_adjust(select, sql))
    first = found[0][1]
    if not (groups or first.exposure) or any(_aggregates(each, sql) for each in grouped):
        raise refusal("The query needs a grouping column and an average")
    if len({each.exposure and spelling(each.exposure) for _, each in found}) > 1:
        raise refusal("The query must take averages alone, or slopes on one exposure")

    # The rows have one weight, so the first average decides which can be adjusted with it.
    averages: dict[str, Term] = {}
    for item, each in found:
        if each.denominator == first.denominator and spelling(each.node) not in averages:
            term = _average(each, item.alias, sql)
            is_taken = any(term.name == other.name for other in averages.values())
            averages[spelling(each.node)] = (
                _average(each._replace(argument=None), "", sql) if is_taken else term
            )
    names = [term.name for term in (*groups.values(), *averages.values())]
    if len(set(names)) < len(names):
        raise refusal("The query has the same name twice")
    places = {text: place for place, text in enumerate(averages)}

    def place_of(node: exp.Expr) -> int | None:
        is_own = (query := node.find_ancestor(exp.Select)) is None or query is select
        return places.get(spelling(node)) if is_own and average_of(node, sql) else None

    below = first.node.args.get("expression")
    return QueryParts(
        groups=list(groups.values()),
        averages=list(averages.values()),
        exposure=_term(first.exposure, sql) if first.exposure else None,
        denominator=Term(without_constants(sql(below), dialect), below, first.denominator, False)
        if first.denominator and below
        else None,
        unadjusted=[
            item.alias or without_constants(sql(item), dialect)
            for item in items
            if _aggregates(item, sql) and all(place_of(each) is None for each in item.walk())
        ],
        place_of=place_of,
    )


def _aggregates(node: exp.Expr, sql: Callable[[exp.Expr], str]) -> bool:
    own = node.walk(prune=lambda each: isinstance(each, exp.Query))
    return any(isinstance(each, exp.AggFunc | exp.Window) or average_of(each, sql) for each in own)


def _term(item: exp.Expr, sql: Callable[[exp.Expr], str]) -> Term:
    expression = item.unalias().unnest()
    name = item.alias or (expression.name if isinstance(expression, exp.Column) else "")
    return Term(name or sql(expression), expression, sql(expression), bool(name))


def _average(found: Average, alias: str, sql: Callable[[exp.Expr], str]) -> Term:
    scaled = scaling(found.node)
    # In such as 1 / avg(x), the figure is not the column's, and so does not get its name.
    alias, (factor, shift) = (alias, scaled) if scaled else ("", (1.0, 0.0))
    own = _term(found.argument or found.node, sql)
    # A shift changes no slope.
    shift *= not found.exposure
    value = found.value
    if (factor, shift) != (1, 0):
        value = f"CAST({value} AS DOUBLE) * {factor!r}" + f" + {shift!r}" * bool(shift)
    return Term(
        alias or own.name, own.expression, value, bool(alias) or own.is_named, factor, shift
    )


def _nothing_to_adjust(select: exp.Select, sql: Callable[[exp.Expr], str]) -> str:
    """With the nearest query that works, where an aggregate has a column to average."""
    nearest = select.copy()
    for item in nearest.expressions:
        for call in item.find_all(exp.AggFunc):
            if not isinstance(call, exp.Count) and (column := call.find(exp.Column)):
                was = sql(call)
                is_alone = len(list(item.find_all(exp.AggFunc))) == 1
                (call if is_alone else item.unalias()).replace(exp.Avg(this=column.copy()))
                return f"{was} cannot be adjusted. The nearest query that can is {sql(nearest)}"
    return "The query needs a grouping column and an average"


def _item(node: exp.Expr, items: list[exp.Expr]) -> exp.Expr:
    """A number stands for the selected column at that position."""
    if not (isinstance(node, exp.Literal) and node.is_int):
        return node
    if not 1 <= int(node.name) <= len(items):
        raise refusal(f"The query selects no column {node.name}")
    return items[int(node.name) - 1]
