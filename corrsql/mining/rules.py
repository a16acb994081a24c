"""Splits frequent itemsets into rules, by Agrawal and Srikant's ap-genrules."""

from dataclasses import dataclass
from typing import Any

from corrsql.engine import Run, Table, literal
from corrsql.mining.encoding import Encoded, Focus
from corrsql.mining.given import count_sets
from corrsql.mining.itemsets import within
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
    def __init__(
        self,
        run: Run,
        encoded: Encoded,
        baskets: Table,
        itemsets: Table,
        sides: Sides,
        max_rhs: int | None,
    ) -> None:
        self._run, self._encoded, self._sides = run, encoded, sides
        self._form: dict[str, Any] = {"sets": encoded.sets, "max_rhs": max_rhs}
        self._known = itemsets
        if anchors := sides.focus(run).anchors:
            missing = run.table(
                "mining/rules/unanchored",
                itemsets=itemsets,
                anchors=encoded.named_set(run, anchors),
                sets=encoded.sets,
            )
            counted = count_sets(run, encoded, baskets, missing)
            self._known = run.table("engine/union", tables=[itemsets, counted])
        self._seeds = run.view(
            "mining/rules/seeds",
            itemsets=itemsets,
            left=sides.left and encoded.named_set(run, sides.left),
            right=sides.right and encoded.named_set(run, sides.right),
            dictionary=encoded.dictionary,
            **self._form,
        )

    def rules(self, min_confidence: float, limit: int) -> Table:
        """grp, lhs, rhs, count, lhs_count, rhs_count, n."""
        run = self._run
        run.progress("Making rules")
        found = [self._confident(self._seeds, min_confidence)] if self._sides.left else []
        splits = found[0] if found else run.table("engine/rows", table=self._seeds)
        while moves := self._moves_left(splits, min_confidence):
            if (total := moves + sum(table.rows for table in found)) > limit:
                raise too_many("rules to test", total, limit, len(found) + 1, _REMEDIES)
            splits = self._confident(self._moved(run.spread(splits)), min_confidence)
            found.append(splits)
        return run.table(
            "mining/rules/counts",
            splits=run.view("engine/union", tables=found or [self._confident(splits, 2)]),
            known=self._known,
            groups=self._encoded.census.groups,
            unsorted=bool(self._sides.left),
            sets=self._encoded.sets,
        )

    def best_confidence(self) -> float | None:
        """The highest confidence of any rule, if there is a rule."""
        simplest = self._confident(self._moved(self._seeds), 0)
        counts = [simplest, self._confident(self._seeds, 0)] if self._sides.left else [simplest]
        splits = self._run.view("engine/union", tables=counts)
        best = self._run.row("finishing/best_confidence", splits=splits, sets=self._encoded.sets)
        return None if best.confidence is None else float(best.confidence)

    def _moved(self, splits: Table) -> Table:
        return self._run.view("mining/rules/move", splits=splits, **self._form)

    def _confident(self, splits: Table, min_confidence: float) -> Table:
        return self._run.table(
            "mining/rules/confident",
            splits=splits,
            known=self._known,
            min_confidence=literal(min_confidence),
        )

    def _moves_left(self, splits: Table, min_confidence: float) -> int:
        """The splits that the next step makes; or all later steps, if none can be dropped."""
        return sum(
            row.splits
            * (subsets(row.movable, min(row.room, 1) if min_confidence else row.room) - 1)
            for row in self._run.rows("mining/rules/moves_left", splits=splits, **self._form)
        )


def without_redundant(run: Run, encoded: Encoded, rules: Table) -> Table:
    numbered = run.table("mining/rules/numbered", rules=rules)
    containment = within(run, encoded, numbered, ["grp", "rhs"])
    return run.table("mining/rules/nonredundant", rules=numbered, within=containment)
