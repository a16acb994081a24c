"""Counts the sides of rules in strata, and makes their 2x2 tables."""

from dataclasses import dataclass
from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.counting.support import Words, support
from corrsql.engine import Steps, Table
from corrsql.engine.symbols import pick
from corrsql.errors import LimitError

MOST_TERMS = 5_000_000


@dataclass(frozen=True)
class Strata:
    """One way to part the baskets."""

    # The columns of the baskets that name a stratum, and whether their size does too.
    columns: list[str]
    by_size: Any
    # stratum, grp, those columns, size, n.
    labels: Table
    # The baskets, with their `stratum`.
    baskets: Table

    @classmethod
    def of(cls, steps: Steps, baskets: Table, columns: list[str], by_size: Any) -> "Strata":
        known = {"baskets": baskets, "strata": columns, "by_size": by_size}
        labels = steps.table("counting/rules.labels", **known)
        labelled = steps.view("counting/rules.labelled", labels=labels, **known)
        return cls(columns, by_size, labels, steps.named(labelled))


@dataclass(frozen=True)
class Counts:
    """Far smaller than the tables themselves, since rules share their sides and 0 is not stored."""

    # test, shorter_node, longer_node, joint_node, total_node.
    tests: Table
    # node, stratum, count: of the sides, and of all of a stratum's baskets.
    counts: Table
    totals: Table


class Tests:
    """The tests of the given rules, as sql/strata/cells.sql describes, and the sets they count."""

    def __init__(self, given: GivenRules, rows: Table, by_size: Any) -> None:
        steps = self.steps = given.steps
        self.transactions, source = given.transactions, given.transactions.source
        # rule, test, grp, shorter, longer, items, turned.
        self.sides = steps.table("strata/cells.sides", rules=given.rules, rows=rows)
        known = {"sides": self.sides, "last_item": given.words.last_item}
        lines = pick(source.customer, given.lines)
        self.pooled = steps.table(
            "strata/cells.pooled", rows=rows, lines=lines, keys=source.keys, **known
        )
        self._parts, self._terms = steps.branch(by_size, self._subsets, (None, None))
        sets = steps.view("strata/cells.sets", terms=self._terms, **known)
        sizes = steps.view("strata/cells.size_lines", slots=given.slots, **known)
        words = steps.union(given.words.table, steps.table("counting/words.pack", lines=sizes))
        last_item = steps.scalar("strata/cells.last_item", **known)
        self.support = support(steps, sets, Words(steps.named(words), last_item))
        self.table = steps.table("strata/cells.tests", nodes=self.support.nodes, **known)

    def counts(self, strata: Strata, counts: Table) -> tuple[Counts, Counts]:
        """The counts in the strata that are tested; and by whole size, if size is among them."""
        steps = self.steps
        totals = steps.table("strata/cells.totals", labels=strata.labels)
        whole = self.table, counts, totals
        tested = steps.branch(strata.by_size, lambda: self._by_size(strata, counts, totals), whole)
        return Counts(*tested), Counts(*whole)

    def _subsets(self) -> tuple[Table, Table]:
        steps = self.steps
        parts = steps.table("strata/sizes.parts", sides=self.sides)
        fault = "strata/sizes.terms_fault"
        few = steps.require(parts, fault, LimitError, parts=parts, most=MOST_TERMS)
        return parts, steps.table("strata/sizes.terms", parts=few)

    def _by_size(self, strata: Strata, counts: Table, totals: Table) -> tuple[Table, Table, Table]:
        steps = self.steps
        counts = steps.table(
            "strata/sizes.counts",
            terms=self._terms,
            nodes=self.support.nodes,
            counts=steps.union(counts, totals),
            labels=strata.labels,
            strata=strata.columns,
        )
        tests = steps.table("strata/sizes.tests", sides=self.sides, parts=self._parts)
        return tests, counts, steps.table("strata/sizes.totals", counts=counts, parts=self._parts)
