"""Counts the customers behind each rule, and how far its baskets cluster among them."""

from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.counting.support import Words, support
from corrsql.engine import Steps, Table
from corrsql.engine.symbols import both, pick, unless
from corrsql.transactions.encoding import Encoding, Gathered
from corrsql.transactions.lines import Lines

_STEP = "counting/customers"


def check_customers(steps: Steps, lines: Lines, min_customers: Any) -> None:
    steps.refuse(
        both(min_customers, unless(lines.customer)),
        "min_customers needs to know who made each basket. Name that column, with customer.",
    )


def with_customers(
    encoding: Encoding,
    gathered: Gathered,
    rules: Table,
    sides: Table,
    negative: Any = False,
    min_customers: Any = None,
) -> Table:
    """The rules of a search that have `min_customers`, with `customers` and corrsql_design_effect.

    `sides` has grp, member and items for each of their sides.
    """
    steps, weighted = encoding.steps, encoding.transactions.shape.weighted
    steps.progress("Counting customers")
    rules = steps.table(f"{_STEP}.with_items", rules=rules, sides=sides)
    sets = steps.named(steps.view(f"{_STEP}.sets", rules=rules, negative=negative))
    baskets = steps.view(
        "counting/support.restricted",
        baskets=steps.require(gathered.baskets, f"{_STEP}.torn_fault", baskets=gathered.baskets),
        sets=sets,
        shortest=pick(negative, 1, 2),
        with_customers=True,
    )
    slots = steps.table(f"{_STEP}.slots", baskets=baskets, weighted=weighted)
    words = Words(steps.table(f"{_STEP}.words", slots=slots), steps.count(encoding.items))
    return _counted(steps, rules, sets, words, slots, negative, min_customers)


def with_customers_of(given: GivenRules, rows: Table, negative: Any) -> Table:
    """The same for the rows of a result, in any baskets."""
    steps, keys = given.steps, given.transactions.source.keys
    rules = steps.table(f"{_STEP}.with_given_items", rows=rows, rules=given.rules)
    sets = steps.view(f"{_STEP}.sets", rules=rules, negative=negative)
    slots = steps.table(f"{_STEP}.slots_of_lines", lines=given.lines, keys=keys)
    return _counted(steps, rules, sets, given.words, slots, negative, None)


def _counted(
    steps: Steps, rules: Table, sets: Table, words: Words, slots: Table, negative: Any, least: Any
) -> Table:
    nodes, covers, _ = support(steps, sets, words)
    counts = steps.table(f"{_STEP}.counts", sets=sets, nodes=nodes, covers=covers, slots=slots)
    return steps.table(
        f"{_STEP}.with_customers",
        rules=rules,
        counts=counts,
        negative=negative,
        min_customers=least,
    )
