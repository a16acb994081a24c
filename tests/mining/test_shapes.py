"""Data of awkward shapes, large enough to reach each strategy unforced, against plain Python."""

import logging
import random
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate, islice

import pandas
import pytest

import corrsql
from tests import oracle
from tests.plans.brute import score

pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")
SEEDS = [*range(12), 140, 164]
MOST_ITEMSETS = 5000
MEASURES = ["leverage", "likelihood_ratio", "lift", "bcpnn", "scwcc"]
WAYS = {
    "tree": {"pack", "project"},
    "pairs": {"array", "pcy", "hash"},
    "bitsets": {"levels", "recursion"},
    "itemsets": {"masks", "lists"},
}


def sparse(chance):
    """A catalogue with a long tail, and a few sets that sell together."""
    items, skew = range(chance.choice([100, 600, 4000])), chance.choice([0, 0.7])
    shares = list(accumulate((item + 1) ** -skew for item in items))
    patterns = [chance.sample(items, chance.randint(2, 6)) for _ in range(12)]
    return [
        chance.choices(items, cum_weights=shares, k=chance.randint(0, 6))
        + (chance.choice(patterns) if chance.random() < 0.1 else [])
        for _ in range(chance.choice([2500, 6000]))
    ], chance.randint(2, 7)


def dense(chance):
    shares = [chance.uniform(0.1, 0.7) for _ in range(chance.randint(5, 14))]
    count = chance.choice([300, 2500])
    baskets = [[i for i, p in enumerate(shares) if chance.random() < p] for _ in range(count)]
    return baskets, count // chance.choice([10, 30])


def grid(chance):
    """Every item is frequent, and no pair is."""
    rows, columns, times = chance.choice([(70, 7, 4), (50, 50, 1), (400, 6, 2)])
    baskets = [[row, rows + column] for row in range(rows) for column in range(columns)]
    return baskets * times, times + 1


def alone(chance):
    """No basket has a pair."""
    items = chance.choice([1, 40, 500])
    return [[number % items] for number in range(3000)], chance.randint(1, 5)


def drawn(seed):
    """A least count, and the baskets as (group, weight, items)."""
    chance = random.Random(seed)
    baskets, least = [sparse, dense, grid, sparse, alone, sparse][seed % 6](chance)
    if chance.random() < 0.3:  # Thousands of equal baskets.
        baskets += [chance.choice(baskets)] * chance.choice([2100, 5000])
    for common in (-1, -2):  # An item in every basket, or nearly.
        if share := chance.choice([0, 0, 0, 1, 0.998]):
            baskets = [[*each, common] if chance.random() < share else each for each in baskets]
    weights = chance.choice([[1], [1], [1], [0, 1, 2, 3], [1] * 300 + [10**9], [700, 1000, 4097]])
    groups = chance.choice([[0], [0], [0, 1], [0] * 200 + [1] * 20 + [2]])
    rows = [(chance.choice(groups), chance.choice(weights), each) for each in baskets]
    if chance.random() < 0.3:  # One huge basket.
        rows.append((0, 1, list(range(chance.choice([130, 700])))))
        least += least == 1
    return least * sorted(weights)[len(weights) // 2], rows


def grown(baskets, least, prefix=()):
    """Each frequent itemset with its count, depth first, from sorted baskets and their weights."""
    counts, tails = Counter(), defaultdict(Counter)
    for basket, weight in baskets.items():
        for item in basket:
            counts[item] += weight
    for basket, weight in baskets.items():
        kept = tuple(item for item in basket if counts[item] >= least)
        for place, item in enumerate(kept, 1):
            tails[item][kept[place:]] += weight
    for item, rest in tails.items():
        yield (*prefix, item), counts[item]
        yield from grown(rest, least, (*prefix, item))


class Case:
    """A seed's baskets, and by group their `n` and their `frequent` itemsets."""

    def __init__(self, db, seed):
        self.least, rows = drawn(seed)
        self.chance, groups = random.Random(seed), defaultdict(Counter)
        for group, weight, items in rows:
            groups[group][tuple(sorted(set(items)))] += weight
        self.n = {group: each.total() for group, each in groups.items()}
        while True:
            self.frequent = {
                group: dict(islice(grown(each, self.least), MOST_ITEMSETS))
                for group, each in groups.items()
            }
            if max(map(len, self.frequent.values())) < MOST_ITEMSETS:
                break
            self.least += self.least // 2 + 1
        lines = [
            (number, group, weight, item)
            for number, (group, weight, items) in enumerate(rows)
            for item in items or [None]
        ]
        frame = pandas.DataFrame(lines, columns=["id", "shop", "times", "item"], dtype="Int64")
        weight = "times" if any(weight != 1 for _, weight, _ in rows) else None
        # Under a condition, no verb reuses the work of another.
        self.baskets = db.baskets(frame, basket="id", item="item", weight=weight, where="id >= 0")
        self.by = "shop" if len(groups) > 1 else None

    def mined(self, verb, columns, **options):
        """Each group with its itemsets and these columns of its rows, in their order."""
        result = getattr(self.baskets, verb)(min_count=self.least, by=self.by, **options)
        found = {group: [] for group in self.n}
        selected = f"{self.by or 0}, support, count, {columns}"
        for group, support, count, *row in result.relation.select(selected).fetchall():
            assert support == count / self.n[group]
            found[group].append(tuple(tuple(x) if isinstance(x, list) else x for x in row))
        return [(group, self.frequent[group], rows) for group, rows in found.items()]


def check_itemsets(case):
    for kind in ("all", "closed", "maximal"):
        for _, frequent, rows in case.mined("itemsets", "itemset, count", kind=kind):
            assert sorted(rows) == sorted(oracle.of_kind(frequent, kind).items())


def check_rules(case):
    confidence, longest = case.chance.choice([0.2, 0.6, 1]), case.chance.randint(2, 5)
    columns = "lhs, rhs, count, lhs_count, rhs_count"
    for _, frequent, rows in case.mined(
        "rules", columns, min_confidence=confidence, max_len=longest
    ):
        short = {itemset: count for itemset, count in frequent.items() if len(itemset) <= longest}
        expected = oracle.rules(short, confidence)
        assert sorted(rows) == sorted((*sides, *counts) for sides, counts in expected.items())


def check_best(rows, itemsets, frequent, n, measure, top):
    """The rows are the best of these itemsets, rightly counted and scored."""
    scores = {
        itemset: score(measure, frequent[itemset], [frequent[item,] for item in itemset], n)
        for itemset in itemsets
    }
    near = {"rel": 1e-6, "abs": 1e-9 + (measure == "likelihood_ratio") * n * 1e-14}
    counts, values = {row[0]: row[1] for row in rows}, [row[2] for row in rows]
    assert len(counts) == len(rows)
    assert counts == {itemset: frequent.get(itemset) for itemset in counts}
    assert values == pytest.approx([scores[itemset] for itemset in counts], **near)
    assert values == pytest.approx(sorted(scores.values(), reverse=True)[:top], **near)


def check_pairs(case):
    measure, top = case.chance.choice(MEASURES), case.chance.choice([3, 100, None])
    columns = f"[lhs, rhs], count, {measure}"
    for group, frequent, rows in case.mined("pairs", columns, measure=measure, top=top):
        n = case.n[group]
        positive = [
            pair
            for pair, count in frequent.items()
            if len(pair) == 2 and count * n > frequent[pair[:1]] * frequent[pair[1:]]
        ]
        check_best(rows, positive, frequent, n, measure, top)


def check_correlated(case):
    measure, longest = case.chance.choice(MEASURES), case.chance.choice([3, 4, None])
    options = {"measure": measure, "top": case.chance.choice([3, 100]), "max_len": longest}
    for group, frequent, rows in case.mined("correlated", f"itemset, count, {measure}", **options):
        itemsets = [each for each in frequent if 1 < len(each) <= (longest or len(each))]
        check_best(rows, itemsets, frequent, case.n[group], measure, options["top"])


@cache
def checked(seed):
    """Checks each verb on a seed's baskets, and gives the (choice, way) of all that was taken."""
    log, handler, taken = logging.getLogger("corrsql.strategy"), logging.Handler(), set()
    handler.emit, level = lambda record: taken.add(record.args), log.level
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    try:
        with corrsql.connect() as db:
            case = Case(db, seed)
            for check in (check_itemsets, check_rules, check_pairs, check_correlated):
                check(case)
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    return taken


@pytest.mark.parametrize("seed", SEEDS)
def test_each_verb_equals_the_oracle(seed):
    checked(seed)


def test_the_seeds_reach_each_way_unforced():
    taken = set().union(*map(checked, SEEDS))
    assert {(choice, way) for choice, ways in WAYS.items() for way in ways} <= taken


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_one_item_in_every_basket_and_no_other_frequent_pair(db, kind):
    baskets = [["bag", f"a{i % 70}", f"b{i // 70 % 7}"] for i in range(2100)]
    found = db.baskets(baskets).itemsets(min_count=5, kind=kind)
    assert oracle.itemsets_of(found) == oracle.of_kind(oracle.frequent(baskets, 5), kind)
