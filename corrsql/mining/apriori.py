"""Agrawal and Srikant's Apriori, AprioriTid and AprioriHybrid, as published."""

from corrsql.engine import Run, Table
from corrsql.mining.tree import Tree
from corrsql.transactions.encoding import Gathered

# tid, weight, candidate; with room for the join that reads them.
_BYTES_A_HELD_ROW = 100
_CANDIDATES_PER_ITEMSET = 4


def apriori(run: Run, tree: Tree, gathered: Gathered, algorithm: str) -> None:
    transactions = run.table("mining/apriori.transactions", baskets=gathered.baskets)
    level = tree.start(gathered.counts, "transactions")
    large = run.table("mining/apriori.large", nodes=tree.branching(level.nodes), candidates=None)
    # The last pass's table of (tid, candidate), once it is being kept.
    previous = transactions if algorithm == "apriori_tid" else None
    keep = previous is not None

    while tree.grows(level):
        tree.look_ahead(level, large)
        if not tree.anchors:
            most = _CANDIDATES_PER_ITEMSET * tree.limit.max_itemsets
            tree.check(large, level.candidates, "candidates, which algorithm auto avoids", most)
        k = level.depth + 1
        candidates = _candidates(run, tree, large, level.nodes, k)
        if previous:
            held = run.view(
                "mining/apriori.in_previous_pass",
                previous=previous,
                large=large,
                candidates=candidates,
                k=k,
            )
        else:
            held = run.view(
                "mining/apriori.in_transactions",
                transactions=transactions,
                candidates=candidates,
                k=k,
            )
        held = run.stored(held) if keep else held
        counted = run.table("mining/apriori.count", held=held, candidates=candidates)
        method = "previous level" if previous else "transactions"
        before, level = level, tree.extend(level, counted, method, candidates.rows)
        spent = [large, candidates, counted, *([previous] if previous else [])]
        nodes = tree.branching(level.nodes)
        large = run.table("mining/apriori.large", nodes=nodes, candidates=candidates)
        previous = held if keep else None
        if algorithm == "apriori_hybrid" and not keep and level.nodes.rows < before.nodes.rows:
            # The paper's rule: the levels are shrinking, and this one's table would have fitted.
            rows = run.scalar("mining/apriori.table_size", counted=counted)
            keep = rows * _BYTES_A_HELD_ROW < run.engine.memory()
        run.drop(*spent)


def _candidates(run: Run, tree: Tree, large: Table, nodes: Table, k: int) -> Table:
    first = large
    if tree.anchors and k == 2:
        first = run.view(
            "mining/apriori.large", nodes=tree.branching(nodes, tree.anchors), candidates=None
        )
    candidates = run.view("mining/apriori.join", p=first, q=large)
    # With anchors, or with perfect extensions carried, a frequent subset may have no node.
    if k > 2 and not (tree.anchors or tree.carry):
        candidates = run.view("mining/apriori.prune", candidates=candidates, large=large)
    return run.stored(candidates)
