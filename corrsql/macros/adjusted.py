"""corrsql_adjusted: the averages of an outcome, adjusted for covariates that the user names."""

from corrsql.engine import Table
from corrsql.macros.census import read_source
from corrsql.macros.parameters import Arguments
from corrsql.macros.query import Query
from corrsql.macros.text import When, both, unless


def adjusted(query: Query, given: Arguments) -> Table:
    query.refuse(
        unless(both(given.treatment.present, given.outcome.present, given.covariates.present)),
        "Name the columns, as treatment := 'carrier', outcome := 'delayed', covariates := "
        "['origin']. To discover the covariates, use `corrsql bias`.",
    )
    adjusts, grouped = f"({given.covariates.length} > 0)", When(given.by.present)
    rows = query.table(
        "macros/adjusted/rows",
        source=read_source(query, given),
        given=given,
        adjusts=When(adjusts),
        weighted=When(given.weight.present),
        grouped=grouped,
    )
    faults = query.view("bias/faults", rows=rows, outcomes=[{"key": "outcome"}])
    averages = query.view(
        "bias/adjusted",
        rows=query.checked(rows, "macros/faults/observations", faults=faults),
        context=When(given.by.present, ["group_1"], []),
        covariates=When(adjusts, ["covariate_1"], []),
        min_block=When(adjusts, given.min_block.whole, 1),
    )
    return query.view("macros/adjusted/result", averages=averages, grouped=grouped)
