"""What one comparison's subgroups show: whom it leaves out, and whether its sign changes."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from scipy.special import ndtri

from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.columns.kinds import MOST_INDICATED
from corrsql.engine import Run, Table
from corrsql.inference.corrections import ALPHA

_MOST_NAMED = 3


class Subgroups(NamedTuple):
    covariate: Variable
    # Rows of sql/bias/account/subgroups.sql.
    rows: list[Any]


def subgroups(
    run: Run, study: Study, weights: Table, covariates: Sequence[Variable], grp: int, arm: int
) -> list[Subgroups]:
    """Of each covariate that has ranges, or few enough values to name."""
    shown = [each for each in covariates if each.cuts or each.distinct <= MOST_INDICATED]
    if not shown:
        return []
    rows = run.rows(
        "bias/account/subgroups",
        weights=weights,
        covariates=shown,
        grp=grp,
        versus=arm,
        population=study.request.population,
        clustered=study.is_clustered,
    )
    by_number = groupby(rows, lambda row: row.covariate_number)
    return [Subgroups(shown[number - 1], list(some)) for number, some in by_number]


def least_counted(found: Sequence[Subgroups]) -> Subgroups | None:
    """The covariate that best tells the rows that count from the rest, with its lowest groups."""
    filled = [Subgroups(each.covariate, [row for row in each.rows if row.n]) for each in found]
    best = max(filled, key=lambda each: sum(r.counted**2 / r.n for r in each.rows), default=None)
    if not best or len(best.rows) < 2:
        return None
    usual = sum(row.counted for row in best.rows) / sum(row.n for row in best.rows)
    lowest = sorted(best.rows, key=lambda row: row.counted - usual * row.n)[:_MOST_NAMED]
    # Each has lost at least half as much again as the rows have on the whole, or half of itself.
    low = [row for row in lowest if 1 - row.counted / row.n >= min(0.5, 1.5 * (1 - usual))]
    lost_there, lost = (sum(row.n - row.counted for row in rows) for rows in (low, best.rows))
    return Subgroups(best.covariate, low) if low and lost_there >= lost / 5 else None


def opposed(found: Sequence[Subgroups]) -> Subgroups | None:
    """The two groups of one covariate whose differences most surely point opposite ways."""
    tested = [[row for row in each.rows if row.difference is not None] for each in found]
    bar, best = -ndtri(ALPHA / 2 / max(1, sum(map(len, tested)))), None
    for each, rows in zip(found, tested, strict=True):
        if (
            rows
            and (sureness := min(_z(high := max(rows, key=_z)), -_z(low := min(rows, key=_z))))
            > bar
        ):
            bar, best = sureness, Subgroups(each.covariate, [high, low])
    return best


def _z(row: Any) -> float:
    return float(row.difference / math.sqrt(max(row.variance, 1e-24)))
