"""Detects bias: tests, in each context, whether the treatment is independent of the covariates."""

from dataclasses import dataclass

from corrsql.bias.adjustment import Adjustment
from corrsql.bias.independence import Evidence, conclude, weigh
from corrsql.bias.study import Study
from corrsql.engine import Run
from corrsql.errors import LimitError

_MOST_RETESTED = 3


@dataclass(frozen=True)
class Balance:
    # One of each for every context. `balanced` is None where the test had no power, or only
    # one treatment value to look at.
    p: list[float | None]
    balanced: list[bool | None]
    # Whether the least p is too small to be the chance result of testing so many contexts.
    rejected: bool
    # The context with the clearest imbalance.
    worst: int


def check_balance(run: Run, study: Study, adjustment: Adjustment) -> Balance:
    alpha, seed = study.request.alpha, study.request.seed
    cells = run.table(
        "bias/matching.balance_cells", rows=study.numbered, covariates=adjustment.covariates
    )
    tests = weigh(run, cells)

    def p_of(evidence: Evidence, level: float) -> float | None:
        try:
            return conclude(run, cells, evidence, level, seed, thorough=len(tests) == 1).p
        except LimitError:
            if evidence.has_power:
                raise
            return None

    def any_below(level: float) -> bool:
        return any(p is not None and p <= level for p in ps)

    ps = [p_of(evidence, alpha) for evidence in tests]
    # A permutation test needs far more draws to reach the strict level, and one context is enough.
    strict = alpha / len(tests)
    suspects = [each for each, p in zip(tests, ps, strict=True) if p is not None and p <= alpha]
    suspects.sort(key=lambda each: each.strength, reverse=True)
    for evidence in suspects[:_MOST_RETESTED]:
        if not any_below(strict):
            ps[evidence.test] = p_of(evidence, strict)

    comparable = {row.grp for row in run.rows("bias/study.comparable", groups=study.groups)}
    balanced: list[bool | None] = []
    for each, p in zip(tests, ps, strict=True):
        if p is not None and p <= alpha:
            balanced.append(False)
        else:
            conclusive = each.test in comparable and (each.has_power or each.df == 0)
            balanced.append(True if conclusive else None)
    return Balance(ps, balanced, any_below(strict), suspects[0].test if suspects else 0)
