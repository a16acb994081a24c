"""Keeps causes that overlap from being counted twice.

A day lies within a week, so the day's factor is the lift by day over the week's factor. A customer
who mostly keeps to one store does not quite lie within it, and so is taken together with it: the
factor is the lift by customer and store, over the store's.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from corrsql.columns.names import names_a_setting
from corrsql.engine import Run
from corrsql.strata.cause import Cause
from corrsql.strata.causes import WELL_FILLED, Causes

# Agreement beyond chance, from 0 to 1, at which one cause lies within another; and is tied to it.
_WITHIN, _TIED = 0.99, 0.05
_MOST_PLACES, _LEAST_IN_A_CROSSING = 3, 3

Partition = tuple[Cause, ...]


@dataclass(frozen=True, eq=False)
class Factor:
    name: Any
    # The causes that part the baskets for it, and a coarser one that is taken with them.
    own: Partition
    partner: "Factor | None" = None
    # The factors of the causes that it lies within.
    within: list["Factor"] = field(default_factory=list)

    @property
    def given(self) -> list["Factor"]:
        """The factors that it is measured beyond."""
        beside = [self.partner, *self.partner.within] if self.partner else []
        return list(dict.fromkeys([*self.within, *beside]))

    def powers(self, among: list["Factor"] | None = None) -> Counter[Partition]:
        """It, as a product of powers of the lifts in partitions. Its own partition comes first.

        `among` some others, it is measured beyond those alone.
        """
        given = [each for each in self.given if among is None or each in among]
        partner = self.partner.own if self.partner and self.partner in given else ()
        powers = Counter({(*self.own, *partner): 1})
        for each in given:
            powers.subtract(each.powers(given))
        return powers


def nest(run: Run, causes: Causes, baskets: int) -> list[Factor]:
    """A factor for each cause, and for places and periods together."""
    tried, agree = causes.tried, {}
    if len(tried) > 1:
        rows = run.rows("strata/causes.agreement", baskets=causes.sample, causes=tried)
        agree = {(row.fine, row.coarse): row.agree for row in rows}
    factors: list[Factor] = []
    for fine, cause in enumerate(tried):
        neighbours, within, partners = baskets / cause.strata - 1, [], {}
        for coarse, factor in enumerate(factors):
            kept, by_chance = agree.get((fine, coarse), 0), agree.get((-1, coarse), 1)
            beyond = (kept - by_chance) / (1 - by_chance) if by_chance < 1 else 0
            if beyond >= _WITHIN:
                within.append(factor)
            # Taken with another, it must keep half of a basket's neighbours, or still have plenty.
            elif beyond >= _TIED and neighbours * kept >= min(neighbours / 2, WELL_FILLED):
                partners[factor] = round(beyond, 9)
        partner = max(partners, key=partners.__getitem__, default=None)
        factors.append(Factor(cause.name, (cause,), partner, within))
    return factors + _crossed(factors, baskets, causes.groups)


def _crossed(factors: list[Factor], baskets: int, groups: int) -> list[Factor]:
    """A promotion may run in one store, or on one morning. So places and periods are crossed."""
    latest = {each.own[0].period: each for each in factors}
    codes = [
        each
        for each in factors
        for cause in each.own
        if not (cause.period or cause.in_ranges or cause.is_flag or cause.is_customer)
    ]
    crossed: dict[tuple[Factor, Factor], Factor] = {}

    def can_cross(one: Factor, other: Factor | None) -> bool:
        if other is None or one in other.within or other in one.within:
            return False
        return one.own[0].strata * other.own[0].strata / groups * _LEAST_IN_A_CROSSING <= baskets

    def cross(one: Factor, *periods: str) -> None:
        """With the first of these periods that leaves enough baskets."""
        for other in [latest[each] for each in periods if can_cross(one, latest.get(each))][:1]:
            within = list(dict.fromkeys([one, *one.within, other, *other.within]))
            within += [factor for pair, factor in crossed.items() if set(pair) <= set(within)]
            name, own = f"{one.name} × {other.name}", (*one.own, *other.own)
            crossed[one, other] = Factor(name, own, None, within)

    # Any of the finest columns of codes may be a place. The likeliest is crossed with more periods.
    for place in [each for each in codes if can_cross(each, latest.get("week"))][-_MOST_PLACES:]:
        cross(place, "week")
    usable = [
        each for each in codes if any(can_cross(each, latest.get(p)) for p in ("weekday", "hour"))
    ]
    for place in sorted(usable, key=lambda each: names_a_setting(each.name))[-1:]:
        cross(place, "day", "weekday")
        cross(place, "hour")
    if "hour" in latest:
        cross(latest["hour"], "day", "weekday")
    return list(crossed.values())
