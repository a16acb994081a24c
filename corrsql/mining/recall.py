"""The frequent itemsets: picked from those of an earlier question, if they hold them all."""

from dataclasses import dataclass, replace
from typing import Any

from corrsql.engine import Level, Run, Table
from corrsql.mining.itemsets import Itemsets, mine
from corrsql.mining.tree import Goal
from corrsql.transactions.encoding import Focus, encode
from corrsql.transactions.frequencies import Transactions

_MOST_KEPT = 5_000_000


@dataclass(frozen=True)
class _Counted:
    itemsets: Itemsets
    groups: Table
    max_len: int | None


def frequent(
    transactions: Transactions, focus: Focus, goal: Goal, algorithm: str, customers: Any = False
) -> Itemsets:
    """With `customers`, the gathered baskets keep theirs. A recalled search ignores the focus."""
    steps, shelf = transactions.steps, transactions.source.shelf
    if shelf and (algorithm != "auto" or goal.kind != "all" or focus.required):
        shelf = None
    if shelf and (held := shelf.get("itemsets")):
        found = steps.peek(lambda run: _picked(run, held, transactions, goal, customers))
        if found:
            return found
    encoding = replace(encode(transactions, focus), with_customers=customers)
    found = mine(encoding, replace(goal, read_once=False) if shelf else goal, algorithm)
    if shelf and focus == Focus() and found.table.rows <= _MOST_KEPT:
        tables = encoding.items, encoding.catalogue, encoding.form.dictionary
        counted = _Counted(found, transactions.groups, goal.max_len)
        shelf.put(
            steps, "itemsets", counted, found.table, found.gathered.baskets, counted.groups, *tables
        )
    return found


def _picked(
    run: Run, held: _Counted, transactions: Transactions, goal: Goal, customers: bool
) -> Itemsets | None:
    table, encoding, gathered = held.itemsets
    if (
        (held.max_len and not (goal.max_len and goal.max_len <= held.max_len))
        or customers > encoding.with_customers
        or table.rows > goal.limit.max_itemsets
        or run.scalar("mining/recall.lower", groups=transactions.groups, earlier=held.groups)
    ):
        return None
    picked = run.table(
        "mining/recall.picked",
        itemsets=table,
        groups=transactions.groups,
        max_len=goal.max_len,
        sets=encoding.form.sets,
    )
    lengths = run.rows("mining/recall.lengths", itemsets=picked, sets=encoding.form.sets) or [
        (1, 0)
    ]
    run.record.levels = [Level(length, "cache", None, rows, 0.0) for length, rows in lengths]
    here = replace(encoding, transactions=transactions, lines=transactions.lines)
    return Itemsets(picked, here, gathered)
