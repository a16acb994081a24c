"""Detects bias: tests, in each context, whether the treatment is independent of the covariates."""

from dataclasses import dataclass

from corrsql.bias.adjustment import Adjustment
from corrsql.bias.independence import Evidence, conclude, weigh
from corrsql.bias.study import Study
from corrsql.engine import Run, Table
from corrsql.errors import LimitError


@dataclass(frozen=True)
class Balance:
    # One of each for every context. `balanced` is None where the test had no power.
    p: list[float | None]
    balanced: list[bool | None]
    # Whether the least p is too small to be the chance result of testing so many contexts.
    rejected: bool
    # The context with the clearest imbalance.
    worst: int


def check_balance(run: Run, study: Study, adjustment: Adjustment) -> Balance:
    alpha = study.request.alpha
    strict = alpha / study.contexts
    cells = run.table("bias/balance_cells", rows=study.numbered, covariates=adjustment.covariates)
    tests = weigh(run, cells)
    ps = [_p(run, cells, evidence, strict, study.request.seed) for evidence in tests]
    balanced: list[bool | None] = []
    for evidence, p in zip(tests, ps, strict=True):
        if p is not None and p <= alpha:
            balanced.append(False)
        else:
            balanced.append(evidence.has_power or evidence.df == 0 or None)
    rejected = any(p is not None and p <= strict for p in ps)
    return Balance(ps, balanced, rejected, max(tests, key=lambda each: each.strength).test)


def _p(run: Run, cells: Table, evidence: Evidence, alpha: float, seed: int) -> float | None:
    try:
        return conclude(run, cells, evidence, alpha, seed).p
    except LimitError:
        if evidence.has_power:
            raise
        return None
