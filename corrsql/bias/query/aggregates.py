"""Finds the aggregates that are averages over rows, however a dashboard spelled them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sqlglot import exp

# These change how a figure is shown, or what it is where there is none. They do not change it.
_COSMETIC = {"round", "round_even", "nullif", "coalesce", "ifnull", "nvl"}
# The denominator of a row that has none, so that its numerator still counts.
_NEXT_TO_NOTHING = "1e-9"

Speller = Callable[[exp.Expr], str]


class Average(NamedTuple):
    """The mean of `value` over the rows, each weighted by any `denominator`."""

    node: exp.Expr
    value: str
    denominator: str | None = None
    # For a slope, what the value is regressed on.
    exposure: exp.Expr | None = None
    # What is averaged, if that is all that the node does.
    argument: exp.Expr | None = None


def averages_in(node: exp.Expr, sql: Speller) -> Iterator[Average]:
    if found := average_of(node, sql):
        yield found
    elif not isinstance(node, exp.Query | exp.Filter):
        for child in node.iter_expressions():
            yield from averages_in(child, sql)


def average_of(node: exp.Expr, sql: Speller) -> Average | None:
    if isinstance(node.parent, exp.Window) and node.arg_key == "this":
        return None
    if isinstance(node, exp.Filter):
        inner = average_of(node.this, sql)
        value = inner and f"CASE WHEN {sql(node.expression.this)} THEN {inner.value} END"
        return inner._replace(node=node, value=value, argument=None) if inner and value else None
    if isinstance(node, exp.Div):
        return _ratio(node, sql)
    if not (isinstance(node, exp.Avg | exp.RegrSlope) or _function(node) == "mean"):
        return None
    argument = next(iter(node.expressions), node.this)
    if not isinstance(argument, exp.Expr) or isinstance(
        argument, exp.Distinct | exp.Order | exp.Star
    ):
        return None
    exposure = node.expression if isinstance(node, exp.RegrSlope) else None
    return Average(node, sql(argument.unnest()), None, exposure, argument.unnest())


def scaling(node: exp.Expr) -> tuple[float, float] | None:
    """The factor and the shift that make a figure its column's, unless more is done to it."""
    factor, shift = 1.0, 0.0
    while not isinstance(parent := node.parent, exp.Alias | exp.Select | None):
        is_left = node.arg_key == "this"
        other = _constant(parent.args.get("expression" if is_left else "this"))
        if isinstance(parent, exp.Neg) or (isinstance(parent, exp.Mul) and other):
            factor, shift = factor * (other or -1), shift * (other or -1)
        elif isinstance(parent, exp.Div) and is_left and other:
            factor, shift = factor / other, shift / other
        elif isinstance(parent, exp.Add | exp.Sub) and other is not None:
            sign = 1 if isinstance(parent, exp.Add) else -1
            factor, shift = (
                (factor, shift + sign * other) if is_left else (sign * factor, other + sign * shift)
            )
        elif node.arg_key == "true" and parent.parent and _wrapped(parent.parent) is node:
            parent = parent.parent  # A branch of a CASE.
        elif _wrapped(parent) is not node:
            return None
        node = parent
    return factor, shift


def _ratio(node: exp.Div, sql: Speller) -> Average | None:
    above, below = _summed(node.this, sql), _summed(node.expression, sql)
    if above is None or below is None:
        return None
    if not any(node.expression.find_all(exp.Column)):  # It counts every row.
        return Average(node, f"({above}) / ({below})")
    weight = f"CASE WHEN {below} = 0 AND {above} <> 0 THEN {_NEXT_TO_NOTHING} ELSE {below} END"
    return Average(node, f"({above}) / NULLIF({weight}, 0)", weight)


def _summed(node: exp.Expr, sql: Speller) -> str | None:
    """Each row's part, if the node is a sum over the rows."""
    if (inner := _wrapped(node)) and _loses_nothing(node, inner):
        return _summed(inner, sql)
    if isinstance(node, exp.Filter):
        part = _summed(node.this, sql)
        return part and f"CASE WHEN {sql(node.expression.this)} THEN {part} ELSE 0 END"
    if isinstance(node, exp.Sum | exp.CountIf | exp.Count):
        if isinstance(node.this, exp.Distinct | exp.Order):
            return None
        if not isinstance(node, exp.Count):
            return f"COALESCE(CAST({sql(node.this)} AS DOUBLE), 0)"
        is_every_row = node.this is None or isinstance(node.this, exp.Star)
        return f"CAST({'1' if is_every_row else f'({sql(node.this)}) IS NOT NULL'} AS DOUBLE)"
    if not isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return None
    left, right = _summed(node.this, sql), _summed(node.expression, sql)
    if isinstance(node, exp.Add | exp.Sub):
        return left and right and f"({left} {'+' if isinstance(node, exp.Add) else '-'} {right})"
    if left and (number := _constant(node.expression)):
        return f"({left} {'*' if isinstance(node, exp.Mul) else '/'} {number!r})"
    number = _constant(node.this)
    return f"({number!r} * {right})" if right and number and isinstance(node, exp.Mul) else None


def _wrapped(node: exp.Expr) -> exp.Expr | None:
    """What the node only rounds, casts, or guards against a division by zero."""
    inner: exp.Expr | None = None
    if isinstance(node, exp.Paren | exp.Cast):
        inner = node.this
    elif _function(node) in _COSMETIC:
        inner = next(iter(node.expressions), None) if isinstance(node, exp.Anonymous) else node.this
    elif isinstance(node, exp.Case):
        real = [each for each in _branches(node) if each.find(exp.AggFunc)]
        inner = real[0] if len(real) == 1 else None
    return inner


def _loses_nothing(node: exp.Expr, inner: exp.Expr) -> bool:
    """Whether the wrapper at most turns a 0 into NULL, or a NULL into 0."""
    if isinstance(node, exp.Cast):
        return node.to.is_type(*exp.DataType.REAL_TYPES) or isinstance(inner, exp.Count)
    others = [each for each in node.iter_expressions() if each is not inner]
    if isinstance(node, exp.Case):
        others = [each for each in _branches(node) if each is not inner]
    is_guard = all(isinstance(each, exp.Null) or _constant(each) == 0 for each in others)
    return is_guard and not _function(node).startswith("round")


def _branches(node: exp.Case) -> list[exp.Expr]:
    return [
        *(each.args["true"] for each in node.args["ifs"]),
        node.args.get("default") or exp.Null(),
    ]


def _constant(node: object) -> float | None:
    if isinstance(node, exp.Literal):
        return float(node.name) if node.is_number else None
    if (
        not isinstance(node, exp.Paren | exp.Cast | exp.Neg)
        or (inner := _constant(node.this)) is None
    ):
        return None
    if isinstance(node, exp.Cast) and not (
        inner.is_integer() or node.to.is_type(*exp.DataType.REAL_TYPES)
    ):
        return None
    return -inner if isinstance(node, exp.Neg) else inner


def _function(node: exp.Expr) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else node.key
