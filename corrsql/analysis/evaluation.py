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
    hidden = run.table(
        "analysis/evaluation.hidden",
        lines=transactions.lines,
        shape=transactions.shape,
        customers=bool(lines.source.customer),
        seed=seed,
    )
    if not hidden.rows:
        raise InputError("No basket has two or more items, so none can have one hidden.")
    rest = replace(
        transactions,
        lines=run.table(
            "analysis/evaluation.visible",
            lines=transactions.lines,
            hidden=hidden,
            keys=transactions.shape.keys,
        ),
    )
    no_rules = replace(rules, table=run.table("analysis/evaluation.no_rules", rules=rules.table))
    methods = {
        "rules": choose(run, rules, rest, top, None),
        "filled": choose(run, rules, rest, top, common),
        "popular": choose(run, no_rules, rest, top, common),
    }
    chosen = {method: choices.chosen for method, choices in methods.items()}
    table = run.table(
        "analysis/evaluation.hit_rates", hidden=hidden, methods=chosen, keys=transactions.shape.keys
    )

    run.report(top=top, seed=seed)
    run.note("hidden_items", baskets=hidden.rows)
    run.tell(methods["filled"].given.notes)
    if has_same_totals(run, rules):
        run.note("evaluated_as_mined")
    return Output("table", table)
