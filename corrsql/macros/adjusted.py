"""corrsql_adjusted: the averages of an outcome, adjusted for covariates that the user names."""

from typing import Any

from corrsql.bias.query.request import MIN_BLOCK, ONE_WEIGHT
from corrsql.engine import Table
from corrsql.engine.recorder import Recorder
from corrsql.engine.symbols import both, is_given, otherwise, pick, unless


def adjusted(steps: Recorder, source: Table, given: Any) -> Table:
    steps.refuse(
        unless(both(given.treatment, given.outcome, is_given(given.covariates))),
        "Name the columns, as treatment := 'carrier', outcome := 'delayed', covariates := "
        "['origin']. To discover the covariates, use `corrsql bias`.",
    )
    steps.refuse(both(given.weight, given.sampling_weight), ONE_WEIGHT)
    surveyed = given.sampling_weight
    rows = steps.table("macros/adjusted.rows", source=source, given=given)
    faults = steps.view(
        "bias/query/faults", rows=rows, outcomes=[{"key": "outcome"}], surveyed=surveyed
    )
    averages = steps.view(
        "bias/estimation/adjusted",
        rows=steps.require(rows, "macros/adjusted.fault", faults=faults),
        context=["group_1"],
        covariates=["covariate_1"],
        min_block=pick(given.covariates, otherwise(given.min_block, MIN_BLOCK), 1),
        is_bounded=both(given.covariates, unless(given.min_block)),
        surveyed=surveyed,
    )
    return steps.view("macros/adjusted.result", averages=averages, by=given.by)
