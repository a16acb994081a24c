"""Grows the prefix tree with the chosen algorithm, and reads the itemsets off it."""

from dataclasses import replace
from typing import NamedTuple

from corrsql.engine import Run, Table
from corrsql.engine.symbols import either, unless
from corrsql.mining.apriori import apriori
from corrsql.mining.limits import Limit
from corrsql.mining.miners import grow
from corrsql.mining.outermost import outermost
from corrsql.mining.tree import Goal, Tree
from corrsql.notes import Note
from corrsql.parameters import MAX_ITEMSETS
from corrsql.transactions.ancestors import without_relatives
from corrsql.transactions.encoding import Encoding, Focus, Gathered, encode
from corrsql.transactions.frequencies import Transactions

REMEDIES = "Raise min_support or min_count, set max_len"
# Looking at every pair, with no threshold, could cost far more than the search did.
_ITEMS_EXAMINED = 200


class Itemsets(NamedTuple):
    # grp, members, count.
    table: Table
    encoding: Encoding
    gathered: Gathered


def mine(
    encoding: Encoding, goal: Goal, algorithm: str = "auto", gathered: Gathered | None = None
) -> Itemsets:
    steps = encoding.steps
    goal = replace(goal, prune=without_relatives(encoding))
    tree = Tree(encoding, goal, carry=either(algorithm == "auto", unless(goal.kind == "all")))
    if algorithm == "auto":
        gathered = grow(tree, gathered)
    else:
        gathered = listed = gathered or encoding.gather()
        steps.peek(lambda run: apriori(run, tree, listed, algorithm))

    steps.progress("Listing the itemsets")
    nodes = steps.named(steps.union(*tree.tables))
    paths = steps.table(
        "mining/itemsets.paths",
        nodes=nodes,
        items=encoding.items,
        roots=tree.roots,
        required=encoding.itemset(encoding.focus.required),
        sets=encoding.form.sets,
    )

    def frequent() -> Table:
        total = steps.scalar(
            "mining/itemsets.total", paths=paths, sets=encoding.form.sets, max_len=goal.max_len
        )
        few = steps.spread(steps.stored(tree.check(paths, total, "itemsets")))
        step, sets = "mining/itemsets.frequent", encoding.form.sets
        if steps.peek(lambda _: goal.read_once and not goal.max_len):
            view = steps.view(step, paths=few, sets=sets, max_len=None)
            return Table(view.sql, int(total), (paths,))
        return steps.table(step, paths=few, sets=sets, max_len=goal.max_len)

    def closed_or_maximal() -> Table:
        closures = steps.table(
            "mining/itemsets.closures",
            paths=paths,
            nodes=nodes,
            sets=encoding.form.sets,
            closed=goal.kind == "closed",
        )
        return outermost(tree, closures)

    table = steps.branch(
        unless(tree.of_all), closed_or_maximal, steps.branch(tree.of_all, frequent)
    )
    steps.tell(lambda run: None if table.parts else run.drop(paths))
    return Itemsets(table, encoding, gathered)


def why_nothing_is_frequent(
    run: Run, transactions: Transactions, focus: Focus, length: int
) -> Note:
    """The support of the commonest itemset of `length` that the search could have found."""
    levels, groups = run.record.levels, transactions.groups
    unbounded = transactions.with_groups(run.table("mining/itemsets.no_threshold", groups=groups))
    encoding = encode(unbounded, replace(focus, commonest=_ITEMS_EXAMINED))
    found = mine(encoding, Goal(Limit(run, MAX_ITEMSETS, REMEDIES), length)).table
    run.record.levels = levels
    best = run.row(
        "mining/itemsets.nearest_miss",
        itemsets=found,
        groups=groups,
        length=length,
        sets=encoding.form.sets,
        dictionary=encoding.form.dictionary,
    )
    if best is None and not transactions.totals.items:
        return Note("no_items")
    if best is None and focus.required:
        return Note("none_contain")
    among = _ITEMS_EXAMINED if transactions.frequencies.rows > _ITEMS_EXAMINED else None
    if best is None:
        return Note("no_two_items", among=among)
    commonest = "commonest_item" if length == 1 else "commonest_pair"
    return Note(
        "nothing_frequent",
        items=best.names,
        count=best.count,
        support=best.support,
        best=Note("contained_itemset" if focus.required else commonest, among=among),
        grouped=bool(transactions.grouped),
    )
