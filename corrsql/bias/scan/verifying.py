"""Takes each suspect's figure on all the rows, as queried and within its covariate's strata."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corrsql.bias.estimation.blocks import Matching, Slope, matched_differences, slopes
from corrsql.bias.query.request import MIN_BLOCK
from corrsql.bias.scan.columns import Feature
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

_STEP, _MATCHING = "bias/scan/verify", "bias/estimation/matching"


class Suspect(NamedTuple):
    treatment: Feature
    outcome: Feature
    covariate: Variable

    @property
    def is_trend(self) -> bool:
        return self.treatment.value is None


def intervals_of(
    run: Run, rows: Table, spreads: Table, suspects: Sequence[Suspect], *, clustered: bool
) -> Table:
    """Those of inference/influence.sql, with a suspect's place from 1 as its `grp`."""
    trends: list[tuple[Table, Variable]] = []
    comparisons: list[tuple[Table, Variable]] = []
    for place, each in enumerate(suspects, 1):
        own = run.view(f"{_STEP}.rows", rows=rows, place=place, cluster=clustered, **each._asdict())
        (trends if each.is_trend else comparisons).append((own, each.covariate))
    estimates = [*_slopes(run, trends, clustered), *_differences(run, comparisons, clustered)]
    return run.table(
        "inference/influence.intervals",
        compared=run.view(
            f"{_STEP}.compared",
            spreads=spreads,
            suspects=[int(not each.is_trend) for each in suspects],
        ),
        differences=run.table(
            "inference/influence.labelled", estimates=[(1, *each) for each in estimates]
        ),
        has_direct=[False],
        has_ratio=[False],
        least_share=0.0,
    )


def _slopes(
    run: Run, suspects: list[tuple[Table, Variable]], clustered: bool
) -> Iterator[tuple[str, Table]]:
    for kind in ("naive", "total") if suspects else ():
        sums = [
            Slope(rows, "outcome", [covariate] * (kind == "total"), clustered).sums(run)
            for rows, covariate in suspects
        ]
        yield kind, slopes(run, run.union(*sums))


def _differences(
    run: Run, suspects: list[tuple[Table, Variable]], clustered: bool
) -> Iterator[tuple[str, Table]]:
    alike = {"outcome": "outcome", "mediators": [], "clustered": clustered, "surveyed": False}
    each_own = [
        run.table(f"{_MATCHING}.pieces", rows=rows, covariates=[covariate], **alike)
        for rows, covariate in suspects
    ]
    for kind in ("naive", "total") if suspects else ():
        adjusts = kind == "total"
        pieces = run.table(f"{_STEP}.renumbered", pieces=run.union(*each_own), pooled=not adjusts)
        matching = Matching(min_block=MIN_BLOCK, is_bounded=True) if adjusts else Matching()
        yield kind, matched_differences(run, pieces, 0, matching, clustered=clustered)[1]
