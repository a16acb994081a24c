import ast

import pandas as pd
import pytest

import corrsql
from tests import oracle
from tests.notes import noted
from tests.shops import baskets_of, items_of, random_shop, records

SHOP = random_shop(11, baskets=200, products=6)
AISLES = {"p0": "a0", "p1": "a0", "p2": "a1", "p3": "a2", "p4": "a2"}
DEPARTMENTS = {"a0": "d0", "a1": "d0", "a2": "d1"}
WIDE = pd.DataFrame(
    [(aisle, product, DEPARTMENTS[aisle], 1.5) for product, aisle in AISLES.items()],
    columns=["aisle", "product", "department", "cost"],
)
EDGES = pd.DataFrame([*AISLES.items(), *DEPARTMENTS.items()], columns=["below", "above"])


def chain(product):
    return [product, AISLES[product], DEPARTMENTS[AISLES[product]]] if product in AISLES else []


def names(product, places=(0, 1, 2)):
    return {chain(product)[place] for place in places} if product in AISLES else {product}


def unrelated(items):
    return all(len(set(items) & set(chain(product))) < 2 for product in AISLES)


def frequent(places=(0, 1, 2), min_count=12):
    lists = [
        {name for product in basket.items for name in names(product, places)}
        for basket in baskets_of(SHOP)[()]
    ]
    return {
        key: count for key, count in oracle.frequent(lists, min_count).items() if unrelated(key)
    }


@pytest.fixture
def baskets(db):
    return db.baskets(SHOP, basket="invoice", item="product")


@pytest.mark.parametrize(
    ("taxonomy", "level", "places"),
    [
        (WIDE, None, (0, 1, 2)),
        (WIDE, "AISLE", (1,)),
        (WIDE, ["product", "department"], (0, 2)),
        (EDGES, None, (0, 1, 2)),
        (EDGES, "2", (2,)),
        (AISLES | DEPARTMENTS, [1, 2], (1, 2)),
        (AISLES, None, (0, 1)),
    ],
)
def test_levels(baskets, taxonomy, level, places):
    found = baskets.itemsets(min_count=12, taxonomy=taxonomy, level=level)
    assert oracle.itemsets_of(found) == frequent(places)
    first, second, *_ = noted(found)["no_category"]["some"]
    assert first == "p5" and second.startswith("rare")


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
@pytest.mark.parametrize("algorithm", ["auto", "apriori", "apriori_tid"])
def test_kinds(baskets, kind, algorithm):
    found = baskets.itemsets(min_count=12, taxonomy=WIDE, kind=kind, algorithm=algorithm)
    assert oracle.itemsets_of(found) == oracle.of_kind(frequent(), kind)


def test_contains(baskets):
    found = baskets.itemsets(min_count=12, taxonomy=WIDE, contains="a0")
    assert oracle.itemsets_of(found) == {key: n for key, n in frequent().items() if "a0" in key}
    with pytest.raises(corrsql.InputError, match="both 'a0' and 'p1'"):
        baskets.itemsets(taxonomy=WIDE, contains=["a0", "p1"])


@pytest.mark.parametrize("rhs", [None, ["a0", "d1"]])
def test_rules(baskets, rhs):
    expected = oracle.rules(frequent(), 0.5)
    found = baskets.rules(min_count=12, min_confidence=0.5, rhs=rhs, taxonomy=WIDE)
    assert oracle.rules_of(found) == {
        sides: counts for sides, counts in expected.items() if not rhs or set(sides[1]) <= set(rhs)
    }


@pytest.mark.parametrize(("verb", "longest"), [("pairs", 2), ("correlated", 4)])
def test_the_best_are_the_best_of_the_unrelated(baskets, verb, longest):
    every = baskets.itemsets(min_count=12, taxonomy=WIDE, max_len=longest, sort="leverage")
    best = [row["leverage"] for row in records(every) if row["length"] > 1][:10]
    found = getattr(baskets, verb)("leverage", top=10, min_count=12, taxonomy=WIDE)
    assert list(found.df()["leverage"]) == pytest.approx(best)


def test_fully_correlated(baskets):
    found = baskets.fully_correlated(threshold=0.5, min_count=12, maximal=False, taxonomy=WIDE)
    assert len(found) > 10
    assert oracle.itemsets_of(found).items() <= frequent().items()


def test_a_categorys_value_is_that_of_its_products(baskets):
    for row in records(baskets.itemsets(min_count=30, taxonomy=WIDE, value="price")):
        items = items_of(row["itemset"])
        assert row["value"] == sum(
            price
            for basket in baskets_of(SHOP)[()]
            if items <= {name for product in basket.items for name in names(product)}
            for product, price in basket.lines
            if names(product) & items
        )


@pytest.mark.parametrize(
    ("taxonomy", "category"),
    [
        (pd.DataFrame({"item": ["sausage", "ham"], "aisle": "sausage"}), "sausage (aisle)"),
        (pd.DataFrame({"child": ["ham"], "parent": "sausage"}), "sausage (category)"),
    ],
)
def test_a_category_named_like_an_item_stays_apart(db, taxonomy, category):
    found = db.baskets([["sausage"], ["ham"], ["ham"]]).itemsets(min_count=1, taxonomy=taxonomy)
    assert oracle.itemsets_of(found) == {("sausage",): 1, ("ham",): 2, (category,): 3}
    assert noted(found)["renamed_categories"]["some"] == [category]


@pytest.mark.parametrize(
    "other",
    [
        {"cost_cents": [120, 95, 310, 45, 80]},
        {"buyer": [f"{name}@example.org" for name in "xyyxy"]},
    ],
)
def test_columns_that_do_not_nest_are_no_levels(baskets, other):
    with pytest.raises(corrsql.InputError, match=f"do not nest.*{next(iter(other))}") as refusal:
        baskets.itemsets(taxonomy=WIDE.assign(**other))
    level = ast.literal_eval(str(refusal.value).partition("level=")[2].rstrip("."))
    found = baskets.itemsets(min_count=12, taxonomy=WIDE.assign(**other), level=level)
    assert oracle.itemsets_of(found) == frequent()


def test_two_parents_are_not_each_others_ancestors(db):
    taxonomy = {1: ["fruit", "vegetable"], "fruit": "fresh"}
    found = db.baskets([[1]]).itemsets(min_count=1, taxonomy=taxonomy)
    longer = {itemset for itemset in oracle.itemsets_of(found) if len(itemset) > 1}
    assert longer == {("fruit", "vegetable"), ("fresh", "vegetable")}


def test_one_of_several_item_columns(db):
    reports = pd.DataFrame({"drug": ["aspirin", "ibuprofen", "statin"], "event": ["ulcer"] * 3})
    classes = pd.DataFrame({"drug": ["aspirin", "ibuprofen"], "class": "NSAID"})
    rules = db.baskets(reports, item=["drug", "event"]).rules(
        min_count=2, lhs="drug", taxonomy=classes
    )
    assert oracle.rules_of(rules) == {(("drug=NSAID",), ("event=ulcer",)): (2, 2, 3)}


def test_groceries(db, data):
    folder = data / "baskets"
    baskets = db.baskets(folder / "groceries.parquet", basket="basket_id", item="item")
    taxonomy = folder / "groceries_taxonomy.csv"
    lines = pd.read_parquet(folder / "groceries.parquet")
    lines["aisle"] = lines["item"].map(pd.read_csv(taxonomy).set_index("item")["level2"])
    expected = lines.groupby("aisle")["basket_id"].nunique()
    found = baskets.itemsets(min_count=1, max_len=1, taxonomy=taxonomy, level="level2")
    assert oracle.itemsets_of(found) == {(aisle,): count for aisle, count in expected.items()}
    across = oracle.itemsets_of(baskets.itemsets(max_len=1, taxonomy=taxonomy))
    assert across["sausage",] == (lines["item"] == "sausage").sum()
    assert across["sausage (level2)",] == expected["sausage"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"level": "aisle"}, "Pass taxonomy="),
        ({"taxonomy": WIDE, "level": "isle"}, "Did you mean 'aisle'"),
        ({"taxonomy": EDGES, "level": 3}, "from 0, the items, to 2"),
        ({"taxonomy": WIDE[["product"]]}, "no categories"),
        ({"taxonomy": {"tea": "drinks"}}, "gives no item a category"),
        ({"taxonomy": {"p0": "x", "x": "y", "y": "x"}}, "circle: 'x' → 'y' → 'x'"),
        ({"taxonomy": WIDE, "stratify": "basket_size"}, "mine one level"),
    ],
)
def test_refusals(baskets, arguments, message):
    with pytest.raises(corrsql.InputError, match=message):
        baskets.rules(**arguments)
