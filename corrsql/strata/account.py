"""stratify="auto": checks rules by all their causes together."""

from dataclasses import replace
from typing import Any, NamedTuple

from corrsql.counting.rules import GivenRules
from corrsql.engine import Run, Table
from corrsql.engine.symbols import both, either, pick
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.notes import Name
from corrsql.strata import third_items
from corrsql.strata.causes import Causes, find_causes
from corrsql.strata.counts import Counts, Layout, Strata, Tests
from corrsql.strata.estimates import estimate
from corrsql.strata.factors import Factors
from corrsql.strata.nesting import Factor, nest
from corrsql.strata.tables import Part
from corrsql.strata.told import told_causes
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE, NOTHING

# A cause with more strata than this is not looked at for strata that lean both ways.
_FEW_STRATA = 100


class _Counted(NamedTuple):
    given: GivenRules
    tests: Tests
    # The counts behind the base estimates, and those in every partition.
    by_size: Counts
    by_cause: Table | None
    # Those of sql/strata/factors.sql, and of sql/strata/account.sql.
    factors: Table | None
    expected: Table


class Account:
    """It finds the causes and lays the baskets out once, for any number of rules.

    One that is `for_comparison` must not differ between groups by chance. It takes every factor as
    it is measured, and leaves out the thin causes and the third item. If the rules are known to be
    `apart` within customers, that bears out a negative lean. A macro tries fewer causes.
    """

    def __init__(
        self, transactions: Transactions, min_effect: Any, *, for_comparison: bool, apart: bool
    ) -> None:
        self._for_comparison, self._apart = for_comparison, apart
        self._transactions, self._min_effect = transactions, min_effect
        steps = self._steps = transactions.steps
        causes, factors = steps.strategy(self._find, lambda: told_causes(transactions))
        self.untried = causes.untried
        self._factors = Factors(transactions, causes, factors, tested=not for_comparison)
        # With `then`, neighbouring baskets of a customer share their later items.
        has_tastes = any(cause.is_customer for cause in causes.tried)
        self._clustered = bool(transactions.source.unpaired) or not has_tastes
        # The ties to third items that have been measured, for any batch of rules.
        self._ties: list[Table] = []
        self._size = pick(causes.by_size, BASKET_SIZE, NOTHING)
        # With `then` the size is that of the later basket, in which the left side takes no room.
        is_plain = bool(transactions.source.unpaired)
        columns, by_size = (
            ["band"] * (is_plain and causes.by_size),
            both(causes.by_size, not is_plain),
        )
        self.layout = Layout.of(
            transactions, Strata.of(steps, self._factors.placed, columns, by_size)
        )

    def _find(self, run: Run) -> tuple[Causes, list[Factor]]:
        run.progress("Finding the causes")
        causes = find_causes(run, self._transactions, ample=self._for_comparison)
        factors = nest(run, causes, self._transactions.totals.baskets)
        public = run.record.public_names
        public |= {
            each.name: " × ".join(public.get(cause.name, cause.name) for cause in each.own)
            for each in factors
        }
        tried = [*[BASKET_SIZE] * causes.by_size, *(factor.name for factor in factors)]
        run.note(
            "tried" if tried else "nothing_tried",
            columns=list(map(Name, tried)),
            third=not (self._for_comparison or self._apart),
        )
        return causes, factors

    def check(self, rows: Table, kind: str) -> tuple[Table, Table, list[Part], Table]:
        """The rules' sides; each test's verdict; the counts to show; and each rule's factors."""
        steps, names = self._steps, self._factors.names
        counted = self._count(
            GivenRules(self._transactions, rows, kind, slots=self.layout.slots), rows
        )
        tests, expected = counted.tests, counted.expected
        thirds = steps.peek(lambda run: self._third_items(run, counted, rows, kind))
        chosen, leading, parts = steps.peek(lambda run: self._shown(run, counted)) or (
            None,
            None,
            [],
        )

        estimates = steps.view(
            "strata/account.estimates",
            expected=expected,
            thirds=thirds,
            leading=leading,
            clustered=self._clustered,
            apart=self._apart,
        )
        verdicts = steps.table(
            "strata/verdicts", estimates=steps.stored(estimates), min_effect=self._min_effect
        )
        breakdown = steps.table(
            "strata/account.breakdown",
            expected=expected,
            size=self._size,
            is_listed=either(self._size == BASKET_SIZE, not names),
            factors=counted.factors,
            names=names,
            thirds=thirds,
        )
        blamed = steps.view(
            "strata/account.blamed",
            verdicts=verdicts,
            breakdown=breakdown,
            leading=chosen,
            names=names,
            size=self._size,
            confounded=list(CONFOUNDED),
        )
        steps.drop(*filter(None, [counted.by_cause]))
        factors = steps.table("strata/account.by_rule", sides=tests.sides, breakdown=breakdown)
        return tests.sides, blamed, parts, factors

    def _count(self, given: GivenRules, rows: Table) -> _Counted:
        steps, layout = self._steps, self.layout
        # The customer's own factor allows for habits, so the items' design effects are not needed.
        tests = Tests.of(given, rows, layout, clustered=False)
        counts = steps.stored(tests.support.counts)
        base, by_size = estimate(tests, layout.strata, counts, self._min_effect)
        by_cause, factors = self._factors.of(tests, layout.slots)
        sized = steps.table(
            "strata/account.by_size",
            base=base,
            tests=tests.table,
            counts=pick(layout.strata.by_size, counts),
            labels=layout.strata.labels,
        )
        factors = factors and steps.table(
            "strata/account.capped", factors=factors, sized=sized, crossed=self._factors.crossed
        )
        expected = steps.table("strata/account.expected", sized=sized, factors=factors)
        return _Counted(given, tests, by_size, by_cause, factors, expected)

    def _third_items(self, run: Run, counted: _Counted, rows: Table, kind: str) -> Table | None:
        """A rule's ties to a third item are measured as its own is, beyond the other causes."""
        if self._for_comparison or self._apart:
            return None
        transactions = self._transactions
        own = rows, kind, counted.tests.sides, counted.expected
        if not (trials := third_items.trials(run, counted.given, *own)):
            return None
        self._ties.append(third_items.ties(run, *own))
        ties = run.union(*self._ties)
        if (links := run.table("strata/third_items.links", trials=trials, ties=ties)).rows:
            given = GivenRules(transactions, links, "rules", slots=self.layout.slots)
            links = run.view("strata/cells.untested", rows=given.recounted(links))
            more = self._count(given, links)
            self._ties.append(
                third_items.ties(run, links, "rules", more.tests.sides, more.expected)
            )
            run.drop(*filter(None, [more.by_cause]))
        ties = run.union(*self._ties)
        return third_items.factors(run, trials, ties, counted.expected, transactions.source)

    def _shown(self, run: Run, counted: _Counted) -> tuple[Table | None, Table | None, list[Part]]:
        """As `_leading`, with the counts by size of the other tests."""
        tests, (chosen, leading, parts) = counted.tests, self._leading(run, counted)
        others = chosen and run.view("strata/leading.others", tests=tests.table, chosen=chosen)
        sized = others or tests.table, self.layout.strata, counted.by_size, [self._size]
        return chosen, leading, [*parts, Part.of(run, tests.sides, *sized)]

    def _leading(
        self, run: Run, counted: _Counted
    ) -> tuple[Table | None, Table | None, list[Part]]:
        """Each test's leading cause, unless that is the size; and its estimate in those strata."""
        step, labels, names = "strata/leading", self._factors.labels, self._factors.names
        if not labels:
            return None, None, []
        chosen = run.table(
            f"{step}.chosen",
            tests=counted.tests.table,
            expected=counted.expected,
            factors=counted.factors,
            min_effect=self._min_effect,
            few=_FEW_STRATA,
            counts=counted.by_cause,
            labels=labels,
        )
        if not chosen.rows:
            return None, None, []
        table = run.table(
            f"{step}.tests", tests=counted.tests.table, chosen=chosen, causes=len(names)
        )
        counts = run.table(
            f"{step}.counts", tests=table, causes=len(names), counts=counted.by_cause, labels=labels
        )
        strata, tests = (
            Strata(["label"], False, labels, labels),
            replace(counted.tests, table=table),
        )
        estimates, kept = estimate(tests, strata, counts, self._min_effect, len(names))
        return chosen, estimates, [Part.of(run, tests.sides, table, strata, kept, names)]
