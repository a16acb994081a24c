"""The hybrid test of independence: χ² where that holds its level, and permutation elsewhere."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from corrsql.bias.independence.permutation import Strata
from corrsql.engine import Run, Table
from corrsql.errors import LimitError

METHODS = ("hybrid", "chi_square", "permutation")

# χ² is safe while the mean of G exceeds the degrees of freedom by no more than these shares of
# them and of the standard deviation. benchmarks/bias_calibration.py measures its level.
_SAFE_SHARE_OF_DF = 0.025
_SAFE_SHARE_OF_SPREAD = 0.05
# A table's mean G is at most this many times df + 1, which a 2x2 table of two rows attains.
_WORST_INFLATION = 2 * math.log(2)
_BEYOND_DOUBT = 1e-9
_ROWS_FOR_POWER = 5

_ENOUGH_EXCEEDANCES = 50
_MOST_CELLS_A_TEST = 50_000_000
_MOST_CELLS_A_DRAW = 100_000
_MOST_CELLS_A_QUICK_DRAW = 20_000
_LARGEST_TABLE = 500_000
_QUICK_ROUNDS = (12, 36, 150)
_MOST_DRAWS = 1_000_000


@dataclass(frozen=True)
class Independence:
    """The outcome of a test. A small `p` is evidence of dependence."""

    statistic: float
    p: float
    # "chi_square" or "permutation".
    method: str
    df: int
    # False when the rows are spread so thinly that a large p is no evidence of independence.
    has_power: bool
    draws: int = 0
    # Whether the strata were so many that p comes from a sample of them.
    sampled: bool = False


@dataclass(frozen=True)
class Evidence:
    """A row of bias/independence/g_test."""

    test: int
    statistic: float
    df: int
    excess: float
    strata: int
    n: float
    informative_n: float

    @property
    def has_power(self) -> bool:
        return (
            self.informative_n >= _ROWS_FOR_POWER * self.df
            and self.n >= _ROWS_FOR_POWER * self.strata
        )

    @property
    def is_telling(self) -> bool:
        """Whether the test has power, or has found a dependence beyond doubt without it."""
        return self.has_power or p_beyond_doubt(self.statistic, self.df, self.strata) is not None

    @property
    def strength(self) -> float:
        """Wilson and Hilferty's normal score, which still ranks tests whose p underflows."""
        if self.df == 0:
            return -math.inf
        variance = 2 / (9 * self.df)
        return (math.cbrt(self.statistic / self.df) - 1 + variance) / math.sqrt(variance)

    @property
    def chi_square_p(self) -> float:
        return float(chdtrc(self.df, self.statistic)) if self.df else 1.0

    @property
    def p_without_draws(self) -> float | None:
        """The χ² tail where it is safe, or a bound on it where the dependence is beyond doubt."""
        spread = math.sqrt(2 * self.df)
        if self.excess <= min(_SAFE_SHARE_OF_DF * self.df, _SAFE_SHARE_OF_SPREAD * spread):
            return self.chi_square_p
        return p_beyond_doubt(self.statistic, self.df, self.strata)


def p_beyond_doubt(statistic: float, df: int, strata: int) -> float | None:
    """An upper bound on p, if it is negligible however sparse the tables are."""
    most_mean = _WORST_INFLATION * (df + min(df, strata))
    bound = float(chdtrc(most_mean, statistic)) if df else 1.0
    return bound if bound < _BEYOND_DOUBT else None


def weigh(run: Run, cells: Table) -> list[Evidence]:
    """The evidence of each test in `cells` (test, stratum, x, y, n)."""
    return [Evidence(*row) for row in run.rows("bias/independence/g_test", cells=cells)]


def conclude(
    run: Run,
    cells: Table,
    evidence: Evidence,
    alpha: float,
    seed: int,
    method: str = "hybrid",
    *,
    thorough: bool = True,
) -> Independence:
    """Finish one test, with enough draws for p to fall below `alpha`: well below if `thorough`."""
    p = evidence.p_without_draws if method == "hybrid" else None
    if method == "chi_square" or evidence.df == 0:
        p = evidence.chi_square_p
    if p is not None:
        return Independence(evidence.statistic, p, "chi_square", evidence.df, evidence.has_power)

    generator = np.random.default_rng([seed, evidence.test])
    strata = _strata(run, cells, evidence, _MOST_CELLS_A_DRAW, generator)
    if strata is None:
        raise LimitError(
            f"The permutation test takes tables of up to {_LARGEST_TABLE:,} cells. "
            "Use columns with fewer values, or group their values."
        )
    affordable = max(
        2 / alpha, min(20 / alpha, _MOST_CELLS_A_TEST / strata.cells) if thorough else 0
    )
    most_draws = min(math.ceil(affordable), _MOST_DRAWS)
    draws = exceedances = 0
    while draws < most_draws and exceedances < _ENOUGH_EXCEEDANCES:
        more = min(max(draws, 2 * _ENOUGH_EXCEEDANCES), most_draws - draws)
        exceedances += _exceedances(strata.draw(more, generator), strata.observed)
        draws += more
    p = (1 + exceedances) / (1 + draws)
    return Independence(
        evidence.statistic, p, "permutation", evidence.df, evidence.has_power, draws, strata.sampled
    )


def quick_p(run: Run, cells: Table, evidence: Evidence, seed: int) -> float:
    """An approximate p for discovery, which needs thousands of them, and small ones too.

    A few draws settle a clear case. The tail beyond them is that of a scaled χ² with their mean
    and variance.
    """
    generator = np.random.default_rng(seed)
    strata = _strata(run, cells, evidence, _MOST_CELLS_A_QUICK_DRAW, generator)
    if strata is None:
        return 1.0
    drawn, p = np.empty(0), 1.0
    for more in _QUICK_ROUNDS:
        drawn = np.concatenate([drawn, strata.draw(more, generator)])
        exceedances = _exceedances(drawn, strata.observed)
        # The floor allows for a rare jump of G, which the draws may all have missed.
        df = max(float(drawn.var(ddof=1)) / 2, 1.0)
        fitted = float(chdtrc(df, max(0.0, strata.observed - float(drawn.mean()) + df)))
        p = max(fitted, exceedances / len(drawn))
        if exceedances >= 3 or p < _BEYOND_DOUBT ** (1 + _QUICK_ROUNDS[0] / len(drawn)):
            break
    return p


def _strata(
    run: Run, cells: Table, evidence: Evidence, most_cells: int, generator: np.random.Generator
) -> Strata | None:
    margins = run.rows(
        "bias/independence/margins",
        cells=cells,
        test=evidence.test,
        most_cells=most_cells,
        largest_table=_LARGEST_TABLE,
        salt=int(generator.integers(2**31)),
    )
    return Strata(margins) if margins else None


def _exceedances(drawn: np.ndarray, observed: float) -> int:
    """Ties count, whatever the rounding."""
    return int((drawn >= observed - 1e-9 - 1e-13 * observed).sum())
