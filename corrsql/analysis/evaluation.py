"""Hides an item of each basket, and counts how often it is recommended."""

from dataclasses import replace

from corrsql.analysis.recommend import choose
from corrsql.analysis.recounting import has_same_totals
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.transactions.frequencies import Transactions


def evaluate(
    run: Run, rules: Output, transactions: Transactions, common: Table, top: int, seed: int
) -> Output:
    lines = transactions.source
    assert lines.source
    if lines.taxonomy and len(lines.taxonomy.levels) > 1:
        raise InputError(
            "A hidden item's category would give it away. To evaluate rules, mine one level of the "
            "taxonomy, with level=."
        )
    known = {"lines": transactions.lines, "customers": bool(lines.source.customer)}
    known |= transactions.shape
    hidden = run.table("analysis/evaluation.hidden", seed=seed, **known)
    if not hidden.rows:
        raise InputError("No basket has two or more items, so none can have one hidden.")
    rest = replace(
        transactions, lines=run.table("analysis/evaluation.visible", hidden=hidden, **known)
    )
    no_rules = replace(rules, table=run.table("analysis/evaluation.no_rules", rules=rules.table))
    methods = {
        "rules": choose(run, rules, rest, top, None),
        "filled": choose(run, rules, rest, top, common),
        "popular": choose(run, no_rules, rest, top, common),
    }
    chosen = {method: choices.chosen for method, choices in methods.items()}
    table = run.table("analysis/evaluation.hit_rates", hidden=hidden, methods=chosen, **known)

    run.report(top=top, seed=seed)
    notes = run.summary.notes
    notes.append(f"One item was hidden in each of {hidden.rows:,} baskets that have two or more.")
    notes += methods["filled"].given.notes(run)
    if has_same_totals(run, rules):
        notes.append(
            "These seem to be the baskets that were mined, which flatters the rules. Evaluate on "
            "others, such as a later week's."
        )
    return Output("table", table)
