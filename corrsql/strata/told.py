"""The causes that a macro tries. It cannot see the source's columns, only those it is told of."""

from corrsql.engine.symbols import Symbol
from corrsql.strata.cause import CUSTOMER, Cause
from corrsql.strata.causes import Causes
from corrsql.strata.nesting import Factor
from corrsql.transactions.frequencies import Transactions

# The code of NULL. A cause that was not named is NULL in every basket, and so has a factor of 1.
_NO_VALUE = "CAST(hash(NULL) >> 1 AS BIGINT)"


def told_causes(transactions: Transactions) -> tuple[Causes, list[Factor]]:
    """The basket's size, the periods of its time, and its customer."""
    steps, source = transactions.steps, transactions.source

    def of_time(period: str, *within: Factor) -> Factor:
        name = Symbol.of("name", f"concat('{period}(', {source.time.value}, ')')")
        cause = Cause(period, f"cause_{period}", "time", period, unknown=_NO_VALUE)
        return Factor(name, (cause,), within=list(within))

    weekday, hour, week = map(of_time, ("weekday", "hour", "week"))
    customer = Factor(CUSTOMER, (Cause(CUSTOMER, "cause_customer", CUSTOMER, unknown=_NO_VALUE),))
    factors = [weekday, hour, week, of_time("day", weekday, week), customer]
    tried = [factor.own[0] for factor in factors]
    found = steps.table(
        "strata/causes.baskets",
        lines=transactions.lines,
        shape=source.shape,
        candidates=tried,
        then=False,
    )
    sizes = steps.view(
        "strata/causes.sizes",
        baskets=found,
        frequencies=transactions.frequencies,
        groups=transactions.groups,
    )
    baskets = steps.branch(
        source.by_size, lambda: steps.require(found, "strata/causes.size_fault", sizes=sizes), found
    )
    baskets = steps.named(steps.union(baskets))
    return Causes(baskets, baskets, source.by_size, tried, 0, {}), factors
