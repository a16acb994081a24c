"""The order of rules, where `sort` may name any column and not only a measure."""

from typing import Any, NamedTuple, Self

from corrsql.engine import Steps
from corrsql.engine.symbols import Symbol, both, either, first_shared, merged, pick, unless
from corrsql.parameters import Findings, Measures
from corrsql.plans.finishing import added_columns
from corrsql.strata.check import COLUMNS, is_stratified
from corrsql.transactions.lines import Lines

# The columns that are no measures. Rules are sorted by one after it is made for all of them.
LATE_COLUMNS = [
    *("lhs_count", "rhs_count", "customers", "corrected_p", "significant", "value"),
    *COLUMNS,
    *("excess", "excess_value"),
]
_LOW_FIRST = ["corrected_p", "adjusted_p", "homogeneity_p", "verdict"]
# The lower these are, the more two items keep apart.
_OF_THE_LEAN = [
    *("adjusted_lift", "adjusted_lift_low", "excess", "excess_value"),
    *("adjusted_odds_ratio", "adjusted_odds_ratio_low", "adjusted_odds_ratio_high"),
]


def late_column(
    steps: Steps, lines: Lines, sort: Measures, measures: Measures, tested: Any = False
) -> Any:
    """The column that `sort` names, if it is not a measure."""
    own = measures if isinstance(measures, dict) else ()
    if not isinstance(sort, str | Symbol) or (own and sort in own):
        return None
    late = first_shared(LATE_COLUMNS, [sort])
    present = merged(
        ["lhs_count", "rhs_count", "significant"],
        pick(lines.customer, ["customers"]),
        pick(tested, ["corrected_p"]),
        added_columns(lines),
    )
    steps.refuse(
        both(late, steps.branch(late, lambda: unless(first_shared([late], present)))),
        f"These rules have no column {late!r} to sort them by. It comes with stratify, except that "
        "value and excess_value need value=, customers needs customer=, and corrected_p alpha=.",
    )
    return late


def is_low_first(column: Any, negative: Any = False) -> Any:
    return either(
        first_shared([column], _LOW_FIRST), both(negative, first_shared([column], _OF_THE_LEAN))
    )


class Order(NamedTuple):
    """That of findings: by a column, or by a measure, and else or then by their evidence."""

    column: Any
    ascending: Any
    by_measure: Any
    stratified: Any

    @classmethod
    def of(cls, steps: Steps, lines: Lines, given: Findings) -> Self:
        late = late_column(steps, lines, given.sort, given.measures)
        column = pick(late == "adjusted_p", None, late)
        ascending = steps.branch(late, lambda: is_low_first(late, given.direction == "negative"))
        return cls(column, ascending, both(given.sort, unless(late)), is_stratified(lines))

    @property
    def by_evidence(self) -> Any:
        return unless(either(self.column, self.by_measure))

    @property
    def by_value(self) -> Any:
        return either(self.column == "value", self.column == "excess_value")

    @property
    def bounds_count(self) -> bool:
        """Whether a rule needs some number of baskets to stand at a given place."""
        return bool(self.by_evidence or self.column in ("excess", "excess_value"))

    @property
    def is_foreseeable(self) -> bool:
        """Whether `promise`, in sql/plans/findings.sql, tells a rule's place before its check."""
        foreseen = (None, "value", "adjusted_lift", "adjusted_lift_low")
        return self.bounds_count or self.column in foreseen
