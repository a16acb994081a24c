"""Finds the columns that follow from the items, as sql/strata/consequences.sql describes."""

from typing import Any

from corrsql.columns.names import names_a_setting
from corrsql.engine import Run, Table
from corrsql.strata.cause import Cause
from corrsql.transactions.frequencies import Transactions

# As shares of a column's variance: enough to suspect that it follows from the items; the least that
# must come from which items they are; and enough to say that it only restates them.
_MUCH, _SOME, _NEARLY_ALL = 0.35, 0.05, 0.95
_AMPLE_ROOM = 1.1


def consequences(
    run: Run, transactions: Transactions, sample: Table, causes: list[Cause]
) -> list[Cause]:
    """Those that follow from the items. A time, a place or a person never does."""
    suspects = [
        cause
        for cause in causes
        if not (cause.period or cause.is_customer or names_a_setting(cause.name))
    ]
    if not suspects:
        return []
    step = "strata/consequences"
    held = run.table(
        f"{step}.held", lines=transactions.lines, sample=sample, shape=transactions.shape
    )
    targets = run.table(f"{step}.targets", sample=sample, causes=suspects)
    slopes = run.table(f"{step}.slopes", targets=targets, held=held)
    shares = run.rows(f"{step}.explained", targets=targets, held=held, slopes=slopes)
    run.drop(held, targets, slopes)
    following = [suspects[each.cause] for each in sorted(shares) if _follows(each)]
    # A flag may be too rough a function of the items to show it, yet a threshold on their total.
    totals = [cause for cause in following if cause.in_ranges]
    cut = (
        run.rows(f"{step}.thresholds", sample=sample, totals=totals, causes=suspects)
        if totals
        else []
    )
    return [cause for place, cause in enumerate(suspects) if cause in following or (place,) in cut]


def _follows(shares: Any) -> bool:
    explained = 1 - (1 - shares.by_size) * (1 - shares.by_score)
    # Given a cause, items are as free as independent ones, and `room` is 1. Given an effect, it
    # falls to 1 - by_score, so the line is drawn halfway. A threshold on the total lowers it too
    # little to see, so a column that grows with the size passes only with room to spare.
    room = _AMPLE_ROOM if shares.by_size >= 2 * _SOME else 1 - shares.by_score / 2
    crowds = shares.by_score >= _SOME and shares.room < room
    return bool(max(shares.by_size, shares.alone) >= _NEARLY_ALL or (explained >= _MUCH and crowds))
