"""The stratified check of a result's rules, in the strata that were named or the likeliest."""

from typing import Any

from corrsql.engine import Run, Table
from corrsql.engine.symbols import both
from corrsql.strata.candidates import check_candidates
from corrsql.strata.counts import Strata, count_in
from corrsql.strata.tables import Candidate, StrataCounts
from corrsql.strata.verdicts import judge
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import Lines

COLUMNS = (
    *("adjusted_lift", "adjusted_odds_ratio", "adjusted_odds_ratio_low"),
    *("adjusted_odds_ratio_high", "adjusted_p", "homogeneity_p", "strata", "strata_positive"),
    *("strata_negative", "all_strata_reverse", "verdict"),
)


def columns(source: Lines) -> tuple[str, ...]:
    return (*COLUMNS, "explained_by") if source.auto else COLUMNS


def check(transactions: Transactions, rows: Table, kind: str, min_effect: Any) -> tuple[Table, Any]:
    """rule, the `columns` and corrsql_evidence, for the numbered `rows`; in a run, their counts.

    The rows have their 2x2 table, `significant`, corrsql_log_level and corrsql_design_effect. The
    evidence is minus the log of the adjusted p-value, or 0 if the strata lean the other way.
    """
    steps, source = transactions.steps, transactions.source
    steps.progress("Checking the strata")
    checked = check_candidates if source.auto else _check_named
    sides, checks, candidates = checked(transactions, rows, kind, min_effect)

    def kept(run: Run) -> StrataCounts:
        rules = run.table("strata/cells.rules", sides=sides, checks=checks, several=source.auto)
        for strata, counts, _ in candidates:
            run.keep(rules, strata.labels, *vars(counts).values())
        return StrataCounts(rules, candidates, source)

    return steps.view(
        "strata/cells.by_rule", sides=sides, checks=checks, columns=columns(source)
    ), steps.peek(kept)


def _check_named(
    transactions: Transactions, rows: Table, kind: str, min_effect: Any
) -> tuple[Table, Table, list[Candidate]]:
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
    strata = Strata.of(steps, baskets, source.strata, source.by_size)
    tests, counts = count_in(transactions, rows, kind, strata)
    checks, counted = judge(tests, strata, counts, min_effect)
    return tests.sides, checks, [Candidate(strata, counted)]
