import random

import pandas as pd
import pytest

from corrsql.parameters import ALGORITHMS
from tests import oracle


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(8))
def test_every_algorithm_finds_the_frequent_itemsets(db, algorithm, seed):
    baskets, least = oracle.random_baskets(seed)
    found = db.baskets(baskets).itemsets(min_count=least, algorithm=algorithm)
    expected = oracle.frequent(baskets, least)
    assert list(oracle.itemsets_of(found).items()) == sorted(
        expected.items(), key=lambda row: (-row[1], row[0])
    )


@pytest.mark.parametrize("seed", range(20, 50))
def test_kind_contains_and_max_len_select_from_the_whole_answer(db, seed):
    baskets, least = oracle.random_baskets(seed)
    chance = random.Random(seed)
    everything = oracle.frequent(baskets, least)
    kind = chance.choice(["all", "closed", "maximal"])
    contains = list(chance.choice(list(everything)))[: chance.choice([0, 0, 1, 2])]
    max_len = chance.choice([None, 2, 3])
    found = db.baskets(baskets).itemsets(
        min_count=least,
        kind=kind,
        contains=contains,
        max_len=max_len,
        algorithm=chance.choice(["auto", "auto", *ALGORITHMS]),
    )
    assert oracle.itemsets_of(found) == {
        itemset: count
        for itemset, count in oracle.of_kind(everything, kind).items()
        if set(contains) <= set(itemset) and len(itemset) <= (max_len or 99)
    }


@pytest.mark.parametrize("seed", range(50, 80))
def test_rules(db, seed):
    baskets, least = oracle.random_baskets(seed)
    chance = random.Random(seed)
    items = sorted({item for basket in baskets for item in basket})
    lhs, rhs = (
        chance.choice([None, chance.sample(items, chance.randint(1, len(items) - 1))]) for _ in "lr"
    )
    confidence, max_rhs = chance.choice([0, 0.4, 0.75]), chance.choice([None, 1, 2])
    max_len, nonredundant = chance.choice([None, 3, 4]), chance.random() < 0.3
    expected = {
        (left, right): counts
        for (left, right), counts in oracle.rules(
            oracle.frequent(baskets, least, max_len), confidence
        ).items()
        if set(left) <= set(lhs or items)
        and set(right) <= set(rhs or items)
        and len(right) <= (max_rhs or 99)
    }
    if nonredundant:
        expected = {
            (left, right): counts
            for (left, right), counts in expected.items()
            if not any(
                (simpler := expected.get((fewer, right)))
                and simpler[0] * counts[1] >= counts[0] * simpler[1]
                for fewer in oracle.frequent([left], 1, len(left))
                if fewer != left
            )
        }
    found = db.baskets(baskets).rules(
        min_count=least,
        min_confidence=confidence,
        lhs=lhs,
        rhs=rhs,
        max_rhs=max_rhs,
        max_len=max_len,
        nonredundant=nonredundant,
        algorithm=chance.choice(["auto", "auto", *ALGORITHMS]),
    )
    assert oracle.rules_of(found) == expected


def test_rules_near_the_limit_are_made_a_level_at_a_time(db):
    chance = random.Random(1)
    baskets = [[item for item in "abcdefg" if chance.random() < 0.8] for _ in range(200)]
    itemsets = oracle.frequent(baskets, 1)
    limit = len(oracle.rules(itemsets)) - 200
    found = db.baskets(baskets).rules(min_count=1, min_confidence=0.68, max_itemsets=limit)
    assert "corrsql_rows_" in found.sql
    assert oracle.rules_of(found) == oracle.rules(itemsets, 0.68)


def test_a_rule_is_redundant_across_a_gap_of_unconfident_ones(db):
    # a → z is as confident as abc → z, while no rule with two items on the left is confident.
    held = {"abcz": 4, "abc": 1, "ab": 3, "ac": 3, "bc": 3, "az": 30}
    baskets = db.baskets([list(items) for items, times in held.items() for _ in range(times)])
    asked = {"min_count": 1, "min_confidence": 0.8, "rhs": "z"}
    assert baskets.rules(**asked).df()["lhs"].map("".join).sort_values().tolist() == ["a", "abc"]
    assert baskets.rules(**asked, nonredundant=True).df()["lhs"].tolist() == [["a"]]


@pytest.mark.parametrize("kind", ["all", "closed"])
@pytest.mark.parametrize("seed", range(92, 96))
def test_the_bond_counts_the_baskets_with_any_of_the_items(db, seed, kind):
    baskets, least = oracle.random_baskets(seed)
    found = db.baskets(baskets).itemsets(min_count=least, kind=kind, max_len=4, measures="bond")
    rows = found.relation.select("itemset", "count", "bond").fetchall()
    assert len(rows) == len(db.baskets(baskets).itemsets(min_count=least, kind=kind, max_len=4))
    for itemset, count, bond in rows:
        assert bond == count / sum(not set(itemset).isdisjoint(basket) for basket in baskets)


@pytest.mark.parametrize("seed", range(80, 92))
def test_weights_and_groups_equal_repeating_and_splitting_the_baskets(db, seed):
    baskets, _ = oracle.random_baskets(seed)
    chance = random.Random(seed)
    rows, groups = [], {}
    for number, basket in enumerate(baskets):
        store, weight = chance.choice(["north", "south", None]), chance.choice([0, 1, 1, 2, 77])
        rows += [(number % 7, number // 7, store, weight, item) for item in basket or [None]]
        groups.setdefault(store, []).extend([basket] * weight)
    frame = pd.DataFrame(rows, columns=["till", "ticket", "store", "times", "product"])
    found = db.baskets(frame, basket=["till", "ticket"], item="product", weight="times").itemsets(
        min_support=0.07, by="store", algorithm=ALGORITHMS[seed % 6 % 4], max_len=4
    )
    assert {
        (store, tuple(itemset)): (count, support)
        for store, itemset, _, count, support in found.relation.fetchall()
    } == {
        (store, itemset): (count, count / len(held))
        for store, held in groups.items()
        for itemset, count in oracle.frequent(held, 1, 4).items()
        if count / len(held) >= 0.07
    }


@pytest.mark.parametrize("algorithm", ALGORITHMS[1:])
def test_the_prune_step_removes_a_candidate_with_an_infrequent_subset(db, algorithm):
    # The join makes {a, b, c} from {a, b} and {a, c}, but b and c never meet.
    baskets = [["a", "b"]] * 2 + [["a", "c"]] * 2 + [["b"], ["c"]] * 5
    found = db.baskets(baskets).itemsets(min_count=2, algorithm=algorithm)
    assert [(level.candidates, level.survivors) for level in found.summary.levels] == [
        (3, 3),
        (3, 2),
        (0, 0),
    ]
