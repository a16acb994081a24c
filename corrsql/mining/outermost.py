"""Finds the closed or maximal itemsets among candidates that include them all."""

from corrsql.counting.support import Words, support
from corrsql.engine import Table
from corrsql.mining.tree import Tree

_STEP = "mining/outermost"


def outermost(tree: Tree, candidates: Table) -> Table:
    steps, (sets, dictionary) = tree.steps, tree.encoding.form
    doubtful = nodes = covers = None
    if tree.leaves_inner_sets is not False:
        shared = {
            "in_doubt": tree.leaves_inner_sets,
            "sets": sets,
            "dictionary": dictionary,
            "closed": tree.goal.kind == "closed",
        }
        candidates = steps.table(
            f"{_STEP}.unshadowed", candidates=steps.spread(candidates), **shared
        )
        listed = steps.table(f"{_STEP}.listed", candidates=candidates, **shared)
        items = steps.table(f"{_STEP}.items", listed=listed)
        words = steps.table(f"{_STEP}.words", listed=listed, items=items, sets=sets)
        doubtful = steps.table(f"{_STEP}.doubtful", listed=steps.spread(listed), items=items)
        nodes, covers, _ = support(steps, doubtful, Words(words, steps.count(items)))
    return steps.table(
        f"{_STEP}.kept",
        candidates=candidates,
        doubtful=doubtful,
        nodes=nodes,
        covers=covers,
        sets=sets,
        max_len=tree.goal.max_len,
    )
