"""Constraints and customers, which apply before `top`, in a run and in a macro."""

import duckdb
import pandas as pd
import pytest

import corrsql
from corrsql.engine.strategies import forcing
from tests.macros.calls import assert_same, call
from tests.shops import baskets_of, items_of, random_shop

SHOP = random_shop(2)
SHOP["aisle"] = SHOP["product"].map({f"p{n}": "abc"[n % 3] for n in range(7)})
SHOP["who"] = (SHOP["invoice"] % 37).where(SHOP["invoice"] % 11 > 0)
SHOP["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(SHOP["invoice"] % 200, "D")
AISLES = dict(SHOP[["product", "aisle"]].dropna().to_numpy())
BASKETS = baskets_of(SHOP)[()]
READING = {"basket": "invoice", "item": "product", "customer": "who"}


@pytest.fixture(scope="module")
def shop():
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        connection.from_df(SHOP).create("sales")
        db.install()
        yield connection, db


def aisles(side):
    return {AISLES.get(item) for item in items_of(side)}


def customers(row):
    both = items_of(row.lhs) | items_of(row.rhs)
    held = [one for one in BASKETS if both <= one.items]
    return len(
        {("own", one.invoice) if one.facts["who"] is None else one.facts["who"] for one in held}
    )


def shares_one(row):
    every = aisles(row.lhs) | aisles(row.rhs)
    return len(every) == 1 and None not in every


CONSTRAINTS = [
    ({"min_lift": 1.5}, lambda row: row.lift >= 1.5),
    ({"across": "aisle"}, lambda row: not (aisles(row.lhs) & aisles(row.rhs)) - {None}),
    ({"within": "aisle"}, shares_one),
    ({"min_customers": 42}, lambda row: customers(row) >= 42),
]


@pytest.mark.parametrize(
    ("asked", "wanted"), CONSTRAINTS, ids=[str(each) for each, _ in CONSTRAINTS]
)
@pytest.mark.parametrize(
    ("verb", "given"),
    [("rules", {"min_count": 20}), ("pairs", {"measure": "lift", "min_count": 3})],
)
def test_a_constraint_selects_from_the_whole_answer(shop, verb, given, asked, wanted):
    connection, db = shop
    search = getattr(db.baskets("sales", **READING), verb)
    every = search(**given, top=None).df()
    assert every["customers"].tolist() == list(map(customers, every.itertuples()))
    expected = every[list(map(wanted, every.itertuples()))]
    assert 3 < len(expected) < len(every)
    with forcing(trial="yes"):
        found = search(**given, **asked, top=3)
    pd.testing.assert_frame_equal(found.df(), expected.head(3).reset_index(drop=True))
    assert_same(
        connection.sql(call(verb, "sales", **READING, **given, **asked, top=3)), found.relation
    )


@pytest.mark.parametrize("verb", ["itemsets", "rules", "correlated"])
def test_min_len(shop, verb):
    connection, db = shop
    search = getattr(db.baskets("sales", **READING), verb)
    every = search(min_count=10, top=None).df()
    lengths = every["length"] if "length" in every else (every["lhs"] + every["rhs"]).map(len)
    found = search(min_count=10, min_len=3, top=5)
    pd.testing.assert_frame_equal(found.df(), every[lengths >= 3].head(5).reset_index(drop=True))
    assert_same(
        connection.sql(call(verb, "sales", **READING, min_count=10, min_len=3, top=5)),
        found.relation,
    )


def test_a_category_may_be_a_level_of_a_taxonomy(shop):
    baskets = shop[1].baskets("sales", **READING)
    taxonomy = pd.DataFrame(AISLES.items(), columns=["product", "shelf"])
    for name in ("across", "within"):
        found = baskets.rules(0.05, taxonomy=taxonomy, **{name: "shelf"})
        pd.testing.assert_frame_equal(found.df(), baskets.rules(0.05, **{name: "aisle"}).df())


def test_an_excluded_item_leaves_n_as_it_is(shop):
    connection, db = shop
    every = db.baskets("sales", **READING).itemsets().df()
    found = db.baskets("sales", **READING, exclude=["p0", "p3"]).itemsets()
    expected = every[every["itemset"].map({"p0", "p3"}.isdisjoint)].reset_index(drop=True)
    pd.testing.assert_frame_equal(found.df(), expected)
    assert_same(
        connection.sql(call("itemsets", "sales", **READING, exclude=["p0", "p3"])), found.relation
    )


@pytest.mark.parametrize("column", ["adjusted_lift", "adjusted_p", "customers"])
def test_rules_are_sorted_by_any_column_before_top(shop, column):
    connection, db = shop
    asked = {"min_support": 0.1, "stratify": "store", "by": "season"}
    baskets = db.baskets("sales", **READING)
    every = baskets.rules(**asked)
    ordered = every.df().sort_values(column, ascending=column == "adjusted_p", kind="stable")
    expected = ordered.groupby("season").head(4).sort_values("season", kind="stable")
    found = baskets.rules(**asked, sort=column, top=4)
    pd.testing.assert_frame_equal(found.df(), expected.reset_index(drop=True))
    first = found.df().iloc[0]
    tables = every.strata(first.lhs, first.rhs).df().query("season == @first.season")
    pd.testing.assert_frame_equal(found.strata(top=1).df(), tables.reset_index(drop=True))
    in_macro = connection.sql(call("rules", "sales", **READING, **asked, sort=column, top=4))
    assert in_macro.df()[column].tolist() == pytest.approx(expected[column].tolist())


def test_groups_and_strata_may_be_expressions(shop):
    connection, db = shop
    asked = {"min_support": 0.1, "by": "quarter(day)", "stratify": "month(day)"}
    found = db.baskets("sales", **READING).rules(**asked)
    named = db.baskets("SELECT *, quarter(day) AS q, month(day) AS m FROM sales", **READING)
    expected = named.rules(0.1, by="q", stratify="m").df().rename(columns={"q": "quarter(day)"})
    pd.testing.assert_frame_equal(found.df(), expected)
    assert_same(connection.sql(call("rules", "sales", **READING, **asked)), found.relation)


def test_scoring_on_the_same_baskets_gives_the_same_customers_and_claims(shop):
    baskets = shop[1].baskets("sales", **READING)
    for found in baskets.rules(0.05, rhs=["p0", "p1"]), baskets.pairs(direction="negative", top=9):
        pd.testing.assert_frame_equal(found.score(baskets).df(), found.df())


@pytest.mark.parametrize(
    ("reading", "asked", "message"),
    [
        ({"customer": None}, {"min_customers": 2}, "Name that column, with customer"),
        ({"customer": "price"}, {}, "has two customers"),
        ({}, {"min_len": 3, "max_len": 2}, "Raise max_len"),
        ({}, {"sort": "adjusted_lift"}, "It comes with stratify"),
        ({}, {"across": "isle"}, "isle"),
        ({"exclude": "p00"}, {}, "There is no item 'p00'"),
    ],
)
def test_a_bad_argument_names_the_remedy(shop, reading, asked, message):
    connection, db = shop
    with pytest.raises(corrsql.InputError, match=message):
        db.baskets("sales", **READING | reading).rules(**asked)
    with pytest.raises(duckdb.Error, match=message):
        connection.sql(call("rules", "sales", **READING | reading, **asked)).fetchall()


def test_a_misspelt_argument_names_the_nearest(shop):
    baskets = shop[1].baskets("sales", **READING)
    for verb in (
        "itemsets",
        "rules",
        "pairs",
        "correlated",
        "fully_correlated",
        "compare_measures",
    ):
        with pytest.raises(corrsql.InputError, match="Did you mean 'min_count'"):
            getattr(baskets, verb)(mincount=3)
