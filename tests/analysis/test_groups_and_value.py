import duckdb
import pandas as pd
import pytest

import corrsql
from tests.shops import baskets_of, items_of, random_shop, records

SHOP = random_shop(7)


@pytest.mark.parametrize(
    ("verb", "arguments"),
    [
        ("itemsets", {"min_support": 0.05}),
        ("itemsets", {"min_support": 0.05, "kind": "closed", "measures": "all"}),
        ("itemsets", {"min_count": 4, "kind": "maximal", "algorithm": "apriori"}),
        ("itemsets", {"contains": "p1", "top": 7}),
        ("rules", {"min_support": 0.1, "min_confidence": 0.4, "nonredundant": True}),
        ("rules", {"min_support": 0.1, "rhs": "p2", "top": 5, "alpha": 0.05, "value": "price"}),
    ],
)
def test_by_equals_a_loop(db, verb, arguments):
    def mined(where=None, **more):
        baskets = db.baskets(SHOP, basket="invoice", item="product", where=where)
        return records(getattr(baskets, verb)(**arguments, **more))

    looped = [
        {"store": store, **row}
        for store in ("n", "s", "w", None)
        for row in mined(f"store = '{store}'" if store else "store IS NULL")
    ]
    assert len({row["store"] for row in looped}) > 2
    assert mined(by="store") == looped


@pytest.mark.parametrize("verb", ["itemsets", "rules", "pairs", "correlated", "fully_correlated"])
@pytest.mark.parametrize(("by", "weight"), [(None, None), ("store", "times")])
def test_value(db, verb, by, weight):
    baskets = db.baskets(SHOP, basket="invoice", item="product", weight=weight)
    rows = records(getattr(baskets, verb)(min_count=600 if weight else 10, by=by, value="price"))
    groups = baskets_of(SHOP, by, weight)
    assert len(rows) > 1
    for row in rows:
        items = items_of(row.get("itemset") or items_of(row["lhs"]) | items_of(row["rhs"]))
        assert row["value"] == sum(
            price * basket.weight
            for basket in groups[(row[by],) if by else ()]
            if items <= basket.items
            for product, price in basket.lines
            if product in items
        )


@pytest.mark.parametrize("value", ["units * Price", ["units", "price"]])
def test_value_as_a_product_of_a_files_columns(db, tmp_path, value):
    lines = ["id;item;units;price", "1;a;2;1,5", "1;b;1;4,25", "1;c;1;9", "2;a;1;1,5", "2;b;1;"]
    (tmp_path / "sales.csv").write_text("\n".join(lines))
    baskets = db.baskets(tmp_path / "sales.csv", basket="id", item="item")
    assert list(baskets.rules(min_count=2, value=value).df()["value"]) == [8.75, 8.75]


def test_the_values_of_many_common_itemsets_fit_in_little_memory():
    lines = "SELECT b, i, (i + 1) / 100 AS price FROM range(2000) AS x (b), range(10) AS y (i)"
    config = {"memory_limit": "100MB", "max_temp_directory_size": "1MB", "threads": 2}
    with duckdb.connect(config=config) as connection, corrsql.connect(connection) as db:
        rows = records(db.baskets(lines, basket="b", item="i").itemsets(value="price"))
    assert len(rows) == 1023
    assert all(row["value"] == 20 * sum(item + 1 for item in row["itemset"]) for row in rows)


def test_value_refusals(db):
    with pytest.raises(corrsql.InputError, match="value must be numbers"):
        db.baskets(SHOP, basket="invoice", item="product").itemsets(value="store")
    listed = pd.DataFrame({"items": [["a", "b"]], "total": [3]})
    with pytest.raises(corrsql.InputError, match="one row for each basket and item"):
        db.baskets(listed, item="items").itemsets(value="total")
