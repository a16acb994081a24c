"""Brute force over Python sets, and seeded baskets to try it on."""

import random
from collections import Counter
from itertools import combinations


def random_baskets(seed):
    """Small data of many shapes: sparse or dense, with twins, constants, repeats and empties."""
    chance = random.Random(seed)
    size, count = chance.choice([(6, 12), (9, 40), (9, 150), (40, 300), (90, 400)])
    top = 0.8 if size < 10 else 6 / size
    shares = {f"i{number:02}": chance.uniform(0.1 * top, top) for number in range(size)}
    patterns = [chance.sample(list(shares), 4) for _ in range(3)]
    baskets = []
    for _ in range(count):
        basket = [item for item, share in shares.items() if chance.random() < share]
        if chance.random() < 0.3:
            basket += chance.choice(patterns)
        if "i00" in basket and seed % 3 == 0:
            basket.append("twin")
        if seed % 4 == 0:
            basket.append("always")
        chance.shuffle(basket)
        baskets.append(basket)
    return baskets, chance.randint(2, max(3, count // 25))


def frequent(baskets, min_count, max_len=None):
    counts = Counter()
    for basket, times in Counter(tuple(sorted(set(basket))) for basket in baskets).items():
        for length in range(1, min(len(basket), max_len or len(basket)) + 1):
            for subset in combinations(basket, length):
                counts[subset] += times
    return {itemset: count for itemset, count in counts.items() if count >= min_count}


def of_kind(itemsets, kind):
    beaten = set()
    for itemset, count in itemsets.items():
        for subset in combinations(itemset, len(itemset) - 1):
            if kind == "maximal" or (kind == "closed" and itemsets.get(subset) == count):
                beaten.add(subset)
    return {itemset: count for itemset, count in itemsets.items() if itemset not in beaten}


def rules(itemsets, min_confidence=0):
    """(lhs, rhs) -> (count, lhs_count, rhs_count)."""
    found = {}
    for itemset, count in itemsets.items():
        for length in range(1, len(itemset)):
            for lhs in combinations(itemset, length):
                rhs = tuple(item for item in itemset if item not in lhs)
                if count / itemsets[lhs] >= min_confidence:
                    found[lhs, rhs] = (count, itemsets[lhs], itemsets[rhs])
    return found


def itemsets_of(result):
    rows = result.relation.select("itemset", "count").fetchall()
    found = {tuple(itemset): count for itemset, count in rows}
    assert len(found) == len(rows) == len(result)
    return found


def rules_of(result):
    rows = result.relation.select("lhs", "rhs", "count", "lhs_count", "rhs_count").fetchall()
    found = {(tuple(lhs), tuple(rhs)): tuple(counts) for lhs, rhs, *counts in rows}
    assert len(found) == len(rows) == len(result)
    return found
