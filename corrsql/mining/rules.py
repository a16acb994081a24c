"""Splits frequent itemsets into rules, by Agrawal and Srikant's ap-genrules."""

import sys
from dataclasses import dataclass
from typing import Any

from corrsql.engine import Run, Table, literal
from corrsql.mining.encoding import Encoded, Focus
from corrsql.mining.given import with_unanchored
from corrsql.mining.limits import subsets, too_many

_REMEDIES = "Raise min_confidence, min_support or min_count, set max_len or max_rhs"


@dataclass(frozen=True)
class Sides:
    """The items allowed on each side, as tables with `name`. None allows all."""

    left: Table | None = None
    right: Table | None = None

    def focus(self, run: Run) -> Focus:
        """Every rule holds an item of each listed side, so the shorter list anchors the search."""
        listed = [side for side in (self.right, self.left) if side]
        return Focus(
            allowed=run.view("engine/union", tables=listed) if len(listed) == 2 else None,
            anchors=min(listed, key=lambda side: side.rows, default=None),
        )


class RuleMaker:
    """A rule's side is the number of an itemset, which `names` turns into its items."""

    def __init__(
        self,
        run: Run,
        encoded: Encoded,
        baskets: Table,
        itemsets: Table,
        sides: Sides,
        max_rhs: int | None,
    ) -> None:
        self._run, self._groups, self._max_rhs = run, encoded.census.groups, max_rhs
        if anchors := sides.focus(run).anchors:
            listed, baskets = encoded.named_set(run, anchors), run.spread(baskets)
            itemsets = with_unanchored(run, itemsets, listed, baskets, encoded.items, encoded.form)
        known = run.table(
            "mining/lattice/known", itemsets=itemsets, groups=self._groups, sets=encoded.sets
        )
        self._known = {"known": known, **encoded.form}
        self._left = sides.left and encoded.named_set(run, sides.left)
        self._right = sides.right and encoded.named_set(run, sides.right)
        self._steps = run.table("mining/lattice/steps", right=self._right, **self._known)
        self.names = Table(run.view("mining/rules/names", **self._known).sql, known.rows)

    def rules(self, min_confidence: float, limit: int) -> Table:
        """grp, lhs, rhs, count, lhs_count, rhs_count, n, lhs_length, rhs_length."""
        run = self._run
        run.progress("Making rules")
        spent: list[Table] = []
        splits, made = self._seeds(min_confidence), 0
        # While the limit could yet be passed, the splits are made a level at a time.
        while True:
            shapes = run.rows("mining/rules/moves_left", splits=splits, max_rhs=self._max_rhs)
            if (at_most := made + _moves(shapes)) <= limit:
                break
            at_least = made + _moves(shapes, 1) if min_confidence else at_most
            if at_least > limit:
                raise too_many("rules to test", at_least, limit, len(spent) + 1, _REMEDIES)
            spent.append(splits)
            splits = run.table("engine/rows", table=self._moved(run.spread(splits), min_confidence))
            made += splits.rows
        level = Table("corrsql_level")
        following = self._moved(level, min_confidence)
        rest = run.view("engine/recursion", level=level, first=splits, following=following)
        every = run.view("engine/union", tables=[*spent, rest])
        rules = run.table("mining/rules/counts", splits=every, groups=self._groups)
        run.drop(*spent, splits)
        return rules

    def best_confidence(self) -> float | None:
        """The highest confidence of any rule, if there is a rule."""
        seeds = self._seeds(0)
        simplest = self._run.view("engine/union", tables=[seeds, self._moved(seeds, 0)])
        best = self._run.row("mining/rules/best_confidence", splits=simplest)
        return None if best.confidence is None else float(best.confidence)

    def without_redundant(self, rules: Table) -> Table:
        run, steps = self._run, self._steps
        if self._right:
            steps = run.table("mining/lattice/steps", right=None, **self._known)
        return run.table("mining/rules/nonredundant", rules=rules, steps=steps)

    def _seeds(self, min_confidence: float) -> Table:
        return self._run.table(
            "mining/rules/seeds",
            left=self._left,
            right=self._right,
            max_rhs=self._max_rhs,
            min_confidence=literal(min_confidence),
            **self._known,
        )

    def _moved(self, splits: Table, min_confidence: float) -> Table:
        return self._run.view(
            "mining/rules/move",
            splits=splits,
            steps=self._steps,
            max_rhs=self._max_rhs,
            min_confidence=literal(min_confidence),
        )


def _moves(shapes: list[Any], levels: int = sys.maxsize) -> int:
    """How many splits the next levels make, if none is dropped."""
    return sum(row.splits * (subsets(row.movable, min(row.room, levels)) - 1) for row in shapes)
