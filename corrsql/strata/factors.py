"""Measures each cause's factor in a rule's lift, as sql/strata/factors.sql describes."""

from corrsql.engine import Table
from corrsql.strata.causes import WELL_FILLED, Causes
from corrsql.strata.counts import Tests
from corrsql.strata.nesting import Factor
from corrsql.transactions.frequencies import Transactions

_STEP = "strata/factors"
# The deviance at which a factor beats chance at 0.01.
_LEAST_DEVIANCE = 6.63
# A rule's tables are shown by a cause that has at most so many strata, all well filled.
_MOST_SHOWN = 2000


class Factors:
    def __init__(
        self, transactions: Transactions, causes: Causes, factors: list[Factor], *, tested: bool
    ) -> None:
        """If they are `tested`, a factor that could be chance is taken as 1."""
        self._least_deviance = _LEAST_DEVIANCE * tested
        steps = self._steps = transactions.steps
        self.names = [factor.name for factor in factors]
        self.crossed = [number for number, factor in enumerate(factors) if len(factor.own) > 1]
        baskets = steps.peek(lambda _: transactions.totals.baskets) or 0
        most = min(_MOST_SHOWN * causes.groups, baskets / WELL_FILLED)
        shown = {
            number: cause
            for number, cause in enumerate(causes.tried)
            if cause.strata <= most and cause.unknown is None and not cause.is_customer
        }
        terms = [
            (number, partition, power, not place)
            for number, factor in enumerate(factors)
            for place, (partition, power) in enumerate(factor.powers().items())
            if power
        ]
        partitions = list(
            dict.fromkeys([*(term[1] for term in terms), *((cause,) for cause in shown.values())])
        )
        self._terms = [(number, partitions.index(part), *rest) for number, part, *rest in terms]
        self._partitions = len(partitions)
        # grp, the keys, size, weight, band, and each basket's stratum in each partition.
        self.placed = steps.table(
            f"{_STEP}.placed",
            baskets=causes.baskets,
            keys=transactions.source.keys,
            partitions=partitions,
            sized=causes.by_size,
        )
        # The strata that can be shown, as in sql/strata/leading.sql.
        self.labels: Table | None = None
        if shown:
            self.labels = steps.table(
                "strata/leading.labels",
                baskets=causes.baskets,
                shown=[
                    (number, partitions.index((cause,)), cause) for number, cause in shown.items()
                ],
                causes=len(factors),
            )
        if factors:
            strata = steps.table(f"{_STEP}.strata", placed=self.placed, partitions=len(partitions))
            self._weights = steps.table(f"{_STEP}.pair_weights", strata=strata)
            self._bands = steps.table(f"{_STEP}.bands", placed=self.placed)
            self._pairs = steps.table(f"{_STEP}.band_pairs", strata=strata)
            steps.drop(strata)

    def of(self, tests: Tests, slots: Table) -> tuple[Table | None, Table | None]:
        """The tests' counts in every stratum, and their factors; or None if there is no cause."""
        if not self.names:
            return None, None
        steps = self._steps
        steps.progress("Measuring the causes")
        counts = steps.table(
            f"{_STEP}.counts",
            covers=tests.support.covers,
            tests=tests.table,
            slots=slots,
            partitions=self._partitions,
        )
        meetings = steps.table(
            f"{_STEP}.meetings", tests=tests.table, counts=counts, pair_weights=self._weights
        )
        lifts = steps.table(
            f"{_STEP}.lifts",
            tests=tests.table,
            counts=counts,
            meetings=meetings,
            pair_weights=self._weights,
            bands=self._bands,
            band_pairs=self._pairs,
            crowding=tests.overlaps is not None,
        )
        factors = steps.table(
            f"{_STEP}.factors",
            tests=tests.table,
            lifts=lifts,
            terms=self._terms,
            least_deviance=self._least_deviance,
        )
        steps.drop(meetings, lifts)
        return counts, factors
