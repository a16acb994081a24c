"""Rewrites the user's query to give the adjusted figures."""

from collections.abc import Sequence

from corrsql.bias.estimation.methods import Estimate, Method
from corrsql.bias.estimation.presenting import presented
from corrsql.bias.query.study import Study, shown_rows
from corrsql.engine import Run, Table, render


def rewritten_query(run: Run, study: Study, method: Method, totals: Sequence[Estimate]) -> str:
    grouping = study.grouping
    used = [*grouping, *filter(None, [study.exposure]), *study.outcomes, *method.covariates]
    columns = [f"{each.sql} AS {each.key}" for each in used]
    weight = study.weight.sql if study.weight else "1"
    columns.append(f"({weight}){f' / {study.scale:.17e}' * study.request.surveyed} AS weight")
    if method.name == "matching" and not study.is_trend:
        steps = _by_blocks(study, method)
    else:
        steps = _by_models(run, study, method, totals, [each.key for each in grouping])
    select = render(
        "bias/estimation/rewriting.rewritten",
        observed=shown_rows(run, study.scope, columns, grouping, standalone=True),
        steps=steps,
        keys=[each.key for each in grouping],
        outcomes=study.outcomes,
        least_share=study.request.least_share if method.covariates else 0,
    )
    return presented(study, run.engine.native(select), run.engine.dialect)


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
