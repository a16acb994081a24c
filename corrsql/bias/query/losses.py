"""Counts the rows that the query has and its averages lack."""

from typing import Any, NamedTuple

from corrsql.bias.query.parts import QueryParts
from corrsql.bias.query.request import Request
from corrsql.bias.query.roles import Roles
from corrsql.engine import Run, Table

_STEP = "bias/query/losses"
# Groups that lose shares of their rows within this much of each other lose them alike.
_NEGLIGIBLE = 0.01
_MOST_LISTED = 10_000


class Losses(NamedTuple):
    """Rows of sql/bias/query/losses.sql, the value that has lost most first."""

    totals: list[Any]
    # Of one outcome that some treatment value lacks more often than another.
    unequal: list[Any]


def count_losses(
    run: Run, source: Table, roles: Roles, parts: QueryParts, request: Request
) -> Losses:
    weighting = "ratio" if parts.denominator else "counts" if request.weight else "survey"
    counts = run.table(
        f"{_STEP}.counts",
        rows=source,
        outcomes=roles.outcomes,
        context=roles.context,
        weighting=weighting if roles.weight else None,
        is_trend=bool(parts.exposure),
    )
    totals = run.rows(
        f"{_STEP}.totals", counts=counts, is_trend=bool(parts.exposure), most=_MOST_LISTED
    )
    if not any(row.lost for row in totals):
        return Losses(totals, [])
    return Losses(
        totals,
        run.rows(f"{_STEP}.unequal", counts=counts, negligible=_NEGLIGIBLE, alpha=request.alpha),
    )
