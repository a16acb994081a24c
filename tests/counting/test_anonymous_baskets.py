"""A basket with no customer is a customer of its own, and never somebody else."""

import duckdb
import pandas as pd
import pytest

import corrsql
from tests.macros.calls import call

READING = {"basket": "basket", "item": "item", "customer": "who"}
# A thousand baskets of tea and jam. The even ones are anonymous, and the odd ones have the
# customers 0 to 499, so 250 anonymous baskets bear a customer's number.
SALES = """
CREATE TABLE sales AS
SELECT range AS basket, 'N' AS store, 1 AS times,
    CASE WHEN range % 2 = 1 THEN range // 2 END AS who,
    CASE WHEN range < 1000 THEN ['tea', 'jam'] ELSE ['soap'] END AS items,
    DATE '2024-01-01' + (range * range % 90)::INT AS day
FROM range(1500);
CREATE VIEW lines AS SELECT *, unnest(items) AS item FROM sales;
CREATE VIEW texts AS SELECT * REPLACE (basket::TEXT AS basket, who::TEXT AS who) FROM lines;
"""
SOURCES = {
    "numbers": ("lines", READING),
    "text": ("texts", READING),
    "weights": ("lines", READING | {"weight": "times"}),
    "two keys": ("lines", READING | {"basket": ["store", "basket"], "customer": ["store", "who"]}),
    "rows": ("sales", {"item": "items", "customer": "who"}),
}


@pytest.fixture(scope="module")
def shop():
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        connection.execute(SALES)
        db.install()
        yield db, connection


@pytest.mark.parametrize("verb", ["rules", "pairs"])
@pytest.mark.parametrize("form", SOURCES)
def test_basket_two_is_not_customer_two(shop, form, verb):
    source, reading = SOURCES[form]
    found = getattr(shop[0].baskets(source, **reading), verb)()
    assert set(found.df()["customers"]) == {1000}


@pytest.mark.parametrize(
    ("verb", "form", "options"),
    [
        ("rules", "numbers", {}),
        ("rules", "two keys", {}),
        ("rules", "rows", {}),
        ("pairs", "text", {"min_customers": 1000}),
        ("findings", "numbers", {"stratify": None}),
    ],
)
def test_nor_in_the_macros(shop, verb, form, options):
    source, reading = SOURCES[form]
    assert set(shop[1].sql(call(verb, source, **reading, **options)).df()["customers"]) == {1000}


@pytest.mark.parametrize(
    "job",
    [
        lambda baskets: baskets.findings(stratify=None),
        lambda baskets: baskets.rules(min_customers=1000, by="store", measures="fisher_p"),
        lambda baskets: baskets.cache().rules(stratify="month(day)"),
        lambda baskets: baskets.rules(algorithm="apriori"),
        lambda baskets: baskets.rules().score(baskets),
        lambda baskets: baskets.rules().trend(),
    ],
    ids=["findings", "min_customers", "strata", "apriori", "score", "trend"],
)
def test_the_rows_are_those_with_a_new_customer_for_each(shop, job):
    named = "SELECT * REPLACE (coalesce(who, 10000 + basket) AS who) FROM lines"
    found, expected = (
        job(shop[0].baskets(source, time="day", **READING)).df() for source in ("lines", named)
    )
    assert len(expected)
    pd.testing.assert_frame_equal(found, expected)


def visits(*rows):
    """From basket, customer, day of January and item."""
    frame = pd.DataFrame(rows, columns=["basket", "who", "day", "item"])
    return frame.assign(day=pd.Timestamp("2023-12-31") + pd.to_timedelta(frame["day"], "D"))


def sequels(db, source, then, **reading):
    baskets = db.baskets(source, time="day", **READING | reading)
    found = baskets.rules(min_count=1, max_len=2, then=then).df()
    return {(*row.lhs, *row.rhs): (row.count, row.n) for row in found.itertuples()}


@pytest.mark.parametrize("then", ["next", "5 days"])
def test_a_basket_is_of_the_customer_that_any_of_its_lines_names(db, then):
    frame = visits(
        (1, "ann", 1, "tea"), (1, None, 1, "jam"), (2, None, 6, "soap"), (2, "ann", 6, "salt")
    )
    expected = {(lhs, rhs): (1, 1) for lhs in ("tea", "jam") for rhs in ("soap", "salt")}
    assert sequels(db, frame, then) == expected


def test_a_line_with_no_customer_may_give_the_basket_its_time(db):
    frame = visits((1, None, 1, None), (1, "ann", 3, "tea"), (2, "ann", 2, "jam"))
    assert sequels(db, frame, "next") == {("tea", "jam"): (1, 1)}


@pytest.mark.parametrize(("then", "n"), [("next", 1), ("5 days", 4)])
def test_an_anonymous_basket_counts_in_a_window_and_has_no_next(db, then, n):
    anonymous = [(3, None, 1, "tea"), (4, None, 2, "salt"), (5, None, 9, "jam")]
    frame = visits((1, 3, 1, "tea"), (2, 3, 4, "jam"), *anonymous).astype({"who": "Int64"})
    assert sequels(db, frame, then) == {("tea", "jam"): (1, n)}


def test_a_basket_of_two_customers_is_refused_with_then_too(db):
    frame = visits((1, "ann", 1, "tea"), (1, "bob", 1, "jam"), (2, "ann", 2, "soap"))
    with pytest.raises(corrsql.InputError):
        sequels(db, frame, "next")


@pytest.mark.parametrize(
    ("ids", "basket"),
    [
        ((9, 10), "basket"),
        ((9, 10), ["who", "basket"]),
        ((-2, -1), "basket"),
        ((9.5, 10), "basket"),
    ],
)
def test_tied_ids_of_a_file_come_in_the_order_of_a_table(db, tmp_path, ids, basket):
    frame = visits((ids[1], "ann", 1, "jam"), (ids[0], "ann", 1, "tea"))
    frame.to_csv(tmp_path / "visits.csv", index=False)
    for source in (frame, tmp_path / "visits.csv"):
        assert sequels(db, source, "next", basket=basket) == {("tea", "jam"): (1, 1)}


def test_tied_ids_that_are_one_number_stay_two_baskets(db, tmp_path):
    frame = visits(("10", "ann", 1, "jam"), ("007", "ann", 1, "tea"), ("7", "ann", 1, "tea"))
    frame.to_csv(tmp_path / "visits.csv", index=False)
    expected = {("tea", "tea"): (1, 2), ("tea", "jam"): (1, 2)}
    assert sequels(db, tmp_path / "visits.csv", "next") == expected
