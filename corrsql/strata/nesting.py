"""Keeps causes that overlap from being counted twice.

A day lies within a week, so the day's factor is the lift by day over the week's factor. A customer
who mostly keeps to one store does not quite lie within it, and so is taken together with it: the
factor is the lift by customer and store, over the store's.
"""

from collections import Counter
from dataclasses import dataclass, field

from corrsql.engine import Run
from corrsql.strata.causes import AMPLE_COMPANY, CUSTOMER, Cause, Causes

# Agreement beyond chance, from 0 to 1, at which one cause lies within another; and is tied to it.
_WITHIN, _TIED = 0.99, 0.05
_MOST_PLACES, _LEAST_BASKETS_A_WEEK = 3, 3

Partition = tuple[Cause, ...]


@dataclass(frozen=True, eq=False)
class Factor:
    name: str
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
    """A factor for each cause, and for each place in a week."""
    tried, agree = causes.tried, {}
    if len(tried) > 1:
        rows = run.rows("strata/causes.agreement", baskets=causes.sample, causes=tried)
        agree = {(row.fine, row.coarse): row.agree for row in rows}
    factors: list[Factor] = []
    for fine, cause in enumerate(tried):
        company, within, partners = baskets / cause.strata - 1, [], {}
        for coarse, factor in enumerate(factors):
            kept, by_chance = agree.get((fine, coarse), 0), agree.get((-1, coarse), 1)
            beyond = (kept - by_chance) / (1 - by_chance) if by_chance < 1 else 0
            if beyond >= _WITHIN:
                within.append(factor)
            # Taken with another, it must keep half of a basket's company, or still have plenty.
            elif beyond >= _TIED and company * kept >= min(company / 2, AMPLE_COMPANY):
                partners[factor] = round(beyond, 9)
        partner = max(partners, key=partners.__getitem__, default=None)
        factors.append(Factor(cause.name, (cause,), partner, within))
    return factors + _places_in_weeks(factors, baskets, causes.groups)


def _places_in_weeks(factors: list[Factor], baskets: int, groups: int) -> list[Factor]:
    """A promotion may run in one store. The finest columns of codes are taken for places."""
    weeks = [each for each in factors if each.own[0].period == "week"]
    if not weeks:
        return []
    week = weeks[-1]
    joint: dict[Factor, Factor] = {}
    places = [
        each
        for each in factors
        for cause in each.own
        if not (cause.period or cause.in_ranges or cause.is_flag or cause.name == CUSTOMER)
        and each not in week.within
        and week not in each.within
        and cause.strata * week.own[0].strata / groups * _LEAST_BASKETS_A_WEEK <= baskets
    ]
    for place in places[-_MOST_PLACES:]:
        within = [place, *place.within, week, *week.within]
        within += [joint[each] for each in place.within if each in joint]
        name = f"{place.name} × {week.name}"
        joint[place] = Factor(name, (*place.own, *week.own), None, list(dict.fromkeys(within)))
    return list(joint.values())
