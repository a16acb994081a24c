"""Chooses the findings that are listed: in their order, and one for each family."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from corrsql.analysis.value import numbers_checked, worths
from corrsql.engine import Run, Table
from corrsql.engine.symbols import both, either, unless
from corrsql.parameters import Findings
from corrsql.plans.finishing import RankedRows, valued
from corrsql.plans.ordering import Order
from corrsql.transactions.frequencies import Transactions

_STEP, _FAMILIES = "plans/choosing", "plans/families"


class Wanted(NamedTuple):
    order: Order
    top: Any
    per_item: Any
    # Those of analysis/value.py, if the lines have a value.
    worths: Any

    @classmethod
    def of(cls, counted: Transactions, order: Order, top: Any, given: Findings) -> Self:
        by_basket, per_item = either(order.by_value, given.direction == "negative"), given.per_item
        known = counted.steps.branch(
            counted.source.value, lambda: numbers_checked(counted, worths(counted, by_basket))
        )
        return cls(order, top, per_item, known)

    def with_standing(self, judged: RankedRows, slots: Table | None) -> RankedRows:
        """The judged rules, with the values of those that passed if they are ranked by them."""
        steps = judged.transactions.steps

        def with_values() -> Table:
            passed = steps.table(f"{_STEP}.passed", judged=judged.rows)
            return steps.stored(valued(judged, self.worths, slots, passed).rows)

        return replace(judged, rows=steps.branch(self.order.by_value, with_values, judged.rows))


class Folded(NamedTuple):
    """The rules that were folded out of the `top`: in all, and at most in one group."""

    rules: int
    most: int
    # Whether others have taken all of their places.
    is_filled: bool


class Choice:
    def __init__(self, counted: Transactions, judged: Table, wanted: Wanted) -> None:
        self._steps, self._wanted, self._then = counted.steps, wanted, counted.source.unpaired
        steps, (order, top, per_item, _) = self._steps, wanted
        self._found = steps.table(f"{_STEP}.found", judged=judged, order=order, per_item=per_item)
        self._folds = both(top, unless(per_item), not self._then)
        if not self._then:
            items = self._items = steps.table(f"{_FAMILIES}.items", judged=judged)
            self._mentions = steps.table(f"{_FAMILIES}.mentions", found=self._found, items=items)
            self._members = self._families(judged)
        rounds = steps.branch(self._folds, self._rounds)
        self._best = steps.table(f"{_STEP}.best", found=self._found, rounds=rounds, top=top)

    def listed(self) -> Table:
        """The rows of the result, with their places and families."""
        steps, best = self._steps, self._best
        if self._then:
            return steps.table(f"{_FAMILIES}.own", best=best)
        step = f"{_FAMILIES}.named"
        return steps.table(step, best=best, members=self._members, items=self._items)

    def floors(self) -> Table:
        """grp, and the standing that a further rule needs to be among the `top`."""
        order, top, *_ = self._wanted
        return self._steps.table(f"{_STEP}.floors", best=self._best, order=order, top=top)

    def bridges(self, names: Table) -> Table | None:
        """The pairs of a search that might join two of the listed families."""
        if not self._folds:
            return None
        tables = {"best": self._best, "members": self._members, "items": self._items}
        return self._steps.table(f"{_FAMILIES}.bridges", names=names, **tables)

    @cached_property
    def folded(self) -> Folded:
        assert isinstance(self._steps, Run)
        if not self._folds:
            return Folded(0, 0, is_filled=True)
        step, top = f"{_STEP}.folded", self._wanted.top
        return Folded(*self._steps.row(step, found=self._found, best=self._best, top=top))

    def _families(self, judged: Table) -> Table:
        steps, mentions = self._steps, self._mentions
        links = steps.table(f"{_FAMILIES}.links", judged=judged, items=self._items)
        families = steps.fixpoint(
            steps.table(f"{_FAMILIES}.seeds", mentions=mentions),
            lambda level, _: steps.view(f"{_FAMILIES}.grown", families=level, links=links),
            at_once=True,
        )
        return steps.table(f"{_FAMILIES}.members", families=families)

    def _rounds(self) -> Table:
        steps = self._steps
        covers = steps.table(f"{_FAMILIES}.covers", members=self._members, mentions=self._mentions)
        rounds = steps.fixpoint(
            steps.view(f"{_FAMILIES}.waiting", found=self._found),
            lambda level, _: steps.view(f"{_FAMILIES}.folded", round=level, covers=covers),
            at_once=True,
        )
        return steps.stored(rounds)
