"""From the counts in each stratum to adjusted measures and a verdict."""

from math import ceil

from corrsql.engine import Run, Table
from corrsql.strata.counting import StrataCounts

COLUMNS = (
    *("adjusted_lift", "adjusted_odds_ratio", "adjusted_odds_ratio_low"),
    *("adjusted_odds_ratio_high", "adjusted_p", "homogeneity_p", "strata", "strata_positive"),
    *("strata_negative", "all_strata_reverse", "verdict"),
)
# The tables are read twice, so they are stored; this many at a time.
_CELLS_A_SLICE = 10_000_000


def check(run: Run, strata: StrataCounts, rows: Table) -> Table:
    """rule, and the `COLUMNS`, for a result's numbered `rows`."""
    tests = run.table("strata/tests", rules=strata.rules, counts=strata.counts)
    slices = ceil(run.row("strata/cell_count", tests=tests).cells / _CELLS_A_SLICE) or 1
    checked = []
    for number in range(slices):
        some = {"tests": tests, "slices": slices, "slice": number}
        cells = run.table("strata/cells", counts=strata.counts, totals=strata.totals, **some)
        pooled = run.view("strata/pooled", rows=rows, **some)
        checked.append(run.table("strata/statistics", cells=cells, pooled=pooled))
        run.drop(cells)
    statistics = run.view("engine/union", tables=checked)
    return run.view("strata/by_rule", statistics=statistics, tests=tests)
