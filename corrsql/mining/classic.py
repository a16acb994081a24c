"""Agrawal and Srikant's three algorithms, as published, on one candidate generator."""

from corrsql.engine import Table
from corrsql.mining.tree import Tree

# basket, weight, candidate; with room for the join that reads them.
_BYTES_A_HELD_ROW = 100
_CANDIDATES_PER_ITEMSET = 4


def grow_classic(tree: Tree, baskets: Table, algorithm: str) -> None:
    run, leaders = tree.run, tree.encoded.leaders
    lines = run.table("mining/classic/lines", baskets=baskets)
    level = tree.start(run.view("mining/packed/item_counts", baskets=baskets), "transactions")
    large = run.table("mining/classic/large", nodes=level.nodes, candidates=None)
    # The table of (basket, candidate) for the last level, once it is being kept.
    previous = lines if algorithm == "apriori_tid" else None
    keep = previous is not None

    while tree.grows(level):
        length = level.depth + 1
        tree.look_ahead(level)
        most = _CANDIDATES_PER_ITEMSET * tree.goal.max_itemsets
        if level.candidates > most and not leaders:
            raise tree.refusal("candidates, which algorithm='auto' avoids", level.candidates, most)
        # Where perfect items are carried, a frequent subset may have no node to be found by.
        candidates = run.table(
            "mining/classic/candidates",
            large=large,
            length=length,
            leaders=leaders,
            prune=not tree.carry,
        )
        held = (run.table if keep else run.view)(
            "mining/classic/follow" if previous else "mining/classic/scan",
            lines=lines,
            previous=previous,
            large=large,
            candidates=candidates,
            length=length,
        )
        counted = run.table("mining/classic/count", held=held, candidates=candidates, length=length)
        method = "previous level" if previous else "transactions"
        before, level = level, tree.extend(level, counted, method, candidates.rows)
        spent = [large, candidates, counted, *([previous] if previous else [])]
        large = run.table("mining/classic/large", nodes=level.nodes, candidates=candidates)
        previous = held if keep else None
        if algorithm == "apriori_hybrid" and not keep and level.nodes.rows < before.nodes.rows:
            # The paper's rule: the levels are shrinking, and this one's table would have fitted.
            size = run.row("mining/classic/total", counted=counted).total * _BYTES_A_HELD_ROW
            keep = size < run.engine.memory()
        run.drop(*spent)
