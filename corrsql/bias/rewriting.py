"""Rewrites the user's query to give the adjusted averages."""

from collections.abc import Sequence

from corrsql.bias.query import Term
from corrsql.bias.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import render


def adjusted_select(
    study: Study, covariates: Sequence[Variable], rows: object, context: Sequence[str]
) -> str:
    """The total effect, over the rows that bias/rewriting.by_outcome gives."""
    return render(
        "bias/adjusted",
        rows=rows,
        context=[*context, "outcome_number"],
        covariates=[f"covariate_{number}" for number in range(1, len(covariates) + 1)],
        min_block=study.request.min_block if covariates else 1,
    )


def rewritten_query(study: Study, covariates: Sequence[Variable]) -> str:
    shape, context = study.shape, [each.key for each in study.context]
    grouping = [study.treatment, *study.context]
    columns = [f"{each.sql} AS {each.key}" for each in (*grouping, *study.outcomes, *covariates)]
    columns.append(f"{study.weight.sql if study.weight else 1} AS weight")
    key_of = {each.name: each.key for each in grouping}
    number_of = {each.name: number for number, each in enumerate(study.outcomes, 1)}
    return render(
        "bias/rewriting.rewritten",
        observed=study.scope.rows(columns, standalone=True),
        by_outcome=render(
            "bias/rewriting.by_outcome",
            rows="corrsql_observed",
            carried=[*context, "treatment"],
            outcomes=study.outcomes,
            covariates=covariates,
        ),
        adjusted=adjusted_select(study, covariates, "corrsql_outcomes", context),
        shown=[
            (_heading(study, t), key_of.get(t.name), number_of.get(t.name)) for t in shape.shown
        ],
        order=shape.order or [shape.shown.index(term) + 1 for term in shape.groups],
    )


def _heading(study: Study, term: Term) -> str:
    """What DuckDB calls the column in the user's own query."""
    if term.aliased:
        return term.name
    if term in study.shape.groups:
        return next(iter(study.scope.types([term.sql])))
    # DuckDB has no avg() of a boolean.
    return next(iter(study.scope.types([f"max({term.sql})"]))).replace("max", "avg", 1)
