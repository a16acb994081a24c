"""Screens every three columns by grouped sums, as sql/bias/scan/screen.sql describes."""

import math
from collections.abc import Sequence
from typing import Any

from corrsql.bias.scan.columns import Feature
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table
from corrsql.errors import LimitError

_SCREEN = "bias/scan/screen"
MOST_COLUMNS, _MOST_SUMS, _FEW_FEATURES = 200, 30_000, 100
# The screen takes a sample if its sums, times the rows, would be more than this.
_WORK, _LEAST_ROWS, MOST_ROWS = 400_000_000, 20_000, 200_000
# So many suspects are verified for each row that is wanted, and at most so many of two columns.
_VERIFIED_A_ROW, _VERIFIED_A_PAIR, _LEAST_VERIFIED = 3, 2, 30


def check_width(is_too_wide: bool, columns: int) -> None:
    if is_too_wide:
        raise LimitError(
            f"These {columns:,} columns make too many combinations to scan. Name an outcome or a "
            f"treatment, and keep to {MOST_COLUMNS} columns or fewer, with exclude or a SELECT."
        )


def sampled(run: Run, rows: Table, excess: float) -> Table:
    return (
        run.table(f"{_SCREEN}.sample", rows=rows, every=math.ceil(excess)) if excess > 1 else rows
    )


def screen(
    run: Run,
    sample: Table,
    size: int,
    features: Sequence[Feature],
    covariates: Sequence[Variable],
    top: int | None,
) -> tuple[Any, list[Any]]:
    """The rows of screen.counted and screen.suspects."""
    if not (features and covariates):
        return None, []
    # Where they are few, all the products are taken, so that any two copies are known as such.
    partners = {
        place: [
            later
            for later, other in enumerate(features[place - 1 :], place)
            if other is one
            or len(features) <= _FEW_FEATURES
            or (one.is_treatment and other.is_outcome)
            or (one.is_outcome and other.is_treatment)
        ]
        for place, one in enumerate(features, 1)
    }
    sums = sum(map(len, partners.values())) + len(features) * len(covariates)
    check_width(sums > _MOST_SUMS, len({*covariates, *(each.column for each in features)}))
    run.progress("Screening the combinations")
    sample = sampled(run, sample, min(size, MOST_ROWS) / max(_WORK / sums, _LEAST_ROWS))
    shape = {"features": features, "covariates": covariates}
    centred = run.table(f"{_SCREEN}.centred", rows=sample, **shape)
    triples = run.table(
        f"{_SCREEN}.triples",
        products=run.table(f"{_SCREEN}.products", centred=centred, partners=partners),
        sums=run.table(f"{_SCREEN}.sums", centred=centred, **shape),
        **shape,
    )
    most = max(_VERIFIED_A_ROW * top, _LEAST_VERIFIED) if top else triples.rows
    suspects = run.rows(
        f"{_SCREEN}.suspects", triples=triples, each_pair=_VERIFIED_A_PAIR, most=most
    )
    return run.row(f"{_SCREEN}.counted", triples=triples), suspects
