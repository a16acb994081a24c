"""Counts the sides of rules in strata, and makes their 2x2 tables."""

from dataclasses import dataclass
from typing import Any, Self

from corrsql.counting.rules import GivenRules, lay_out
from corrsql.counting.support import Support, Words, support
from corrsql.engine import Steps, Table
from corrsql.engine.symbols import pick
from corrsql.errors import LimitError
from corrsql.transactions.frequencies import Transactions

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
    def of(cls, steps: Steps, baskets: Table, columns: list[str], by_size: Any) -> Self:
        labels = steps.table(
            "counting/rules.labels", baskets=baskets, strata=columns, by_size=by_size
        )
        labelled = steps.view(
            "counting/rules.labelled",
            baskets=baskets,
            labels=labels,
            strata=columns,
            by_size=by_size,
        )
        return cls(columns, by_size, labels, steps.named(labelled))


@dataclass(frozen=True)
class Layout:
    """The baskets as bits, stratum by stratum. It serves any rules."""

    strata: Strata
    slots: Table
    # Those of sql/strata/sizes.sql, if basket size is among the strata.
    item_counts: Table | None
    overlaps: Table | None

    @classmethod
    def of(cls, transactions: Transactions, strata: Strata) -> Self:
        steps = transactions.steps

        def by_size() -> tuple[Table, Table]:
            counts = steps.table(
                "strata/sizes.item_counts",
                lines=transactions.lines,
                baskets=strata.baskets,
                shape=transactions.shape,
            )
            return counts, steps.table("strata/sizes.overlaps", counts=counts)

        sized = steps.branch(strata.by_size, by_size, (None, None))
        return cls(strata, lay_out(transactions, strata.baskets), *sized)


@dataclass(frozen=True)
class Counts:
    """Far smaller than the tables themselves, since rules share their sides and 0 is not stored."""

    # test, shorter_node, longer_node, joint_node, total_node.
    tests: Table
    # node, stratum, count: of the sides, and of all of a stratum's baskets.
    counts: Table
    totals: Table


@dataclass(frozen=True)
class Tests:
    """The tests of some rules, as sql/strata/cells.sql describes, and the sets that they count."""

    steps: Steps
    # rule, test, grp, shorter, longer, items, turned.
    sides: Table
    # Each test's nodes; and its table over all the baskets.
    table: Table
    pooled: Table
    support: Support
    # Those of sql/strata/sizes.sql, if basket size is among the strata.
    parts: Table | None
    terms: Table | None
    overlaps: Table | None

    @classmethod
    def of(cls, given: GivenRules, rows: Table, layout: Layout, *, clustered: bool = True) -> Self:
        """If `clustered`, a negative lean has the design effect of its items' customers."""
        steps, transactions, source = given.steps, given.transactions, given.transactions.source
        sides = steps.table("strata/cells.sides", rules=given.rules, rows=rows)
        lines = pick(clustered and source.customer, given.lines)
        pooled = steps.table(
            "strata/cells.pooled", rows=rows, sides=sides, lines=lines, keys=transactions.shape.keys
        )
        parts, terms = steps.branch(
            layout.strata.by_size, lambda: _subsets(steps, sides), (None, None)
        )

        sizes = steps.view(
            "strata/cells.size_lines",
            slots=given.slots,
            sides=sides,
            last_item=given.words.last_item,
        )
        words = steps.union(given.words.table, steps.table("counting/words.pack", lines=sizes))
        counted = support(
            steps,
            steps.view(
                "strata/cells.sets", sides=sides, terms=terms, last_item=given.words.last_item
            ),
            Words(
                steps.named(words),
                steps.scalar(
                    "strata/cells.last_item", sides=sides, last_item=given.words.last_item
                ),
            ),
        )
        table = steps.table(
            "strata/cells.tests", sides=sides, nodes=counted.nodes, last_item=given.words.last_item
        )
        return cls(steps, sides, table, pooled, counted, parts, terms, layout.overlaps)

    def counts(self, strata: Strata, counts: Table) -> tuple[Counts, Counts]:
        """The counts in the strata that are tested; and by whole size, if size is among them."""
        steps = self.steps
        totals = steps.table("strata/cells.totals", labels=strata.labels)

        def by_other_items() -> tuple[Table, Table, Table]:
            sized = steps.table(
                "strata/sizes.counts",
                terms=self.terms,
                nodes=self.support.nodes,
                counts=steps.union(counts, totals),
                labels=strata.labels,
                strata=strata.columns,
            )
            tests = steps.table("strata/sizes.tests", sides=self.sides, parts=self.parts)
            return tests, sized, steps.table("strata/sizes.totals", counts=sized, parts=self.parts)

        whole = self.table, counts, totals
        return Counts(*steps.branch(strata.by_size, by_other_items, whole)), Counts(*whole)


def _subsets(steps: Steps, sides: Table) -> tuple[Table, Table]:
    parts = steps.table("strata/sizes.parts", sides=sides)
    few = steps.require(parts, "strata/sizes.terms_fault", LimitError, parts=parts, most=MOST_TERMS)
    return parts, steps.table("strata/sizes.terms", parts=few)
