"""stratify="auto": checks rules by all their causes together."""

from dataclasses import replace
from typing import NamedTuple

from corrsql.counting.rules import GivenRules
from corrsql.engine import Run, Table
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.notes import Name
from corrsql.strata import third_items
from corrsql.strata.causes import find_causes
from corrsql.strata.counts import Counts, Layout, Strata, Tests
from corrsql.strata.estimates import estimate
from corrsql.strata.factors import Factors
from corrsql.strata.tables import Part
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
    it is measured, and leaves out the thin causes and the third item.
    """

    def __init__(
        self, run: Run, transactions: Transactions, min_effect: float, for_comparison: bool
    ) -> None:
        self._for_comparison = for_comparison
        self._run, self._transactions, self._min_effect = run, transactions, min_effect
        run.progress("Finding the causes")
        causes = find_causes(run, transactions, ample=for_comparison)
        self.too_thin = causes.too_thin
        self._factors = Factors(run, transactions, causes, tested=not for_comparison)
        # With `then`, neighbouring baskets of a customer share their later items.
        has_tastes = any(cause.is_customer for cause in causes.tried)
        self._clustered = bool(transactions.source.unpaired) or not has_tastes
        # The ties to third items that have been measured, for any batch of rules.
        self._ties: list[Table] = []
        self._size = BASKET_SIZE if causes.by_size else NOTHING
        # With `then` the size is that of the later basket, in which the left side takes no room.
        is_plain = bool(transactions.source.unpaired)
        columns = ["band"] * (causes.by_size and is_plain)
        strata = Strata.of(run, self._factors.placed, columns, causes.by_size and not is_plain)
        self.layout = Layout.of(transactions, strata)
        tried = [*[BASKET_SIZE] * causes.by_size, *self._factors.names]
        run.note(
            "tried" if tried else "nothing_tried",
            columns=list(map(Name, tried)),
            third=not for_comparison,
        )

    def check(self, rows: Table, kind: str) -> tuple[Table, Table, list[Part], Table]:
        """The rules' sides; each test's verdict; the counts to show; and each rule's factors."""
        run, names, strata = self._run, self._factors.names, self.layout.strata
        counted = self._count(
            GivenRules(self._transactions, rows, kind, slots=self.layout.slots), rows
        )
        tests, expected = counted.tests, counted.expected
        thirds = None if self._for_comparison else self._third_items(counted, rows, kind)
        chosen, leading, parts = self._leading(counted)
        others = chosen and run.view("strata/leading.others", tests=tests.table, chosen=chosen)
        parts.append(
            Part.of(run, tests.sides, others or tests.table, strata, counted.by_size, [self._size])
        )

        estimates = run.view(
            "strata/account.estimates",
            expected=expected,
            thirds=thirds,
            leading=leading,
            clustered=self._clustered,
        )
        verdicts = run.table(
            "strata/verdicts", estimates=run.stored(estimates), min_effect=self._min_effect
        )
        breakdown = run.table(
            "strata/account.breakdown",
            expected=expected,
            size=self._size if self._size == BASKET_SIZE or not names else None,
            factors=counted.factors,
            names=names,
            thirds=thirds,
        )
        blamed = run.view(
            "strata/account.blamed",
            verdicts=verdicts,
            breakdown=breakdown,
            leading=chosen,
            names=names,
            size=self._size,
            confounded=list(CONFOUNDED),
        )
        run.drop(*filter(None, [counted.by_cause]))
        factors = run.table("strata/account.by_rule", sides=tests.sides, breakdown=breakdown)
        return tests.sides, blamed, parts, factors

    def _count(self, given: GivenRules, rows: Table) -> _Counted:
        run, layout = self._run, self.layout
        # The customer's own factor allows for habits, so the items' design effects are not needed.
        tests = Tests.of(given, rows, layout, clustered=False)
        counts = run.stored(tests.support.counts)
        base, by_size = estimate(tests, layout.strata, counts, self._min_effect)
        by_cause, factors = self._factors.of(tests, layout.slots)
        sized = run.table(
            "strata/account.by_size",
            base=base,
            tests=tests.table,
            counts=counts if layout.strata.by_size else None,
            labels=layout.strata.labels,
        )
        factors = factors and run.table("strata/account.capped", factors=factors, sized=sized)
        expected = run.table("strata/account.expected", sized=sized, factors=factors)
        return _Counted(given, tests, by_size, by_cause, factors, expected)

    def _third_items(self, counted: _Counted, rows: Table, kind: str) -> Table | None:
        """A rule's ties to a third item are measured as its own is, beyond the other causes."""
        run, transactions = self._run, self._transactions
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
        then = bool(transactions.source.unpaired)
        return third_items.factors(run, trials, run.union(*self._ties), counted.expected, then=then)

    def _leading(self, counted: _Counted) -> tuple[Table | None, Table | None, list[Part]]:
        """Each test's leading cause, unless that is the size; and its estimate in those strata."""
        run, step, labels, names = (
            self._run,
            "strata/leading",
            self._factors.labels,
            self._factors.names,
        )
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
