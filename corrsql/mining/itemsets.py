"""Grows the prefix tree with the chosen algorithm, and reads the itemsets off it."""

from typing import NamedTuple

from corrsql.engine import Level, Run, Table
from corrsql.mining.classic import grow_classic
from corrsql.mining.encoding import Encoded
from corrsql.mining.limits import subsets
from corrsql.mining.packed import PackedMiner
from corrsql.mining.tree import Goal, Tree

ALGORITHMS = ("auto", "apriori", "apriori_tid", "apriori_hybrid")
KINDS = ("all", "closed", "maximal")


class Itemsets(NamedTuple):
    # grp, members, count.
    table: Table
    levels: list[Level]


def mine(
    run: Run, encoded: Encoded, baskets: Table, goal: Goal, algorithm: str = "auto"
) -> Itemsets:
    tree = Tree(run, encoded, goal, carry=algorithm == "auto" or goal.kind != "all")
    if algorithm == "auto":
        PackedMiner(tree).grow(baskets)
    else:
        grow_classic(tree, baskets, algorithm)

    run.progress("Listing the itemsets")
    paths = run.table(
        "mining/tree/paths",
        nodes=tree.nodes,
        items=encoded.items,
        roots=encoded.roots,
        required=encoded.required,
        sets=encoded.sets,
    )
    table = _all_sets(tree, paths) if goal.kind == "all" else _outermost(tree, paths)
    run.drop(paths)
    return Itemsets(table, tree.levels)


def _all_sets(tree: Tree, paths: Table) -> Table:
    run, sets, max_len = tree.run, tree.encoded.sets, tree.goal.max_len
    total = sum(
        shape.paths * (subsets(shape.free, max_len and max_len - shape.length) - (not shape.length))
        for shape in run.rows("mining/tree/path_shapes", paths=paths, sets=sets)
    )
    tree.check("itemsets", total)
    return run.table("mining/tree/all_sets", paths=run.spread(paths), sets=sets, max_len=max_len)


def _outermost(tree: Tree, paths: Table) -> Table:
    run, sets, kind = tree.run, tree.encoded.sets, tree.goal.kind
    widest = run.table(
        "mining/tree/widest_sets", paths=paths, nodes=tree.nodes, kind=kind, sets=sets
    )
    return run.table(
        "mining/tree/outermost",
        itemsets=widest,
        alike=["grp", "count"] if kind == "closed" else ["grp"],
        max_len=tree.goal.max_len,
        **tree.encoded.form,
    )
