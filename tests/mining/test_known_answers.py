"""Figures computed with pyfim and arules, and the worked examples of the Apriori paper."""

import pytest

from corrsql.parameters import ALGORITHMS
from tests import oracle

pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")


@pytest.mark.parametrize(
    ("name", "support", "itemsets", "total", "closed", "maximal"),
    [
        ("retail", 0.001, 7_589, 1_859_296, 7_572, 3_452),
        ("retail", 0.0002, 67_186, 3_823_304, 65_301, 25_580),
        ("T10I4D100K", 0.001, 27_532, 6_659_711, 26_806, 4_054),
        ("T10I4D100K", 0.0002, 129_875, 10_623_664, 107_822, 50_258),
        ("BMS-WebView-1", 0.001, 3_991, 489_206, 3_974, 2_067),
        ("mushroom", 0.1, 574_431, 578_184_444, 4_885, 547),
        ("chess", 0.6, 254_944, 537_258_268, 98_392, 3_323),
        ("connect", 0.9, 27_127, 1_688_170_491, 3_486, 222),
        ("online_retail", 0.01, 1_087, 465_482, 1_087, 824),
    ],
)
def test_public_data(db, data, name, support, itemsets, total, closed, maximal):
    if name == "online_retail":
        file = data / "baskets" / "online_retail.parquet"
        baskets = db.baskets(file, basket="InvoiceNo", item="StockCode")
    else:
        baskets = db.baskets(data / "fimi" / f"{name}.dat", layout="lines")
    found = baskets.itemsets(min_support=support)
    assert found.relation.aggregate("count(*), sum(count)").fetchall() == [(itemsets, total)]
    assert len(baskets.itemsets(min_support=support, kind="closed")) == closed
    assert len(baskets.itemsets(min_support=support, kind="maximal")) == maximal


@pytest.fixture
def groceries(db, connection, data):
    file = data / "baskets" / "groceries.parquet"
    basket, item = connection.read_parquet(str(file)).columns[:2]
    return db.baskets(file, basket=basket, item=item)


@pytest.mark.parametrize(
    ("support", "confidence", "itemsets", "rules", "simple_rules"),
    [
        (0.01, 0.5, 333, 15, 15),
        (0.006, 0.25, 747, 467, 463),
        (0.001, 0.8, 13_492, 413, 410),
        (0.001, 0.5, 13_492, 5_829, 5_668),
    ],
)
def test_groceries(groceries, support, confidence, itemsets, rules, simple_rules):
    assert len(groceries.itemsets(min_support=support)) == itemsets
    assert len(groceries.rules(min_support=support, min_confidence=confidence)) == rules
    simple = groceries.rules(min_support=support, min_confidence=confidence, max_rhs=1)
    assert len(simple) == simple_rules


def test_the_algorithms_agree_on_groceries_and_count_as_they_say(groceries):
    found = {name: groceries.itemsets(min_support=0.004, algorithm=name) for name in ALGORITHMS}
    rows = [result.relation.fetchall() for result in found.values()]
    assert all(other == rows[0] for other in rows)
    methods = {name: [level.method for level in found[name].summary.levels][1:] for name in found}
    assert set(methods["apriori"]) == {"transactions"}
    assert set(methods["apriori_tid"]) == {"previous level"}
    assert methods["apriori_hybrid"][0] == "transactions"
    assert methods["apriori_hybrid"][-1] == "previous level"


def test_a_result_of_many_row_groups_keeps_its_order(db, data):
    found = db.baskets(data / "fimi" / "mushroom.dat", layout="lines").itemsets(min_support=0.1)
    rows = found.df()
    keys = list(zip(-rows["count"], rows["itemset"], strict=True))
    assert len(keys) > 150_000
    assert keys == sorted(keys)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_worked_examples(db, algorithm):
    numbered = db.baskets([[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5]])
    assert oracle.itemsets_of(numbered.itemsets(min_support=0.5, algorithm=algorithm)) == {
        (1,): 2, (2,): 3, (3,): 3, (5,): 3,
        (1, 3): 2, (2, 3): 2, (2, 5): 3, (3, 5): 2, (2, 3, 5): 2,
    }  # fmt: skip
    lines = ["apple dates rice corn", "corn dates tuna", "apple corn dates tuna", "corn tuna"]
    pantry = db.baskets([line.split() for line in lines]).itemsets(0.5, algorithm=algorithm)
    assert {" ".join(itemset) for itemset in oracle.itemsets_of(pantry)} == {
        "apple", "corn", "dates", "tuna", "apple corn", "apple dates", "corn dates", "corn tuna",
        "dates tuna", "apple corn dates", "corn dates tuna",
    }  # fmt: skip
    orders = ["SCM", "SB", "BV", "SCB", "SCRBM", "CRM", "CMR"]
    rules = db.baskets(list(map(list, orders))).rules(3 / 7, min_confidence=1, algorithm=algorithm)
    assert oracle.rules_of(rules)[("R",), ("C", "M")] == (3, 3, 4)
    assert oracle.rules_of(rules)[("C", "R"), ("M",)] == (3, 3, 4)
