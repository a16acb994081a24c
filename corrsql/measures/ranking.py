"""Which rows a call is for, and their order."""

from dataclasses import dataclass
from math import exp
from typing import Any

from corrsql.engine import Run, Steps, Table, render
from corrsql.engine.symbols import both, case, pick, unless
from corrsql.errors import LimitError
from corrsql.measures.registry import MEASURES
from corrsql.measures.scoring import Scoring
from corrsql.notes import Note
from corrsql.option import DEFAULT_TOP
from corrsql.transactions.frequencies import Transactions

# A floor is kept by a heap of `top` scores. So low a floor would prune little in any case.
_LARGEST_TOP_FOR_A_FLOOR = 500_000
# ORDER BY terms that break ties among rules and pairs, where $ stands for the table.
RULE_TIES = [
    "CAST($count AS DOUBLE) / nullif($lhs_count, 0) DESC NULLS LAST",
    "$lhs ASC",
    "$rhs ASC",
]


def best_top(steps: Steps, top: Any, otherwise_limited: Any, default: int = DEFAULT_TOP) -> Any:
    """`top`, where 0 stands for the default, which gives way to another limit on the rows."""
    top = pick(top == 0, pick(otherwise_limited, None, int(default)), top)
    steps.report(top=top)
    return top


@dataclass(frozen=True)
class Ranking:
    steps: Steps
    scoring: Scoring
    # How many rows of each group to keep, and of each left side.
    top: Any = None
    per_item: Any = None
    threshold: Any = None
    # For a search by a measure, the most rows that it may find.
    most: Any = None

    @property
    def prunes(self) -> Any:
        """Whether the measure has the bounds by which a search can pass rows over."""

        def of(way: str) -> Any:
            return case(lambda name: name in MEASURES and way in MEASURES[name].prunes, sort)

        sort = self.scoring.sort
        # The pooled table gives no bound on a measure of the strata.
        of_strata = both(self.scoring.stratified, sort == "ic025")
        return both(unless(of_strata), pick(self.scoring.negative, of("negative"), of("positive")))

    @property
    def has_a_last_place(self) -> Any:
        """Whether any `top` rows give a floor: the merit of the last of them."""
        small = self.steps.branch(self.top, lambda: unless(self.top > _LARGEST_TOP_FOR_A_FLOOR))
        return both(small, unless(self.per_item))

    @property
    def least_merit(self) -> str:
        """The threshold, on the scale of the merits."""
        scoring = self.scoring
        return render(
            "measures/ranking.least_merit",
            threshold=self.threshold,
            better=scoring.better,
            negative=scoring.negative,
            is_p=self.is_a_p_value,
        )

    def score_of(self, merit: float) -> float:
        """The score that a merit of a positive search stands for."""
        return (
            exp(-merit)
            if self.is_a_p_value
            else -merit
            if self.scoring.better == "lower"
            else merit
        )

    def rate(self, counts: Table) -> Table:
        return self.scoring.rate(self.steps, counts)

    def cut(
        self, transactions: Transactions, counts: Table, ties: list[str], *, bare: bool
    ) -> Table:
        """The rows that are wanted: unless `bare`, in order, with merit and group columns."""
        return self.steps.table(
            "measures/ranking.best",
            rated=self.steps.named(self.rate(counts)),
            ranking=self,
            ties=ties,
            groups=transactions.groups,
            shape=transactions.shape,
            in_order=self.steps.keeps_order and not bare,
            bare=bare,
        )

    def best(
        self, transactions: Transactions, counts: Table, ties: list[str], *, bare: bool = False
    ) -> Table:
        """The same, with a note of what was cut, and refused if the rows are too many."""
        steps = self.steps
        steps.progress("Ranking")
        ranked = self.cut(transactions, counts, ties, bare=bare)
        steps.tell(lambda run: self._notes(run, transactions, counts, ranked))
        if self.most is None or steps.peek(lambda _: ranked.rows <= self.most):
            return ranked
        fault = "measures/ranking.fault"
        return steps.stored(steps.require(ranked, fault, LimitError, ranked=ranked, most=self.most))

    @property
    def is_a_p_value(self) -> Any:
        return self.scoring.sort == "fisher_p"

    def _notes(
        self, run: Run, transactions: Transactions, counts: Table, ranked: Table
    ) -> list[Note]:
        """What was cut."""
        notes = []
        if self.per_item:
            notes.append(Note("kept_per_item", top=self.per_item))
        if not self.top or ranked.rows < self.top:
            return notes
        kept = {"top": self.top, "grouped": transactions.grouped}
        if self.most is None:
            found = run.count(counts)
            return [Note("kept_of_found", found=found, **kept)] * (ranked.rows < found)
        step = "measures/ranking.largest_group"
        largest = run.scalar(step, ranked=ranked) if transactions.grouped else ranked.rows
        return notes + [Note("kept_top", **kept)] * (largest == self.top)
