"""From each test's counts in some strata to its estimate among like baskets."""

from math import ceil
from typing import Any

from corrsql.engine import Table
from corrsql.engine.symbols import unless
from corrsql.strata.counts import Counts, Strata, Tests

# The tables are read several times, so they are stored; this many at a time.
CELLS_A_SLICE = 10_000_000


def estimate(
    tests: Tests, strata: Strata, counts: Table, min_effect: Any, tries: int = 1
) -> tuple[Table, Counts]:
    """The rows of sql/strata/estimates.sql, and the counts behind them.

    `counts` has node, stratum, count. The strata may have been chosen among several `tries`.
    """
    steps, by_size = tests.steps, strata.by_size
    tested, whole = tests.counts(strata, counts)
    most = steps.peek(
        lambda run: run.scalar("strata/cells.total", tests=tested.tests, counts=tested.counts)
    )
    slices = ceil((most or 1) / CELLS_A_SLICE)

    def statistics(number: int) -> Table:
        def part(counted: Counts) -> Table:
            return steps.view(
                "strata/cells.slice", tests=counted.tests, slices=slices, slice=number
            )

        def for_sizes() -> tuple[Table, Table]:
            sized = steps.view(
                "strata/cells.cells", tests=part(whole), counts=whole.counts, totals=whole.totals
            )
            uncrowded = steps.table(
                "strata/sizes.uncrowded",
                cells=sized,
                tests=part(whole),
                labels=strata.labels,
                overlaps=tests.overlaps,
            )
            return uncrowded, steps.table(
                "strata/sizes.without_both", cells=first, tests=part(whole)
            )

        first = steps.table(
            "strata/cells.cells", tests=part(tested), counts=tested.counts, totals=tested.totals
        )
        recorded = steps.branch(
            unless(by_size),
            lambda: steps.table(
                "strata/cells.recorded", cells=first, tests=part(whole), counts=whole.counts
            ),
        )
        second, guard = steps.branch(by_size, for_sizes, (None, recorded))
        cells = steps.view(
            "strata/cells.designs",
            first=first,
            second=second,
            guard=guard,
            tests=part(whole),
            pooled=tests.pooled,
        )
        made = steps.table(
            "inference/mantel_haenszel.mantel_haenszel", cells=cells, min_effect=min_effect
        )
        steps.peek(lambda run: run.drop(*filter(None, (first, second, guard))))
        return made

    estimates = steps.table(
        "strata/estimates",
        statistics=steps.union(*map(statistics, range(slices))),
        pooled=tests.pooled,
        by_size=by_size,
        min_effect=min_effect,
        tries=tries,
    )
    return estimates, tested
