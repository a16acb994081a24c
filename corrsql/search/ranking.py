"""Which rows a search is for, and the least count that they must have."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

from corrsql.arguments import optional_whole_number, whole_number
from corrsql.engine import Run, Table, identifier
from corrsql.errors import InputError, LimitError
from corrsql.measures import Scoring
from corrsql.mining.census import Census


class _Default(int):
    """A number that shows in a signature, and can be told from the same number when given."""


DEFAULT_TOP: int = _Default(100)
# A floor is kept by a heap of `top` scores. So low a floor would prune little in any case.
LARGEST_TOP_FOR_A_FLOOR = 500_000


@dataclass(frozen=True)
class Ranking:
    scoring: Scoring
    # How many rows of each group to keep.
    top: int | None
    threshold: float | None
    # How many rows to keep for each left side.
    per_item: int | None
    # The most rows that a search may find.
    limit: int

    @classmethod
    def chosen(
        cls, scoring: Scoring, top: Any, threshold: Any, limit: Any, per_item: Any = None
    ) -> Self:
        if threshold is not None and (
            isinstance(threshold, bool) or not isinstance(threshold, Real) or math.isnan(threshold)
        ):
            raise InputError(f"threshold must be a number, not {threshold!r}.")
        if top is DEFAULT_TOP and (threshold is not None or per_item is not None):
            top = None
        return cls(
            scoring,
            optional_whole_number("top", top),
            None if threshold is None else float(threshold),
            optional_whole_number("per_item", per_item),
            whole_number("max_itemsets", limit),
        )

    @property
    def parameters(self) -> dict[str, Any]:
        chosen = {"top": self.top, "threshold": self.threshold, "per_item": self.per_item}
        return {"measure": self.scoring.sort, **chosen, **self.scoring.parameters}

    @property
    def prunes(self) -> bool:
        """Whether the measure has the bounds by which a search can pass rows over."""
        measure = self.scoring.ranked_by
        direction = "negative" if self.scoring.negative else "positive"
        return measure is not None and direction in measure.prunes

    @property
    def has_a_last_place(self) -> bool:
        """Whether any `top` rows give a floor: the score of the last of them."""
        return bool(self.top and self.top <= LARGEST_TOP_FOR_A_FLOOR and not self.per_item)

    @property
    def least_merit(self) -> float | None:
        """The threshold, turned so that greater is better."""
        if self.threshold is None:
            return None
        better = self.scoring.ranked_by.better if self.scoring.ranked_by else "higher"
        if better == "further":
            return abs(self.threshold)
        return -self.threshold if better == "lower" or self.scoring.negative else self.threshold

    @cached_property
    def guide(self) -> Self:
        """What a search steers by: the one measure, or its log where that cannot underflow."""
        scoring, threshold = self.scoring, self.threshold
        name = "log_fisher_p" if scoring.sort == "fisher_p" else scoring.sort
        if name != scoring.sort and threshold is not None:
            threshold = math.log(max(threshold, math.ulp(0)))
        return replace(self, scoring=replace(scoring, sort=name).only_sort(), threshold=threshold)

    def score_of(self, merit: float) -> float:
        """The score that a floor of a positive search stands for."""
        if self.scoring.sort == "fisher_p":
            return math.exp(-merit)
        return -merit if self.scoring.sort == "log_fisher_p" else merit

    def rate(self, run: Run, counts: Table) -> Table:
        """The rows with `corrsql_merit`, their standing on the scale of the floors."""
        scoring = self.guide.scoring
        merit = scoring.merit(identifier(scoring.sort))
        return run.view("search/merits", scored=scoring.score(run, counts), merit=merit)

    def first_floors(self, run: Run, census: Census) -> Table:
        """grp, n, floor: the threshold, or NULL while no floor is known."""
        return run.view("search/first_floors", groups=census.groups, floor=self.guide.least_merit)

    def raised_floors(self, run: Run, floors: Table, rated: Table) -> Table:
        """The floors, raised to the last place among these distinct rows."""
        return run.table("search/raised_floors", floors=floors, rated=rated, top=self.top)

    def least_counts(self, run: Run, census: Census, floors: Table, length: int) -> Table:
        """The groups, each with the count below which no set of `length` reaches its floor."""
        ideals = run.view("search/ideals", groups=census.groups, length=length)
        return run.table(
            "search/least_counts",
            groups=census.groups,
            floors=floors,
            ideals=self.rate(run, ideals),
        )

    def best(
        self, run: Run, counts: Table, sides: list[str], grouped: bool, keep: Sequence[str]
    ) -> Table:
        """The columns `keep` of the rows that are wanted. `sides` break the ties."""
        scoring = self.scoring
        best = run.table(
            "search/best",
            scored=scoring.score(run, counts),
            columns=keep,
            order=[*scoring.order, *(f"{side} ASC" for side in sides)],
            merit=scoring.merit(identifier(scoring.sort)),
            least_merit=self.least_merit,
            per_item=self.per_item,
            top=self.top,
            grouped=grouped,
            limit=self.limit + 1,
        )
        if best.rows > self.limit:
            raise LimitError(
                f"More than {self.limit:,} rows qualify. Set top, a stricter threshold or a "
                "higher min_count, or raise max_itemsets."
            )
        return best

    def notes(self, run: Run, best: Table, grouped: bool) -> list[str]:
        """What was cut."""
        notes = []
        if self.per_item:
            notes.append(f"Kept each item's best {self.per_item:,}; raise per_item for more.")
        if self.top and best.rows >= self.top:
            largest = run.row("search/largest_group", rows=best).rows if grouped else best.rows
            if largest == self.top:
                each = " of each group" if grouped else ""
                notes.append(f"Kept the best {self.top:,}{each}; raise top for more.")
        return notes


def with_groups(run: Run, census: Census, groups: Table) -> Census:
    """The census, with these groups' least counts in force."""
    least = run.row("search/lowest_count", groups=groups).min_count
    return replace(census, groups=groups, least_count=least)
