"""Rewrites the user's query to give the adjusted figures."""

from collections.abc import Sequence
from contextlib import suppress

from corrsql.bias.estimation.methods import Estimate, Method
from corrsql.bias.query.parsing import Term
from corrsql.bias.query.study import Study
from corrsql.engine import Run, Table, render
from corrsql.errors import InputError


def rewritten_query(run: Run, study: Study, method: Method, totals: Sequence[Estimate]) -> str:
    parts, grouping = study.parts, [*study.context, *([] if study.is_trend else [study.treatment])]
    used = [*grouping, *filter(None, [study.exposure]), *study.outcomes, *method.covariates]
    columns = [f"{each.sql} AS {each.key}" for each in used]
    weight = study.weight.sql if study.weight else "1"
    columns.append(f"{weight}{f' / {study.scale:.17e}' * study.request.surveyed} AS weight")
    key_of = {each.name: each.key for each in grouping}
    number_of = {each.name: number for number, each in enumerate(study.outcomes, 1)}
    if method.name == "matching" and not study.is_trend:
        steps = _by_blocks(study, method)
    else:
        steps = _by_models(run, study, method, totals, [each.key for each in grouping])
    select = render(
        "bias/estimation/rewriting.rewritten",
        observed=study.scope.rows(columns, standalone=True),
        steps=steps,
        shown=[
            (_heading(study, t), key_of.get(t.name), number_of.get(t.name)) for t in parts.shown
        ],
        order=parts.order or [parts.shown.index(term) + 1 for term in parts.groups],
        least_share=study.request.least_share if method.covariates else 0,
    )
    return run.engine.native(select)


def _by_blocks(study: Study, method: Method) -> dict[str, str]:
    context, covariates = [each.key for each in study.context], method.covariates
    is_treated = study.request.population == "treated" and covariates
    reference = study.arms[study.reference]
    return {
        "corrsql_outcomes": render(
            "bias/estimation/rewriting.by_outcome",
            rows="corrsql_observed",
            carried=[*context, "treatment"],
            outcomes=study.outcomes,
            covariates=covariates,
        ),
        "corrsql_adjusted": render(
            "bias/estimation/adjusted",
            rows="corrsql_outcomes",
            context=[*context, "outcome_number"],
            covariates=[f"covariate_{number}" for number in range(1, len(covariates) + 1)],
            min_block=study.request.least_block if covariates else 1,
            is_bounded=bool(covariates) and study.request.is_bounded,
            surveyed=study.request.surveyed,
            population=is_treated
            and render("bias/estimation/rewriting.treated", reference=reference),
        ),
    }


def _by_models(
    run: Run, study: Study, method: Method, totals: Sequence[Estimate], keys: list[str]
) -> dict[str, str]:
    texts = run.rows(
        "bias/query/study.texts", groups=study.groups, keys=keys, is_trend=study.is_trend
    )
    rows = Table("corrsql_numbered")
    steps = {
        "corrsql_groups": render("bias/estimation/rewriting.groups", keys=keys, texts=texts),
        rows.sql: render(
            "bias/query/study.numbered",
            rows=render("bias/estimation/rewriting.counted", is_trend=study.is_trend),
            groups="corrsql_groups",
            keys=keys,
        ),
    }
    levels: list[str | None] = []
    for outcome, total in zip(study.outcomes, totals, strict=True):
        prefix = f"corrsql_{outcome.key}"
        if total.weighting is None:
            parts = run.view(
                "bias/estimation/trend.scores",
                rows=rows,
                outcome=outcome.key,
                covariates=method.covariates,
                carried=[],
                clustered=False,
            )
            sums = run.view(
                "inference/influence.sums", scores=parts, cluster=None, with_products=False
            )
            steps[f"{prefix}_levels"] = render("bias/estimation/trend.levels", sums=sums)
        elif total.weighting.model.fits:
            steps |= total.weighting.steps(rows, prefix)
        levels.append(name if (name := f"{prefix}_levels") in steps else None)
    return steps | {
        "corrsql_adjusted": render("bias/estimation/rewriting.named", keys=keys, levels=levels)
    }


def _heading(study: Study, term: Term) -> str:
    """What the database calls the column in the user's own query."""
    if term.aliased:
        return term.name
    if term in study.parts.groups:
        return next(iter(study.scope.types([term.sql])))
    if study.parts.exposure:
        call = f"regr_slope({term.sql}, {study.parts.exposure.sql})"
        # It takes no boolean.
        with suppress(InputError):
            return next(iter(study.scope.types([call])))
        return call
    # DuckDB has no avg() of a boolean.
    return next(iter(study.scope.types([f"max({term.sql})"]))).replace("max", "avg", 1)
