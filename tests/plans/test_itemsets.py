from itertools import combinations

import pytest

from corrsql import InputError, LimitError
from tests.notes import noted
from tests.oracle import random_baskets
from tests.plans import brute

pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")

GENERAL = [
    *("likelihood_ratio", "leverage", "bcpnn", "scwcc", "two_way_support", "lift", "bond"),
    *("support", "any_confidence", "all_confidence", "simplified_chi_square", "is_measure", "scws"),
]


def scores_of(result, name):
    return {
        tuple(items): score for items, score in result.relation.select("itemset", name).fetchall()
    }


@pytest.mark.parametrize(("seed", "name"), list(enumerate(GENERAL + GENERAL[:7])))
def test_correlated_equals_brute_force(db, seed, name):
    baskets, min_count = random_baskets(seed)
    max_len = [4, 3, None][seed % 3] if max(map(len, baskets)) < 13 else 4
    scores = brute.scored_itemsets(baskets, name, min_count, max_len)
    options = {"min_count": min_count, "max_len": max_len}
    opened = db.baskets(baskets)

    found = scores_of(opened.correlated(name, top=8, **options), name)
    ranked = sorted(scores, key=lambda itemset: (-round(scores[itemset], 9), itemset))
    assert list(found) == ranked[:8]
    assert found == pytest.approx({itemset: scores[itemset] for itemset in found})

    threshold = brute.between(scores.values(), 10**6 if seed % 4 == 0 else 30)
    found = scores_of(opened.correlated(name, threshold=threshold, **options), name)
    assert list(found) == [itemset for itemset in ranked if scores[itemset] >= threshold]


@pytest.mark.parametrize(("seed", "name"), list(enumerate(GENERAL)))
def test_fully_correlated_equals_brute_force(db, seed, name):
    baskets, min_count = random_baskets(seed)
    scores = brute.scored_itemsets(baskets, name, min_count, 5)
    threshold = brute.between([s for itemset, s in scores.items() if len(itemset) == 2], 40)
    expected = brute.fully_correlated(scores, threshold)
    inner = {subset for found in expected for subset in combinations(found, len(found) - 1)}
    options = {"threshold": threshold, "min_count": min_count, "max_len": 5}
    opened = db.baskets(baskets)

    found = scores_of(opened.fully_correlated(name, maximal=False, **options), name)
    assert found == pytest.approx({itemset: scores[itemset] for itemset in expected})
    assert set(scores_of(opened.fully_correlated(name, **options), name)) == expected - inner


def test_the_default_threshold_is_the_100th_pair(db):
    opened = db.baskets(random_baskets(5)[0])
    found = opened.fully_correlated(maximal=False)
    pairs = opened.pairs(min_count=3).df()
    assert found.summary.parameters["threshold"] == pairs.likelihood_ratio[99]
    assert noted(found)["threshold"]["place"] == 100
    assert set(zip(pairs.lhs, pairs.rhs, strict=True)) <= set(scores_of(found, "count"))


@pytest.mark.parametrize("verb", ["correlated", "fully_correlated"])
@pytest.mark.parametrize("measure", ["likelihood_ratio", "bond"])
def test_groups_and_weights(db, stores, verb, measure):
    by_store = {f"store {seed}": random_baskets(seed)[0] for seed in (1, 2, 5)}
    together = stores(by_store, lambda number: number % 4, weight="times")
    found = getattr(together, verb)(measure, by="store", top=6).relation.fetchall()
    expected = []
    for store, baskets in by_store.items():
        repeated = [basket for number, basket in enumerate(baskets) for _ in range(number % 4)]
        alone = getattr(db.baskets(repeated), verb)(measure, top=6)
        expected += [(store, *row) for row in alone.relation.fetchall()]
    assert found == expected


@pytest.mark.parametrize("verb", ["correlated", "fully_correlated"])
def test_own_measure(db, verb):
    search = getattr(db.baskets(random_baskets(1)[0]), verb)
    mine = scores_of(search({"mine": "(count - expected) / n"}, threshold=0.0123), "mine")
    assert mine
    assert mine == pytest.approx(scores_of(search("leverage", threshold=0.0123), "leverage"))


def test_a_measure_of_pairs_needs_max_len_2(db):
    baskets = random_baskets(5)[0]
    with pytest.raises(InputError, match="phi takes only a pair"):
        db.baskets(baskets).correlated("phi")
    found = db.baskets(baskets).correlated("phi", max_len=2, top=5).df()
    best = sorted(brute.scored_itemsets(baskets, "phi", 3, 2).values(), reverse=True)
    assert list(found.phi) == pytest.approx(best[:5])


@pytest.mark.parametrize("verb", ["correlated", "fully_correlated"])
@pytest.mark.parametrize("baskets", [[["a", "b"], ["c"]], [["a"]] * 5, [[]]])
def test_no_rows_come_with_a_reason(db, verb, baskets):
    found = getattr(db.baskets(baskets), verb)()
    assert list(found.df().columns)[:5] == ["itemset", "length", "count", "support", "expected"]
    assert len(found) == 0
    reasons = {"no_items", "no_two_items", "nothing_frequent", "no_frequent_pairs"}
    assert noted(found).keys() & reasons


def test_runaway_searches_are_refused(db):
    twins = db.baskets([list(range(40))] * 3 + [[]] * 3)
    with pytest.raises(LimitError, match="max_len"):
        twins.fully_correlated(max_itemsets=20_000)
    with pytest.raises(LimitError, match="max_len"):
        twins.correlated(threshold=1, max_len=None, max_itemsets=20_000)


def test_groceries(groceries):
    vegetables = ["other vegetables", "root vegetables"]
    expected = {
        "leverage": (vegetables, 0.0262914, 0.00687299, 208.75),
        "two_way_support": (vegetables, 0.0383518, 0.0118593, 158.71),
        "likelihood_ratio": ([*vegetables, "whole milk"], 159.238, 57.636, 88.5),
        "scwcc": (["citrus fruit", *vegetables, "tropical fruit"], 773.749, 281.459, 53.65),
        "bcpnn": (["bottled beer", "liquor", "red/blush wine"], 3.37286, 2.71187, 15.84),
    }
    for name, (itemset, *figures) in expected.items():
        found = groceries.correlated(name).df()
        assert list(found.itemset[0]) == itemset
        ours = [found[name][0], found[name][99], found["count"].mean()]
        assert ours == pytest.approx(figures, rel=1e-5)
    assert len(groceries.fully_correlated(threshold=20, min_count=1, maximal=False)) == 261
    assert len(groceries.fully_correlated(threshold=20, min_count=1)) == 41


def test_film_series(db, data):
    path = data / "baskets" / "movielens_small.parquet"
    liked = db.baskets(path, basket="userId", item="title", where="rating >= 4")
    assert len(liked.fully_correlated(threshold=40, min_count=10, maximal=False)) == 19
    found = liked.fully_correlated(threshold=40, min_count=10).df()
    assert len(found) == 13
    assert list(found.likelihood_ratio[:3]) == pytest.approx([194.594, 134.656, 67.066], abs=1e-3)
    for place, series in enumerate(["Lord of the Rings", "Star Wars", "Kill Bill"]):
        assert all(title.startswith(series) for title in found.itemset[place])
