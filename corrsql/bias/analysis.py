"""Runs the whole analysis of one query: discover, detect, explain, resolve."""

from dataclasses import dataclass
from typing import Any

from corrsql.bias.adjustment import Adjustment, choose
from corrsql.bias.balance import Balance, check_balance
from corrsql.bias.rewriting import adjusted_select, rewritten_query
from corrsql.bias.study import Request, Study, open_study
from corrsql.engine import Output, Run, Summary, Table
from corrsql.errors import without_passwords
from corrsql.sources import FileOptions

# The tables' own columns. A grouping column with one of these names is given a suffix.
_HEADINGS = {
    "averages": "outcome naive total direct matched_share effective_n",
    "effects": "outcome kind difference low high p matched_share",
    "balance": "p balanced",
    "responsibility": "covariate responsibility",
    "explanations": "covariate treatment outcome value rank outcome_name",
}


@dataclass(frozen=True)
class Findings:
    study: Study
    adjustment: Adjustment
    balance: Balance
    # The public tables, by name.
    outputs: dict[str, Output]
    # Working tables that last as long as the run, for the prose.
    adjusted: Table
    intervals: Table
    triples: Table
    sql: str

    @property
    def biased(self) -> bool | None:
        if self.balance.rejected:
            return None if self.adjustment.basis == "assumed" else True
        return False if any(each is not None for each in self.balance.balanced) else None


def analyse(run: Run, request: Request, options: FileOptions) -> Findings:
    study = open_study(run, request, options)
    adjustment = choose(run, study)
    covariates = adjustment.covariates
    run.progress("Adjusting the averages")
    balance = check_balance(run, study, adjustment)
    adjusted = _total_averages(run, study, adjustment)
    weighted, intervals = _differences(run, study, adjustment)
    mixes = run.table(
        "bias/explanation.mixes",
        rows=study.numbered,
        stored=study.rows,
        covariates=covariates,
        outcomes=study.outcomes,
    )
    triples = run.table("bias/explanation.triples", mixes=mixes)

    def publish(step: str, **parameters: Any) -> Output:
        name = step.partition(".")[2]
        treatment, *context = _headings(study, name)
        table = run.table(
            f"bias/{step}",
            groups=study.groups,
            treatment=treatment,
            context=list(zip((each.key for each in study.context), context, strict=True)),
            outcomes=[each.name for each in study.outcomes],
            covariates=[each.name for each in covariates],
            **parameters,
        )
        run.keep(table)
        by = (*context, treatment) if name in ("averages", "effects") else tuple(context)
        return Output(
            "table",
            table,
            Summary(source=without_passwords(request.query)),
            by,
            None,
            run.statements,
        )

    split = [bool(each.cuts) for each in study.outcomes]
    outputs = {
        "balance": publish("report.balance", p=balance.p, balanced=balance.balanced),
        "averages": publish("report.averages", adjusted=adjusted, weighted=weighted),
        "effects": publish("report.effects", intervals=intervals),
        "responsibility": publish("explanation.responsibility", mixes=mixes),
        "explanations": publish("explanation.explanations", triples=triples, split=split),
    }
    sql = run.engine.native(rewritten_query(study, covariates))
    return Findings(study, adjustment, balance, outputs, adjusted, intervals, triples, sql)


def _total_averages(run: Run, study: Study, adjustment: Adjustment) -> Table:
    by_outcome = run.view(
        "bias/rewriting.by_outcome",
        rows=study.numbered,
        carried=["grp", "arm AS treatment"],
        outcomes=study.outcomes,
        covariates=adjustment.covariates,
    )
    select = adjusted_select(study, adjustment.covariates, by_outcome, ["grp"])
    return run.table("engine/rows", table=f"(\n{select}\n)")


def _differences(run: Run, study: Study, adjustment: Adjustment) -> tuple[Table, Table]:
    """The weighted cells of every comparison, and the differences with their intervals."""
    comparisons = []
    for number, outcome in enumerate(study.outcomes, 1):
        for kind, covariates, mediators in (
            ("naive", [], []),
            ("total", adjustment.covariates, []),
            ("direct", adjustment.covariates, adjustment.mediators[number - 1]),
        ):
            if mediators is not None:
                min_block = study.request.min_block if covariates or mediators else 1
                comparisons.append((number, outcome, kind, covariates, mediators, min_block))
    blocks = run.table(
        "bias/matching.blocks", rows=study.numbered, stored=study.rows, comparisons=comparisons
    )
    weighted = run.table("bias/matching.weighted", blocks=blocks, reference=study.reference)
    intervals = run.table(
        "bias/intervals",
        groups=study.groups,
        differences=run.table(
            "bias/matching.differences", weighted=weighted, reference=study.reference
        ),
        reference=study.reference,
        has_direct=[found is not None for found in adjustment.mediators],
    )
    return weighted, intervals


def _headings(study: Study, table: str) -> list[str]:
    """The names of the treatment and the context in one of the public tables."""
    taken = set(_HEADINGS[table].split())
    headings = []
    for each in (study.treatment, *study.context):
        heading = each.name
        while heading.casefold() in taken:
            heading += "_group"
        taken.add(heading.casefold())
        headings.append(heading)
    return headings
