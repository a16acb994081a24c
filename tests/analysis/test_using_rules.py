import pandas as pd
import pytest

import corrsql
from tests.notes import noted
from tests.shops import baskets_of, items_of, random_shop, records

SHOP, NEXT = random_shop(21), random_shop(22, baskets=300)
COLUMNS = {"basket": "invoice", "item": "product"}
AISLES = {"p0": "a0", "p1": "a0", "p2": "a1"}


def recommended_by_hand(rules, groups, by, top, sort):
    rows = []
    for group, baskets in groups.items():
        for basket in baskets:
            best = {}
            for rule in (rule for rule in rules if rule["lift"] > 1):
                if (not by or (rule[by],) == group) and items_of(rule["lhs"]) <= basket.items:
                    for item in sorted(items_of(rule["rhs"]) - basket.items):
                        best.setdefault(item, (rule[sort], rule["lhs"], rule["rhs"]))
            ranked = enumerate(list(best.items())[:top], 1)
            rows += [(*group, basket.invoice, item, rank, *rule) for rank, (item, rule) in ranked]
    return rows


@pytest.mark.parametrize(
    ("by", "top", "sort"),
    [(None, 1, "likelihood_ratio"), (None, 3, "fisher_p"), ("store", 50, "lift")],
)
def test_recommend(db, by, top, sort):
    # Long baskets hold most of what is offered first, so the search has to go further down.
    old, new = random_shop(21, products=30), random_shop(21, baskets=150, products=30)
    rules = db.baskets(old, **COLUMNS).rules(0.15, max_len=3, by=by, sort=sort)
    expected = recommended_by_hand(records(rules), baskets_of(new, by), by, top, sort)
    found = rules.recommend(new, top=top)
    assert list(found.df())[bool(by) :][:6] == ["basket", "item", "rank", "score", "lhs", "rhs"]
    rows = [row[:-2] for row in found.relation.fetchall()]
    assert len(rows) > 100
    assert sorted(rows, key=repr) == sorted(expected, key=repr)


def test_recommend_takes_baskets_in_any_form(db, connection, tmp_path):
    rules = db.baskets([[1, 2], [1, 2], [1, 3], [4]]).rules(min_count=1)
    rules.save("numbers")
    (tmp_path / "new.csv").write_text("cart,code\n1,1\n2,9\n3,1\n3,2\n")
    from_file = db.baskets(tmp_path / "new.csv", basket="cart", item="code")
    for source in (rules, db.result("numbers")):
        for baskets in ([[1], [9], [1, 2], []], from_file):
            rows = source.recommend(baskets).relation.select("basket::INTEGER, item, rank")
            assert rows.fetchall() == [(1, 2, 1), (1, 3, 2), (3, 3, 1)]
        assert list(source.recommend([2]).df()["item"]) == [1]
        assert len(source.recommend([[]])) == 0


def test_recommend_names_a_basket_of_several_columns_and_ignores_weights(db):
    rules = db.baskets(SHOP, **COLUMNS).rules(0.1)
    carts = pd.DataFrame({"till": [1, 2], "id": [7, 7], "product": "p0", "times": [3, 6]})
    baskets = db.baskets(carts, basket=["till", "id"], item="product", weight="times")
    found = [row["basket"] for row in records(rules.recommend(baskets, top=1))]
    assert found == [{"till": 1, "id": 7}, {"till": 2, "id": 7}]


def test_a_symmetric_pair_recommends_both_ways(db):
    baskets = db.baskets([["a", "b"]] * 3 + [["b"]] + [["c"]] * 4)
    rows = baskets.pairs().recommend([["a"], ["b"]]).relation.select("item, lhs, confidence")
    assert rows.fetchall() == [("b", "a", 1), ("a", "b", 0.75)]
    with pytest.raises(corrsql.InputError, match="avoid each other"):
        baskets.pairs(direction="negative").recommend([["a"]])


def test_saved_rules_keep_their_taxonomy(db):
    baskets = db.baskets([["p0", "p2"], ["p1", "p2"], ["p9"]])
    baskets.rules(min_count=2, taxonomy=AISLES, level=1).save("aisles")
    saved = db.result("aisles")
    assert list(saved.recommend([["p1"], ["p0", "p2"]]).df()["item"]) == ["a1"]
    assert list(saved.score(baskets).df()["count"]) == [2, 2]
    assert len(saved.supporting("a0", "a1", source=baskets)) == 2


def test_supporting(db, connection):
    connection.from_df(SHOP).create("sales")
    rules = db.baskets("sales", **COLUMNS, where="season = 'wet'").rules(0.1)
    rules.save("wet")
    wet = SHOP[SHOP["season"] == "wet"]
    holders = [one.invoice for one in baskets_of(wet)[()] if {"p0", "p1", "p2"} <= one.items]
    expected = wet[wet["invoice"].isin(holders)].sort_values("invoice", kind="stable")
    for source in (rules, db.result("wet")):
        found = source.supporting(["p0", "p1"], "p2").df()
        pd.testing.assert_frame_equal(found, expected.reset_index(drop=True), check_dtype=False)
    with pytest.raises(corrsql.InputError, match="no item 'p00'"):
        rules.supporting("p00", "p1")
    connection.execute("DROP TABLE sales")
    with pytest.raises(corrsql.InputError, match="with source="):
        db.result("wet").supporting("p0", "p1")


def test_supporting_keeps_the_groups_of_one_id_apart(db):
    rows = [("n", 1, "a"), ("n", 1, "b"), ("s", 1, "a"), ("s", 2, "a"), ("n", 2, "b")]
    frame = pd.DataFrame(rows, columns=["store", "invoice", "product"])
    rules = db.baskets(frame, **COLUMNS).rules(min_count=1, by="store")
    assert rules.supporting("a", "b").relation.fetchall() == rows[:2]


@pytest.mark.parametrize("verb", ["rules", "pairs"])
def test_scoring_on_the_same_baskets_changes_nothing(db, verb):
    baskets = db.baskets(SHOP, **COLUMNS, weight="times")
    added = {"stratify": "store", "value": "price"}
    measures = ["phi", {"misses": "lhs_count - count"}]
    rules = getattr(baskets, verb)(min_count=500, by="season", measures=measures, **added)
    rules.save("first")
    for source in (rules, db.result("first")):
        pd.testing.assert_frame_equal(source.score(SHOP, **added).df(), rules.df())
    assert len(rules.changes("first")) == 0


def test_score(db):
    rules = db.baskets(SHOP, **COLUMNS).rules(0.1, by="store")
    later = NEXT[(NEXT["store"] != "w") & (NEXT["product"] != "p3")]
    scored, groups = rules.score(later), baskets_of(later, "store")
    assert noted(scored)["groups_absent"]["rules"] == (rules.df()["store"] == "w").sum()
    for old, new in zip(records(rules), records(scored), strict=True):
        assert [old[name] for name in ("store", "lhs", "rhs")] == list(new.values())[:3]
        baskets, lhs, rhs = groups.get((old["store"],), []), set(old["lhs"]), set(old["rhs"])
        counts = [
            sum(side <= one.items for one in baskets) for side in (lhs | rhs, lhs, rhs, set())
        ]
        assert counts == [new[name] for name in ("count", "lhs_count", "rhs_count", "n")]
        assert new["confidence"] == (counts[0] / counts[1] if counts[1] else None)
    with pytest.raises(corrsql.InputError, match="need that column too"):
        rules.score([["p0"]])


@pytest.mark.parametrize("tolerance", [0, 0.4])
def test_changes(db, tolerance):
    old, new = (db.baskets(shop, **COLUMNS).rules(0.18, by="season") for shop in (SHOP, NEXT))

    def keyed(result):
        return {(row["season"], *row["lhs"], "→", *row["rhs"]): row for row in records(result)}

    before, after = keyed(old), keyed(new)
    expected = dict.fromkeys(after.keys() - before, "new") | dict.fromkeys(
        before.keys() - after, "gone"
    )
    for key in before.keys() & after:
        measures = ("support", "confidence", "lift")
        if any(abs(after[key][m] - before[key][m]) > tolerance * before[key][m] for m in measures):
            expected[key] = "changed"
    assert set(expected.values()) == {"new", "gone", "changed"}
    old.save("old")
    new.save("new")
    with corrsql.connect() as other:
        elsewhere = other.baskets(SHOP, **COLUMNS).rules(0.18, by="season")
        for earlier in (old, "old", elsewhere):
            found = keyed(db.result("new").changes(earlier, alpha=None, tolerance=tolerance))
            assert {key: row["change"] for key, row in found.items()} == expected
    for key, row in found.items():
        assert row["old_lift"] == before.get(key, {}).get("lift")
        assert row["new_count"] == after.get(key, {}).get("count")


def test_changes_says_when_the_runs_differ(db):
    baskets = db.baskets(SHOP, **COLUMNS)
    rules = baskets.rules(0.1)
    assert noted(rules.changes(baskets.rules(0.2)))["runs_differ"]["parameters"] == ["min_support"]
    with pytest.raises(corrsql.InputError, match="rules with itemsets"):
        rules.changes(baskets.itemsets())
    with pytest.raises(corrsql.InputError, match="the same `by`"):
        rules.changes(baskets.rules(0.2, by="store"))


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'desc'",
        "default_null_order = 'nulls_first'",
        "integer_division = true",
        "preserve_insertion_order = false",
    ],
)
def test_a_lent_connections_settings_change_nothing(db, connection, setting):
    def everything():
        baskets = db.baskets(SHOP, **COLUMNS)
        added = {"stratify": ["store", "basket_size"], "value": "price"}
        rules = baskets.rules(0.15, taxonomy=AISLES, level=1, **added)
        scored = rules.score(NEXT)
        others = rules.strata(), rules.recommend(NEXT), rules.supporting("a0", "a1")
        return [result.df() for result in (rules, scored, scored.changes(rules, alpha=1), *others)]

    expected = everything()
    connection.execute(f"SET {setting}")
    for found, frame in zip(everything(), expected, strict=True):
        pd.testing.assert_frame_equal(found, frame)


def test_baskets_with_none_of_the_items_are_remarked_on(db):
    rules = db.baskets([["tea", "jam"]] * 3 + [["gin"]]).rules()
    for result in (rules.recommend(["TEA"]), rules.score([["TEA", "JAM"]])):
        assert noted(result)["items_absent"] == {"item": "jam"}
    assert noted(rules.recommend(["tea"])) == {}


def test_rules_mined_by_an_expression_and_without_some_items_can_be_used(db):
    baskets = db.baskets(SHOP, **COLUMNS, exclude=["p2"])
    rules = baskets.rules(0.1, max_len=2, by="invoice % 2")
    rows = rules.supporting("p0", "p1").df()
    assert list(rows) == list(SHOP)
    assert (
        rows["invoice"].nunique()
        == rules.filter("lhs = ['p0'] AND rhs = ['p1']").df()["count"].sum()
    )
    assert len(rules.score(NEXT[NEXT["product"] != "p2"])) == len(rules)
    assert "p2" not in set(baskets.rules(0.1).recommend(["p0"], top=9, fill=True).df()["item"])
