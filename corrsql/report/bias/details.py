"""Fetches the few rows that the account and the charts are made from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from corrsql.bias.account.subgroups import Subgroups, least_counted, opposed, subgroups
from corrsql.bias.account.tables import Analysis
from corrsql.bias.estimation.methods import LEAST_MATCHED_SHARE
from corrsql.bias.variables import Variable
from corrsql.columns.kinds import MOST_INDICATED
from corrsql.engine import Run
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.parameters import MIN_EFFECT
from corrsql.report.bias.phrases import label, rows_for_prose
from corrsql.report.blocks import Grid
from corrsql.report.preview import grid_of, read_rows

if TYPE_CHECKING:
    import pandas

MOST_ROWS = 20
# The usual limit of a standardised mean difference that does not matter.
NEGLIGIBLE = 0.1
_GRID_STEPS = 70
_MOST_PARTS = 4


@dataclass(frozen=True)
class Details:
    # Rows of report.comparisons, and the one of them to explain.
    comparisons: list[Any]
    lead: Any
    # The covariates in which the groups differ, most first, and those in which they still do.
    differing: list[Variable]
    unbalanced: list[Variable]
    # Each covariate's share of the imbalance in the lead's context, largest first.
    shares: dict[str, float | None]
    # The main covariate, if its groups are few enough to show, and the lead within each.
    main: Variable | None
    within: list[Any]
    # The largest parts of the lead's difference, by the main covariate.
    parts: list[Any]
    # For a trend: report.scatter, and the one row of report.slopes for all the groups together.
    scatter: "pandas.DataFrame | None"
    overall: Any
    # The first rows of two tables.
    averages: Grid
    balance: Grid
    # The number of rows behind each of those averages.
    sizes: list[int]
    # Rows of explanation.examples; and report.thinnest's.
    examples: list[Any]
    thinnest: Any
    # Of the lead: the groups that count least, and two in which its sign differs.
    least_counted: Subgroups | None
    opposed: Subgroups | None

    def label(self, row: Any) -> str:
        """The name of one of the main covariate's groups."""
        return label(self.main, row)


def fetch_details(run: Run, analysis: Analysis) -> Details:
    study, covariates = analysis.study, analysis.adjustment.covariates
    comparisons = rows_for_prose(
        run,
        study,
        "bias/account/report.comparisons",
        intervals=analysis.intervals,
        confounded=CONFOUNDED,
        least_share=LEAST_MATCHED_SHARE,
        most=MOST_ROWS,
        are_shares=[each.is_share and not study.is_trend for each in study.outcomes],
        min_effect=MIN_EFFECT,
    )
    lead = min(
        comparisons,
        key=lambda row: (
            row.total is None,
            row.verdict not in CONFOUNDED,
            row.grp != analysis.balance.worst,
        ),
    )
    sizes = (
        run.rows("bias/estimation/balance.largest", standardised=analysis.standardised)
        if covariates
        else []
    )
    by_size = {covariates[row.covariate_number - 1]: row for row in sizes}
    count = len(covariates)
    shares = (
        read_rows(run, analysis.outputs["responsibility"], count, start=lead.grp * count)
        if count
        else []
    )
    main = _main_covariate(run, analysis, lead) if covariates else None

    rows, outcome, grp = study.numbered, study.outcomes[lead.outcome_number - 1].key, lead.grp

    def slopes(covariate: Variable | None) -> list[Any]:
        return run.rows(
            "bias/account/report.slopes", rows=rows, covariate=covariate, outcome=outcome, grp=grp
        )

    def within(covariate: Variable) -> list[Any]:
        return run.rows(
            "bias/account/report.within",
            rows=rows,
            covariate=covariate,
            outcome=outcome,
            grp=grp,
            arm=lead.arm,
            reference=study.reference,
            surveyed=study.request.surveyed,
        )

    groups = []
    if analysis.weights and lead.total is not None and not study.is_trend:
        groups = subgroups(run, study, analysis.weights, covariates, grp, lead.arm)
    return Details(
        least_counted=least_counted(groups),
        # What confounding is left within ranges could pass for a change of sign.
        opposed=opposed(groups) if lead.outcome_number == 1 and not analysis.binned else None,
        comparisons=comparisons,
        lead=lead,
        differing=[each for each, row in by_size.items() if (row.was or 0) >= NEGLIGIBLE]
        or list(by_size)[:1],
        unbalanced=[each for each, row in by_size.items() if (row.remains or 0) > NEGLIGIBLE],
        shares={row["covariate"]: row["responsibility"] for row in shares},
        main=main,
        parts=run.rows(
            "bias/account/breakdown.largest",
            parts=analysis.parts,
            grp=grp,
            arm=lead.arm,
            outcome_number=lead.outcome_number,
            covariate_number=covariates.index(main) + 1,
            most=_MOST_PARTS,
        )
        if main
        else [],
        within=(slopes if study.is_trend else within)(main) if main else [],
        scatter=run.df(
            "bias/account/report.scatter",
            rows=rows,
            covariate=main,
            outcome=outcome,
            grp=grp,
            steps=_GRID_STEPS,
        )
        if study.is_trend
        else None,
        overall=next(iter(slopes(None)), None) if study.is_trend else None,
        averages=grid_of(run, analysis.outputs["averages"], MOST_ROWS),
        balance=grid_of(run, analysis.outputs["covariate_balance"], MOST_ROWS),
        sizes=[
            round(row.n)
            for row in run.rows(
                "bias/account/report.sizes",
                groups=study.groups,
                outcomes=study.outcomes,
                most=MOST_ROWS,
            )
        ],
        examples=rows_for_prose(
            run, study, "bias/account/explanation.examples", triples=analysis.triples, grp=lead.grp
        )
        if analysis.balance.rejected and count > 1 and not study.is_trend
        else [],
        thinnest=rows_for_prose(run, study, "bias/account/report.thinnest", levels=analysis.levels)[
            0
        ]
        if covariates and comparisons[0].estimated and not study.is_trend
        else None,
    )


def _main_covariate(run: Run, analysis: Analysis, lead: Any) -> Variable | None:
    found = run.row(
        "bias/account/explanation.main",
        triples=analysis.triples,
        grp=lead.grp,
        outcome_number=lead.outcome_number,
        arm=lead.arm,
        reference=analysis.study.reference,
        direction=1 if (lead.naive or 0) >= (lead.total or 0) else -1,
    )
    # As it was profiled, so a number that was matched exactly is still shown in ranges.
    main = analysis.adjustment.covariates[found.covariate_number - 1 if found else 0]
    return main if main.cuts or main.distinct <= MOST_INDICATED else None
