"""Estimates within blocks of like rows, from their scores to the sandwich variance."""

from collections.abc import Sequence
from typing import NamedTuple

from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

_MATCHING = "bias/estimation/matching"


class Matching(NamedTuple):
    """Whom a matched difference speaks for. The defaults give the query's own difference."""

    population: str = "overlap"
    min_block: int = 1
    is_bounded: bool = False
    is_direct: bool = False


def matched_differences(
    run: Run, pieces: Table, reference: int, matching: Matching, *, clustered: bool
) -> tuple[Table, Table]:
    """The blocks' weights, and the differences as influence.sandwich gives them."""
    weighted = run.table(
        f"{_MATCHING}.weighted", pieces=pieces, reference=reference, **matching._asdict()
    )
    scores = run.view(
        f"{_MATCHING}.scores",
        pieces=pieces,
        weighted=weighted,
        reference=reference,
        population=matching.population,
        clustered=clustered,
    )
    sums = run.view("inference/influence.sums", scores=scores, cluster=clustered and "cluster")
    return weighted, run.view("inference/influence.sandwich", sums=sums)


class Slope(NamedTuple):
    """An outcome's slope on the exposure, within the blocks of the covariates."""

    rows: Table
    outcome: str
    covariates: Sequence[Variable]
    clustered: bool

    def scores(self, run: Run, *carried: str) -> Table:
        return run.view("bias/estimation/trend.scores", carried=carried, **self._asdict())

    def sums(self, run: Run) -> Table:
        cluster = ["cluster"] * self.clustered
        scores = self.scores(run, *cluster)
        return run.table("inference/influence.sums", scores=scores, cluster="".join(cluster))


def slopes(run: Run, sums: Table) -> Table:
    return run.view("inference/influence.sandwich", sums=sums, bessel=True)
