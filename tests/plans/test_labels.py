"""Items are counted by their codes, and shown by their names."""

import pandas as pd
import pytest

import corrsql
from corrsql.synthetic.shop import shop


@pytest.fixture(scope="module")
def sales():
    lines = shop()["sales"].rename(columns={"product": "name"})
    lines["code"] = pd.factorize(lines["name"])[0] + 100
    # A few lines have another name or none, which must not part the item.
    lines["typed"] = lines["name"].mask(lines.index % 7 == 0, "?").mask(lines.index % 5 == 0)
    return lines[["invoice", "code", "name", "typed", "store", "day"]]


@pytest.fixture
def coded(db, sales):
    lines = sales.drop(columns="name")
    return db.baskets(lines, basket="invoice", item="code", label="typed", time="day")


@pytest.mark.parametrize("verb", ["itemsets", "rules", "pairs", "correlated", "findings"])
def test_labels_are_added_and_nothing_else_changes(db, sales, coded, verb):
    bare = db.baskets(
        sales.drop(columns=["name", "typed"]), basket="invoice", item="code", time="day"
    )
    result, expected = getattr(coded, verb)(), getattr(bare, verb)().df()
    found, names = result.df(), dict(zip(sales["code"], sales["name"], strict=True))
    pd.testing.assert_frame_equal(found[expected.columns], expected)
    for side in {"itemset", "lhs", "rhs", "family"} & {*expected}:
        labels = found["label" if side == "itemset" else f"{side}_label"]
        wanted = [
            [*map(names.get, each)] if verb != "pairs" else names[each] for each in found[side]
        ]
        assert list(labels) == wanted
    assert "pasta" in repr(result)


def test_what_is_made_from_rules_has_the_names_too(db, sales, coded):
    rules = coded.pairs(lhs="gin", top=1, stratify="store")
    rules.save("kept")
    gin = int(sales.query("name == 'gin'")["code"].iloc[0])
    for table in (
        db.result("kept"),
        rules.strata("gin", "tonic"),
        rules.breakdown(gin),
        rules.trend("quarter"),
        rules.score(coded),
        rules.changes(coded.pairs(lhs="pasta", top=1, stratify="store"), alpha=None),
    ):
        assert table.df()["rhs_label"][0] == "tonic"
        assert "tonic" in repr(table)
    assert list(rules.recommend([[gin]]).df()["item_label"]) == ["tonic"]
    for kind in ("network", "strata"):
        assert "tonic" in rules.plot(kind, lhs="gin").to_json()
    assert "{sorbet} → {ice cream} reverses" in repr(coded.findings())


def test_items_of_one_name_are_told_apart(db):
    lines = pd.DataFrame({"basket": [1, 1, 1], "item": [7, 8, 9], "name": ["tea", "tea ", None]})
    found = db.baskets(lines, basket="basket", item="item", label="name").itemsets(1, min_len=3)
    assert found.df()["label"][0] == ["tea", "tea ", "9"]
    assert "{tea (7), tea (8), 9}" in repr(found)
    rules = db.baskets(lines, basket="basket", item="item", label="name").rules(1, lhs=9, rhs=8)
    rules.save("one")
    assert "{tea (8)}" in repr(db.result("one"))


def test_a_label_needs_one_item_a_row(db, sales):
    with pytest.raises(corrsql.InputError, match="one row for each basket and item"):
        db.baskets(sales, basket="invoice", item=["code", "store"], label="name")
