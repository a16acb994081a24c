"""The check of a result's rules: within the strata that were named, or by all causes together."""

from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.engine import Run, Table
from corrsql.engine.symbols import both
from corrsql.strata.account import Account
from corrsql.strata.counts import Layout, Strata, Tests
from corrsql.strata.estimates import estimate
from corrsql.strata.tables import Part, StrataCounts
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import Lines

COLUMNS = (
    *("adjusted_lift", "adjusted_odds_ratio", "adjusted_odds_ratio_low"),
    *("adjusted_odds_ratio_high", "adjusted_p", "homogeneity_p", "strata", "strata_positive"),
    *("strata_negative", "all_strata_reverse", "verdict", "adjusted_lift_low"),
)


def columns(source: Lines) -> tuple[str, ...]:
    return (*COLUMNS[:-1], "explained_by", COLUMNS[-1]) if source.auto else COLUMNS


class Check:
    """It reads the baskets once, for any number of rules."""

    def __init__(
        self, transactions: Transactions, min_effect: Any, *, for_comparison: bool = False
    ) -> None:
        """For `for_comparison`, see `Account`."""
        self._transactions, self._min_effect, steps = transactions, min_effect, transactions.steps
        self._account = None
        if transactions.source.auto:
            assert isinstance(steps, Run)
            self._account = Account(steps, transactions, min_effect, for_comparison)
        self.layout = self._account.layout if self._account else _named_layout(transactions)

    @property
    def too_thin(self) -> list[str]:
        return self._account.too_thin if self._account else []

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
        transactions, layout = self._transactions, self.layout
        steps, source, factors = transactions.steps, transactions.source, None
        steps.progress("Checking the strata")
        if self._account:
            sides, checks, parts, factors = self._account.check(rows, kind)
        else:
            tests = Tests.of(GivenRules(transactions, rows, kind, slots=layout.slots), rows, layout)
            counts, sides = steps.stored(tests.support.counts), tests.sides
            estimates, counted = estimate(tests, layout.strata, counts, self._min_effect)
            checks = steps.view("strata/verdicts", estimates=estimates, min_effect=self._min_effect)
            parts = (
                steps.peek(lambda run: [Part.of(run, sides, tests.table, layout.strata, counted)])
                or []
            )
        table = steps.view(
            "strata/cells.by_rule", sides=sides, checks=checks, columns=columns(source)
        )
        return table, steps.peek(lambda _: StrataCounts(parts, factors, source))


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
