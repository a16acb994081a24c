"""Makes the public tables of an adjusted query, and the SQL that gives its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corrsql.bias.account.columns import OWN_COLUMNS
from corrsql.bias.analysis import Adjusted
from corrsql.bias.estimation.rewriting import rewritten_query
from corrsql.bias.query.parsing import without_constants
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Output, Record, Run, Table
from corrsql.passwords import without_passwords


@dataclass(frozen=True)
class Analysis(Adjusted):
    # The public tables, by name, and four working tables for the prose.
    outputs: dict[str, Output]
    weights: Table | None
    standardised: Table | None
    triples: Table
    parts: Table
    sql: str


def explain(run: Run, found: Adjusted) -> Analysis:
    study, covariates = found.study, found.method.covariates
    weights = standardised = None
    if covariates:
        weights = run.stored(found.totals[0].weights(covariates))
        standardised = run.table(
            "bias/estimation/balance.standardised", weights=weights, covariates=covariates
        )
    rows = study.numbered
    if found.method.name == "weighting":
        rows = run.view("bias/query/study.scaled_up", sample=study.sample)
    mixes = run.table(
        "bias/account/explanation.mixes", rows=rows, covariates=covariates, outcomes=study.outcomes
    )
    triples = run.table("bias/account/explanation.triples", mixes=mixes)
    record, outputs = _record(study, covariates, run.engine.dialect), {}

    def add(step: str, **parameters: Any) -> None:
        name = step.partition(".")[2]
        treatment, *by = _headings(study, name)
        context = [(each.key, heading) for each, heading in zip(study.context, by, strict=True)]
        if name in (
            "averages",
            "effects",
            "breakdown",
        ):  # These have a row for each value of the treatment.
            parameters["treatment"] = None if study.is_trend else treatment
            by += filter(None, [parameters["treatment"]])
        table = run.table(step, groups=study.groups, context=context, **parameters)
        outputs[name] = Output("table", table, record, tuple(by), None, run.statements)

    outcomes, names = [each.name for each in study.outcomes], [each.name for each in covariates]
    least_share, split = study.request.least_share, [bool(each.cuts) for each in study.outcomes]
    add("bias/estimation/balance.balance", p=found.balance.p, balanced=found.balance.balanced)
    add("bias/estimation/balance.covariate_balance", covariates=names, standardised=standardised)
    add(
        "bias/account/report.averages",
        outcomes=outcomes,
        levels=found.levels,
        least_share=least_share,
    )
    add("bias/account/report.effects", outcomes=outcomes, intervals=found.intervals)
    add("bias/account/explanation.responsibility", covariates=names, mixes=mixes)
    add(
        "bias/account/explanation.explanations",
        covariates=names,
        outcomes=outcomes,
        triples=triples,
        split=split,
    )
    parts = run.table(
        "bias/account/breakdown.parts",
        rows=study.numbered,
        covariates=[] if study.is_trend else found.adjustment.covariates,
        outcomes=study.outcomes,
        reference=study.reference,
    )
    add("bias/account/breakdown.breakdown", outcomes=outcomes, covariates=names, parts=parts)
    run.keep(*(each.table for each in outputs.values()))
    sql = rewritten_query(run, study, found.method, found.totals)
    return Analysis(
        **vars(found),
        outputs=outputs,
        weights=weights,
        standardised=standardised,
        triples=triples,
        parts=parts,
        sql=sql,
    )


def _record(study: Study, covariates: Sequence[Variable], dialect: str) -> Record:
    query = without_passwords(study.request.query)
    names = {each.name: each.name for each in study.scope.columns} | {query: "a query"}
    for term in filter(None, [*study.parts.groups, *study.parts.averages, study.parts.exposure]):
        public = term.name if term.is_named else without_constants(term.name, dialect)
        # Two expressions may differ only in their constants.
        while term.name not in names and public.casefold() in map(str.casefold, names.values()):
            public += "′"
        names.setdefault(term.name, public)
    named = [each.name for each in study.covariates or ()]
    values = named + [each.name for each in covariates if each.is_impersonal]
    return Record(query, public_names=names, public_values=values, statements_quote_data=True)


def _headings(study: Study, table: str) -> list[str]:
    """The names of the treatment and the context in one of the public tables."""
    taken = set(OWN_COLUMNS[table].split())
    headings = []
    for each in (study.treatment, *study.context):
        heading = each.name
        while heading.casefold() in taken:
            heading += "_group"
        taken.add(heading.casefold())
        headings.append(heading)
    return headings
