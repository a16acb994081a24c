"""Stores the rows to be studied, having checked their weights and outcomes."""

from collections.abc import Sequence

from corrsql.bias.variables import Column
from corrsql.engine import Run, Table
from corrsql.errors import InputError


def observe(
    run: Run,
    rows: Table,
    columns: Sequence[Column],
    weight: Column | None,
    outcomes: Sequence[Column] = (),
    exposure: Sequence[Column] = (),
    *,
    keyed: bool = True,
    stored: bool = True,
    surveyed: bool = False,
) -> Table:
    """The columns of `rows`, by their keys, and `weight`. If `keyed`, `rows` has those names."""
    if weight and not weight.is_number:
        raise InputError(
            f"sampling_weight must name a column of numbers, but {weight.name!r} is {weight.type}."
            if surveyed
            else f"weight must name a column of counts, but {weight.name!r} is {weight.type}."
        )
    step = run.table if stored else run.view
    with run.engine.blame("Cannot read the rows"):
        observed = step(
            "bias/query/study.observed",
            rows=rows,
            columns=columns,
            keyed=keyed,
            weight=weight and ("weight" if keyed else weight.sql),
            outcomes=outcomes,
        )
        if not weight and not outcomes:
            return observed
        faults = run.row(
            "bias/query/faults", rows=observed, outcomes=[*outcomes, *exposure], surveyed=surveyed
        )
    if weight and faults.bad_weights:
        raise InputError(
            f"A sampling_weight, or a ratio's denominator, must be 0 or more, but {weight.name!r} "
            f"is missing or negative in {faults.bad_weights:,} rows. Filter them out."
            if surveyed
            else f"weight must hold whole numbers from 0 up, but {weight.name!r} is missing, "
            f"negative or fractional in {faults.bad_weights:,} rows. Mend them, or filter them "
            "out. A survey's weights go in bias's sampling_weight."
        )
    for outcome, count in zip([*outcomes, *exposure], faults.not_finite, strict=True):
        if count:
            raise InputError(
                f"{outcome.name!r} is NaN or infinite in {count:,} rows, so it has no "
                "average. Filter them out with isfinite() in WHERE."
            )
    return observed
