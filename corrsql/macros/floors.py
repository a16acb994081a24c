"""The merit that a search's rows must reach, as in corrsql.search.ranking."""

from corrsql.engine import Table, macros
from corrsql.macros.census import Census
from corrsql.macros.query import Query, table_if
from corrsql.macros.scoring import Scores
from corrsql.macros.text import Value, both, either, pick
from corrsql.search.ranking import DEFAULT_TOP, LARGEST_TOP_FOR_A_FLOOR

_spell = macros("macros/spelling")


def chosen_top(query: Query, top: Value, otherwise_limited: str) -> Value:
    """`top`, where 'auto' is the default unless another argument limits the rows."""
    return query.derive(_spell.top(top, otherwise_limited, int(DEFAULT_TOP)))


class Floors:
    def __init__(self, census: Census, scores: Scores, top: Value, prunes: str) -> None:
        """Any `top` rows give a floor, by which the calls that meet `prunes` pass rows over."""
        self._census, self._scores, self._top = census, scores, top
        threshold = census.given.threshold
        self.worth_a_trial = both(prunes, top.present, f"{top} <= {LARGEST_TOP_FOR_A_FLOOR}")
        self.known = either(self.worth_a_trial, both(prunes, threshold.present))
        floor = pick(threshold.present, scores.least_merit(threshold).double, "NULL")
        # grp, n, floor.
        first = census.query.view("search/first_floors", groups=census.groups, floor=floor)
        self.table = census.query.named("floors", first)

    def lift(self, rated: Table) -> None:
        """Raise the floors to the last place among the distinct rows of a trial."""
        raised = self._census.query.table(
            "search/raised_floors", floors=self.table, rated=rated, top=self._top.whole
        )
        self.table = table_if(self.worth_a_trial, raised, self.table)

    def least_counts(self, length: str, applies: str = "TRUE") -> Table:
        """The groups, each with the count below which no set of `length` reaches its floor."""
        query, groups = self._census.query, self._census.groups
        raises = both(self.known, applies)
        with query.only_if(raises):
            ideals = self._scores.rate(query.view("search/ideals", groups=groups, length=length))
            raised = query.table(
                "search/least_counts", groups=groups, floors=self.table, ideals=ideals
            )
        return query.named("groups", table_if(raises, raised, groups))
