"""The check of a result's rules: within the strata that were named, or by all causes together."""

from functools import cached_property
from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.engine import Table
from corrsql.engine.symbols import both, either, pick, unless
from corrsql.strata.account import Account
from corrsql.strata.counts import Layout, Strata, Tests
from corrsql.strata.estimates import estimate
from corrsql.strata.tables import Part, StrataCounts
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import Lines

_BY_RULE = "strata/cells.by_rule"
COLUMNS = (
    *("adjusted_lift", "adjusted_odds_ratio", "adjusted_odds_ratio_low"),
    *("adjusted_odds_ratio_high", "adjusted_p", "homogeneity_p", "strata", "strata_positive"),
    *("strata_negative", "all_strata_reverse", "verdict", "adjusted_lift_low"),
)
_OF_AN_ACCOUNT = (*COLUMNS[:-1], "explained_by", COLUMNS[-1])


def is_stratified(source: Lines) -> Any:
    return either(source.stratum_names, source.by_size, source.auto)


def columns(source: Lines) -> Any:
    return pick(source.auto, [*_OF_AN_ACCOUNT, "excess"], [*COLUMNS, "excess"])


class Check:
    """It reads the baskets once, for any number of rules."""

    def __init__(
        self,
        transactions: Transactions,
        min_effect: Any,
        *,
        for_comparison: bool = False,
        apart: bool = False,
    ) -> None:
        """For `for_comparison` and `apart`, see `Account`."""
        self._transactions, self._min_effect = transactions, min_effect
        self._purpose = {"for_comparison": for_comparison, "apart": apart}

    @cached_property
    def _account(self) -> Account:
        return Account(self._transactions, self._min_effect, **self._purpose)

    @cached_property
    def _named(self) -> Layout:
        return _named_layout(self._transactions)

    @property
    def layout(self) -> Layout:
        return self._account.layout if self._transactions.source.auto else self._named

    @property
    def slots(self) -> Table | None:
        """The baskets' slots, if a run's check lays them out."""
        steps, source = self._transactions.steps, self._transactions.source
        return steps.peek(lambda _: self.layout.slots if is_stratified(source) else None)

    def untried(self, why: str) -> list[str]:
        """The columns that `auto` did not try as causes, for one of strata/causes.py's reasons."""
        return self._account.untried.get(why, []) if self._transactions.source.auto else []

    def estimates(self, counted: Table, kind: str) -> Table:
        """The same as `of`, for rules that were only counted. Their verdicts mean nothing."""
        return self.of(self._transactions.steps.view("strata/cells.untested", rows=counted), kind)[
            0
        ]

    def of(self, rows: Table, kind: str) -> tuple[Table, StrataCounts | None]:
        """The rows of sql/strata/cells.sql's `by_rule`; and in a run, the counts behind them.

        The numbered `rows` have their 2x2 table, `significant`, corrsql_log_level and
        corrsql_design_effect.
        """
        steps, auto = self._transactions.steps, self._transactions.source.auto
        steps.progress("Checking the strata")
        accounted = steps.branch(auto, lambda: self._by_causes(rows, kind), (None, None))
        table, counts = steps.branch(unless(auto), lambda: self._by_strata(rows, kind), accounted)
        return table, counts

    def _by_causes(self, rows: Table, kind: str) -> tuple[Table, StrataCounts | None]:
        steps, source = self._transactions.steps, self._transactions.source
        sides, checks, parts, factors = self._account.check(rows, kind)
        table = steps.view(_BY_RULE, sides=sides, checks=checks, columns=_OF_AN_ACCOUNT)
        return table, steps.peek(lambda _: StrataCounts(parts, factors, source))

    def _by_strata(self, rows: Table, kind: str) -> tuple[Table, StrataCounts | None]:
        transactions, layout = self._transactions, self._named
        steps, source = transactions.steps, transactions.source
        tests = Tests.of(GivenRules(transactions, rows, kind, slots=layout.slots), rows, layout)
        counts, sides = steps.stored(tests.support.counts), tests.sides
        estimates, counted = estimate(tests, layout.strata, counts, self._min_effect)
        checks = steps.view("strata/verdicts", estimates=estimates, min_effect=self._min_effect)
        table = steps.view(_BY_RULE, sides=sides, checks=checks, columns=COLUMNS)
        part = steps.peek(lambda run: Part.of(run, sides, tests.table, layout.strata, counted))
        return table, part and StrataCounts([part], None, source)


def _named_layout(transactions: Transactions) -> Layout:
    steps, source = transactions.steps, transactions.source
    with steps.blame(source.failure):
        found = steps.table(
            "counting/rules.baskets",
            lines=transactions.lines,
            shape=transactions.shape,
            strata=source.strata,
            sized=True,
        )
    one_row_each = steps.peek(
        lambda _: not source.weight and found.rows == transactions.totals.baskets
    )
    whole = steps.branch(
        both(source.stratum_names, not one_row_each),
        lambda: steps.require(
            found,
            "strata/cells.varying_fault",
            baskets=found,
            keys=transactions.shape.keys,
            strata=source.strata,
            names=source.stratum_names,
        ),
        found,
    )
    baskets = steps.branch(
        source.by_size,
        lambda: steps.require(
            whole, "strata/sizes.one_size_fault", baskets=found, prefixes=source.prefixes
        ),
        whole,
    )
    baskets = steps.named(steps.union(baskets))
    return Layout.of(transactions, Strata.of(steps, baskets, source.strata, source.by_size))
