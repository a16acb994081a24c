"""Later questions reuse the work of earlier ones, and never get another answer for it."""

import gc
import random

import duckdb
import pandas as pd
import pytest

import corrsql
from tests.plans.test_constraints import SHOP
from tests.shops import random_shop

QUESTIONS = [
    ("itemsets", {"min_support": 0.02}),
    ("itemsets", {"min_support": 0.2, "max_len": 2, "measures": "bond"}),
    ("itemsets", {"min_support": 0.05, "kind": "closed"}),
    ("itemsets", {"min_support": 0.05, "contains": "p1"}),
    ("itemsets", {"min_support": 0.99}),
    ("itemsets", {"min_count": 12, "by": "store"}),
    ("rules", {"min_support": 0.1, "by": "store", "max_len": 3}),
    ("rules", {"min_support": 0.05, "max_len": 3, "stratify": "season"}),
    ("rules", {"min_support": 0.1, "rhs": "p0", "productive": True}),
    ("rules", {"min_support": 0.3, "lhs": ["p1", "p2"], "value": "price"}),
    ("rules", {"min_support": 0.1, "by": "month(day) % 2", "top": 5}),
    ("pairs", {"top": 5}),
    ("pairs", {"direction": "negative", "lhs": "p3"}),
    ("correlated", {"top": 5}),
    ("findings", {"stratify": "season"}),
]


@pytest.fixture
def shop():
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        connection.from_df(SHOP).create("sales")
        yield connection, db


def opened(db, source="sales", **reading):
    return db.baskets(source, basket="invoice", item="product", **reading)


def working_tables(connection):
    return connection.sql("SELECT count(*) FROM duckdb_tables() WHERE temporary").fetchall()[0][0]


@pytest.mark.parametrize(
    "reading",
    [
        {},
        {"customer": "who", "exclude": "p5"},
        {"weight": "times", "where": "price > 0", "item_where": "product <> 'p4'"},
    ],
    ids=str,
)
def test_any_order_of_questions_gives_the_fresh_answers(shop, reading):
    fresh, cached = opened(shop[1], **reading), opened(shop[1], **reading).cache()
    answers = [getattr(fresh, verb)(**asked).df() for verb, asked in QUESTIONS]
    places = list(range(len(QUESTIONS)))
    for place in [*places, *random.Random(len(reading)).sample(places, len(places))]:
        verb, asked = QUESTIONS[place]
        pd.testing.assert_frame_equal(getattr(cached, verb)(**asked).df(), answers[place])


def test_many_items_are_renumbered(db):
    chance = random.Random(1)
    lists = [[int(200 * chance.random() ** 2) for _ in range(8)] for _ in range(1500)]
    cached = db.baskets(lists)
    cached.pairs()
    for asked in {"min_count": 30, "kind": "closed"}, {"min_count": 40}:
        found = cached.itemsets(**asked)
        assert "corrsql_renumbered" in found.sql
        pd.testing.assert_frame_equal(found.df(), db.baskets(lists).itemsets(**asked).df())


def test_a_higher_support_is_not_counted_again(shop):
    for baskets in opened(shop[1]).cache(), opened(shop[1], SHOP):
        baskets.itemsets(0.02)
        found = baskets.rules(0.1, rhs="p0")
        assert {level.method for level in found.summary.levels} == {"cache"}
        assert "corrsql_baskets" not in found.sql
        assert baskets.rules(0.01).summary.levels[0].method != "cache"
        with pytest.raises(corrsql.LimitError):
            baskets.itemsets(0.02, max_itemsets=5)


def test_only_a_cache_outlasts_a_change_to_the_table(shop):
    connection, db = shop
    live = opened(db, where="invoice IN (SELECT invoice FROM sales WHERE product = 'p0')")
    cached = opened(db, where=live.source.where).cache()
    before = live.rules(stratify="store").df()
    connection.execute("DELETE FROM sales WHERE invoice % 2 = 0")
    pd.testing.assert_frame_equal(cached.rules(stratify="store").df(), before)
    assert live.rules().summary.baskets < before["n"][0]


def test_what_is_kept_is_bounded_and_goes_with_the_baskets(shop):
    connection, db = shop
    baskets = opened(db).cache()
    for by in None, "store", "season", "times", "aisle":
        for support in 0.3, 0.2, 0.1:
            baskets.rules(support, by=by, max_len=2)
    assert working_tables(connection) < 25
    del baskets
    gc.collect()
    opened(db)
    assert working_tables(connection) == 0


def test_a_rollback_takes_nothing_that_was_remembered(shop):
    connection, db = shop
    baskets = opened(db).cache()
    connection.begin()
    expected = baskets.rules(0.1).df()
    connection.rollback()
    pd.testing.assert_frame_equal(baskets.rules(0.1).df(), expected)


@pytest.mark.parametrize("max_len", [2, 3])
def test_a_comparison_under_a_condition_gathers_once(db, connection, max_len):
    connection.from_df(random_shop(1)).create("shop")
    connection.execute("CREATE TABLE paid AS FROM shop WHERE price > 2")
    columns = {"basket": "invoice", "item": "product"}
    selected, copied = (
        db.baskets(table, **columns, where=where).compare_measures(top=8, max_len=max_len)
        for table, where in (("shop", "price > 2"), ("paid", None))
    )
    assert selected.df().equals(copied.df())
    assert selected.sql.count("TABLE corrsql_baskets_") == 1
