"""Wrong arguments, data that cannot be mined, runaway searches, and names that could clash."""

import duckdb
import pytest

from tests.macros.calls import call

SHOP = {"basket": "invoice", "item": "product"}


@pytest.mark.parametrize(
    ("verb", "arguments", "message"),
    [
        ("rules", {"min_support": 5}, "min_support must be a number from 0 to 1, not '5'"),
        ("rules", {"min_confidence": "0) OR (1"}, "min_confidence must be a number"),
        ("rules", {"max_len": 1}, "max_len must be a whole number of at least 2"),
        ("rules", {"top": 2.5}, "top must be a whole number"),
        ("rules", {"measures": ["lift", "luck"]}, "measures must be 'all', or some of support"),
        ("rules", {"lhs": []}, "lhs must be an item or a list of one or more"),
        ("rules", {"nonredundant": "maybe"}, "nonredundant must be true or false"),
        ("rules", {"item": None}, "Name the column of items"),
        ("rules", {"basket": None}, "Name the column that tells the baskets apart"),
        ("rules", {"item": "INVOICE"}, "both the basket and the item"),
        ("rules", {"item": "produce"}, "produce"),
        ("rules", {"rhs": "p11"}, "There is no item 'p11'. The nearest are 'p1'"),
        ("rules", {"weight": "price"}, "one whole number for each basket"),
        ("rules", {"value": "product"}, "value must be numbers"),
        ("rules", {"stratify": "price"}, "varies within a basket"),
        ("rules", {"by": "Lift"}, "has a column 'lift' of its own"),
        ("itemsets", {"kind": "open"}, "kind must be one of all, closed, maximal"),
        ("itemsets", {"measures": "phi"}, "phi takes only a pair or a rule"),
        ("itemsets", {"contains": "p11"}, "There is no item 'p11'"),
        ("itemsets", {"contains": ["p1", "p2"], "max_len": 1}, "more items than max_len"),
        ("pairs", {"threshold": float("nan")}, "threshold must be a number"),
        ("pairs", {"lhs": "p11"}, "There is no item 'p11'"),
        ("pairs", {"cc": -1}, "cc must be a number of at least 0"),
        ("correlated", {"measure": "conviction", "max_len": 2}, "conviction takes only"),
        ("itemsets", {"max_itemsets": 50}, "too many for the limit of 50"),
        ("itemsets", {"max_itemsets": 50, "kind": "closed"}, "too many for the limit of 50"),
        ("rules", {"max_itemsets": 500}, "rules to test"),
        ("pairs", {"max_itemsets": 1}, "pairs to score"),
        ("fully_correlated", {"max_itemsets": 20, "threshold": -99}, "itemsets to test"),
    ],
)
def test_a_wrong_call_names_its_cause(sql, verb, arguments, message):
    with pytest.raises(duckdb.Error, match=message):
        sql.sql(call(verb, "shop", **SHOP | arguments)).fetchall()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "To discover the covariates"),
        ({"covariates": [], "weight": "price"}, "whole numbers of at least 0"),
    ],
)
def test_a_wrong_adjustment_names_its_cause(sql, arguments, message):
    with pytest.raises(duckdb.Error, match=message):
        sql.sql(
            call("adjusted", "shop", treatment="store", outcome="price", **arguments)
        ).fetchall()


@pytest.mark.parametrize(
    "baskets",
    [
        "SELECT range(40) AS items",
        "SELECT list_filter(range(60), lambda item: item <> i) AS items FROM range(60) AS t (i)",
        "SELECT range(40) AS items UNION ALL SELECT [99]",
        "SELECT range(100000) AS items UNION ALL SELECT [-1]",
    ],
)
def test_an_explosion_is_refused_before_it_is_made(sql, baskets):
    with pytest.raises(duckdb.Error, match=r"The search was stopped.*set max_len"):
        sql.sql(call("itemsets", baskets, item="items", min_count=1)).fetchall()


def test_a_source_with_no_rows_gives_none(sql):
    assert sql.sql(call("rules", "FROM shop WHERE FALSE", **SHOP)).fetchall() == []


def test_a_column_called_basket_size_is_not_mistaken_for_the_size(sql):
    with pytest.raises(duckdb.Error, match="the source has a column of that name"):
        source = "SELECT *, season AS basket_size FROM shop"
        sql.sql(call("rules", source, **SHOP, stratify="basket_size")).fetchall()


@pytest.mark.parametrize("table", ["items", "source", "level", "order", "order lines"])
def test_users_names_are_not_captured(sql, compare, table):
    sql.execute(
        f"""CREATE TEMP TABLE "{table}" AS
            SELECT invoice AS "order id", product AS item, times AS count, store AS source,
                season AS grp, price AS weight, 7 AS basket_1
            FROM shop"""
    )
    arguments = {"basket": "order id", "item": "item", "weight": "count", "by": "grp"}
    assert compare("rules", table, **arguments, stratify="source", min_support=0.2)


def test_users_text_stays_text(sql, compare):
    name, item = "a\"); --\n'b", "it's\n-- ⟦1⟧ {{ x }}"
    sql.execute(
        f"""CREATE TEMP TABLE t AS SELECT invoice, store AS "by ""it""\",
            replace(product, 'p1', ?) AS "{name.replace('"', '""')}" FROM shop""",
        [item],
    )
    assert compare("rules", "t", basket="invoice", item=name, lhs=item, by='by "it"')


def test_a_cte_filters_and_parameters_are_bound(sql):
    rows = sql.execute(
        """WITH items AS (FROM shop WHERE store = 'n')
           FROM corrsql_itemsets(?, basket := 'invoice', item := 'product', min_support := ?)""",
        ["items", 0.2],
    ).fetchall()
    expected = call("itemsets", "FROM shop WHERE store = 'n'", **SHOP, min_support=0.2)
    assert rows and rows == sql.sql(expected).fetchall()


def test_calls_can_be_stored_in_views_and_joined(sql):
    closed, maximal = (
        call("itemsets", "shop", **SHOP, kind=kind) for kind in ("closed", "maximal")
    )
    sql.execute(f"CREATE TEMP VIEW closed AS {closed}")
    joined = sql.sql(f"SELECT count(*) FROM closed JOIN ({maximal}) USING (itemset, count)")
    assert joined.fetchall() == [(len(sql.sql(maximal).fetchall()),)]
