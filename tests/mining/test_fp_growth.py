"""FP-growth gives the oracle's rows, whatever is asked, in Python and in the macros."""

import gc
import logging
import random
from collections import Counter
from itertools import combinations
from math import prod

import duckdb
import pandas as pd
import pytest

import corrsql
from corrsql.engine.strategies import forcing
from corrsql.mining.forecast import itemsets_led
from tests import oracle

KINDS = ["all", "closed", "maximal"]


@pytest.fixture
def miners(caplog):
    """Returns the miners that have been chosen so far."""
    caplog.set_level(logging.DEBUG, logger="corrsql.strategy")
    return lambda: {
        record.message.removeprefix("miner: ")
        for record in caplog.get_records("call")
        if record.message.startswith("miner: ")
    }


@pytest.fixture
def forced(miners):
    """Forces FP-growth, and fails a test in which it did not run."""
    with forcing(miner="fp_growth"):
        yield
    assert miners() == {"fp_growth"}


@pytest.fixture(scope="module")
def installed():
    with duckdb.connect() as connection:
        corrsql.connect(connection).install()
        yield connection


def lines_of(baskets):
    rows = [(number, item) for number, basket in enumerate(baskets) for item in basket or [None]]
    return pd.DataFrame(rows, columns=["ticket", "product"])


def dense_baskets(seed, size=8, count=60):
    """Some lines are repeated, so the order by lines is not the order by count."""
    chance = random.Random(seed)
    items = [f"i{number:02}" for number in range(size)]
    baskets = [[item for item in items if chance.random() < 0.45] for _ in range(count)]
    return [
        basket + ["part"] * 5 * ({"i00", "i01"} <= set(basket)) + ["twin"] * ("i02" in basket)
        for basket in baskets
    ]


def wide_baskets(size):
    """Exactly `size` items are frequent at a count of 2, and each is in a frequent triple."""
    chance = random.Random(size)
    items = [f"i{number:03}" for number in range(size)]
    cores = [[item, *chance.sample(items, 2)] for item in items]
    return [[*core, chance.choice(items)] for core in cores for _ in range(2)]


def working_tables(connection):
    return connection.sql("SELECT count(*) FROM duckdb_tables() WHERE temporary").fetchall()[0][0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("contains", "max_len"), [([], None), (["i03"], None), (["i00", "twin"], 4)], ids=str
)
def test_kind_contains_and_max_len_on_repeated_lines(db, forced, kind, contains, max_len):
    baskets = [[*basket, "always"] for basket in dense_baskets(1)]
    found = db.baskets(lines_of(baskets), basket="ticket", item="product").itemsets(
        min_count=4, kind=kind, contains=contains, max_len=max_len
    )
    expected = {
        itemset: count
        for itemset, count in oracle.of_kind(oracle.frequent(baskets, 4), kind).items()
        if set(contains) <= set(itemset) and len(itemset) <= (max_len or 99)
    }
    assert list(oracle.itemsets_of(found).items()) == sorted(
        expected.items(), key=lambda row: (-row[1], row[0])
    )


@pytest.mark.parametrize(
    ("size", "kind"),
    [*zip([62, 63, 64, 126, 127, 252, 253], [*KINDS, *KINDS, "all"], strict=True), (252, "closed")],
)
def test_items_at_the_boundaries_of_the_words(db, miners, size, kind):
    baskets = wide_baskets(size)
    with forcing(miner="fp_growth"):
        found = db.baskets(baskets).itemsets(min_count=2, kind=kind)
    assert oracle.itemsets_of(found) == oracle.of_kind(oracle.frequent(baskets, 2), kind)
    assert ("fp_growth" in miners()) == (size <= 252)


@pytest.mark.parametrize("size", [63, 252])
def test_the_bond_reads_baskets_back_from_their_masks(db, forced, size):
    baskets = wide_baskets(size)
    found = db.baskets(baskets).itemsets(min_count=2, max_len=2, measures="bond")
    rows = found.relation.select("itemset", "bond").fetchall()
    assert {tuple(itemset): bond for itemset, bond in rows} == {
        itemset: count / sum(not set(itemset).isdisjoint(basket) for basket in baskets)
        for itemset, count in oracle.frequent(baskets, 2, 2).items()
    }


@pytest.mark.parametrize("kind", KINDS)
def test_groups_of_different_widths_and_great_weights(db, forced, kind):
    chance, scale = random.Random(kind), 25 * 10**10
    stores = {"north": dense_baskets(2, count=20), "south": wide_baskets(70), None: [["i00"]]}
    rows, expected = [], {}
    for store, baskets in stores.items():
        repeated = []
        for number, basket in enumerate(baskets):
            times = chance.choice([0, 1, 2, 4]) if store else 3
            rows += [(f"{store}{number}", store, times * scale, item) for item in basket or [None]]
            repeated += [basket] * times
        everything = oracle.frequent(repeated, max(3, len(repeated) / 64))
        for itemset, count in oracle.of_kind(everything, kind).items():
            expected[store, tuple(itemset)] = count * scale
    frame = pd.DataFrame(rows, columns=["ticket", "store", "times", "product"])
    found = db.baskets(frame, basket="ticket", item="product", weight="times").itemsets(
        min_support=1 / 64, min_count=3 * scale, kind=kind, by="store"
    )
    found = found.relation.select("store", "itemset", "count").fetchall()
    assert Counter((store, tuple(itemset), count) for store, itemset, count in found) == Counter(
        (*key, count) for key, count in expected.items()
    )


@pytest.mark.parametrize(
    ("lhs", "rhs", "max_len"),
    [
        (None, None, None),
        (None, ["always", "i04"], None),
        (["i00", "part", "twin"], None, 3),
        (["i01", "i02", "i03"], ["i03", "twin"], None),
    ],
    ids=str,
)
def test_rules_with_anchors(db, forced, lhs, rhs, max_len):
    baskets = [[*basket, "always"] for basket in dense_baskets(3)]
    found = db.baskets(baskets).rules(
        min_count=6, min_confidence=0.4, lhs=lhs, rhs=rhs, max_rhs=None, max_len=max_len
    )
    assert oracle.rules_of(found) == {
        (left, right): counts
        for (left, right), counts in oracle.rules(oracle.frequent(baskets, 6, max_len), 0.4).items()
        if set(left) <= set(lhs or left) and set(right) <= set(rhs or right)
    }


@pytest.mark.parametrize("kind", KINDS)
def test_a_level_too_large_for_memory_is_taken_in_slices(db, forced, monkeypatch, kind):
    monkeypatch.setattr(db.engine, "memory", lambda: 30_000)
    baskets = dense_baskets(4)
    found = db.baskets(baskets).itemsets(min_count=6, kind=kind)
    assert oracle.itemsets_of(found) == oracle.of_kind(oracle.frequent(baskets, 6), kind)
    assert "AND node % " in found.sql


def test_slices_keep_to_the_anchors(db, forced, monkeypatch):
    monkeypatch.setattr(db.engine, "memory", lambda: 30_000)
    baskets, rhs = dense_baskets(5), [("i01",), ("twin",)]
    found = db.baskets(baskets).rules(min_count=6, min_confidence=0, rhs=["i01", "twin"], max_rhs=1)
    every = oracle.rules(oracle.frequent(baskets, 6))
    assert oracle.rules_of(found) == {rule: every[rule] for rule in every if rule[1] in rhs}
    assert "AND node % " in found.sql


def test_no_itemset_holds_an_item_and_its_ancestor(db, forced):
    baskets = dense_baskets(6)
    aisles = {"i00": "left", "i01": "left", "i02": "right", "i03": "right"}
    taxonomy = pd.DataFrame(aisles.items(), columns=["product", "aisle"])
    found = db.baskets(lines_of(baskets), basket="ticket", item="product").itemsets(
        min_count=6, taxonomy=taxonomy
    )
    extended = [basket + [aisles[item] for item in basket if item in aisles] for basket in baskets]
    assert oracle.itemsets_of(found) == {
        itemset: count
        for itemset, count in oracle.frequent(extended, 6).items()
        if not any(aisles.get(item) in itemset for item in itemset)
    }


def test_rules_count_their_customers(db, forced):
    baskets = dense_baskets(7)
    frame = lines_of(baskets).assign(card=lambda lines: lines["ticket"] % 9)
    found = db.baskets(frame, basket="ticket", item="product", customer="card").rules(
        min_count=6, min_confidence=0, max_rhs=None, min_customers=6
    )
    assert oracle.rules_of(found) == {
        (left, right): counts
        for (left, right), counts in oracle.rules(oracle.frequent(baskets, 6)).items()
        if len({n % 9 for n, basket in enumerate(baskets) if {*left, *right} <= set(basket)}) >= 6
    }


def test_cached_baskets_answer_each_question_afresh(db, forced):
    baskets = dense_baskets(8)
    cached = db.baskets(baskets).cache()
    for least, kind in [(9, "all"), (4, "closed"), (4, "all"), (7, "all")]:
        found = cached.itemsets(min_count=least, kind=kind)
        assert oracle.itemsets_of(found) == oracle.of_kind(oracle.frequent(baskets, least), kind)
    found = cached.rules(min_count=6, min_confidence=0, max_rhs=None)
    assert oracle.rules_of(found) == oracle.rules(oracle.frequent(baskets, 6))


def test_correlated_sets_reach_their_threshold(db, forced):
    baskets = dense_baskets(9)
    found = db.baskets(baskets).correlated("lift", threshold=1.7, min_count=5, max_len=4)
    every, n = oracle.frequent(baskets, 5, 4), len(baskets)
    assert oracle.itemsets_of(found) == {
        itemset: count
        for itemset, count in every.items()
        if count / n / prod(every[item,] / n for item in itemset) >= 1.7
    }


def test_findings_have_the_true_counts(db, forced):
    baskets = dense_baskets(10, size=5, count=400)
    found = oracle.rules_of(db.baskets(baskets).findings(stratify=None, max_len=3))
    assert found.items() <= oracle.rules(oracle.frequent(baskets, 1, 3)).items()
    assert {"i02", "twin"} in [{*left, *right} for left, right in found]


def test_items_that_are_frequent_only_by_their_repeats_give_nothing(db, forced):
    frame = lines_of([["tea"] * 4, ["jam"] * 4, []])
    found = db.baskets(frame, basket="ticket", item="product").itemsets(min_count=2, kind="maximal")
    assert oracle.itemsets_of(found) == {}


@pytest.mark.parametrize("kind", ["all", "closed"])
def test_a_refusal_and_a_dropped_result_leave_no_tables(db, connection, forced, kind):
    baskets = dense_baskets(11)
    connection.from_df(lines_of(baskets)).create("sales")
    opened = db.baskets("sales", basket="ticket", item="product")
    expected = oracle.of_kind(oracle.frequent(baskets, 4), kind)
    with pytest.raises(corrsql.LimitError, match="max_itemsets"):
        opened.itemsets(min_count=4, kind=kind, max_itemsets=len(expected) - 1)
    assert len(opened.itemsets(min_count=4, kind=kind)) == len(expected)
    gc.collect()
    # Forgotten tables go at the next call.
    db.baskets("sales", basket="ticket", item="product")
    assert working_tables(connection) == 0


def fill(connection, baskets, copies):
    """A table `sales` with many copies of each basket, which the choice takes to be different."""
    connection.register("few", lines_of(baskets))
    connection.execute(
        f"CREATE OR REPLACE TABLE sales AS SELECT ticket * {copies} + copy AS ticket, product "
        f"FROM few, range({copies}) AS copies (copy)"
    )
    return corrsql.connect(connection).baskets("sales", basket="ticket", item="product")


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_the_itemsets_macro_on_dense_data(installed, miners, kind):
    baskets = dense_baskets(12, size=12, count=50)
    # A macro makes its choice by the same query as Python does.
    fill(installed, baskets, 40).itemsets(min_count=200, kind=kind)
    assert miners() == {"fp_growth"}
    rows = installed.sql(
        "SELECT itemset, count FROM corrsql_itemsets('sales', basket := 'ticket', "
        f"item := 'product', min_count := 200, kind := '{kind}')"
    ).fetchall()
    expected = oracle.of_kind(oracle.frequent(baskets, 5), kind)
    assert sorted(rows) == sorted((list(items), 40 * count) for items, count in expected.items())


def test_the_rules_macro_on_tall_data(installed, miners):
    baskets = [sorted(set(basket)) for basket in dense_baskets(13, size=17, count=40)]
    fill(installed, baskets, 2600).rules(min_count=6 * 2600, max_len=3, rhs="i05")
    assert miners() == {"fp_growth"}
    rows = installed.sql(
        "SELECT lhs, rhs, count, lhs_count, rhs_count FROM corrsql_rules('sales', "
        f"basket := 'ticket', item := 'product', min_count := {6 * 2600}, min_confidence := 0, "
        "max_len := 3, rhs := 'i05')"
    ).fetchall()
    assert sorted(rows) == sorted(
        (list(left), list(right), *(2600 * count for count in counts))
        for (left, right), counts in oracle.rules(oracle.frequent(baskets, 6, 3)).items()
        if right == ("i05",)
    )


@pytest.mark.parametrize("longest", [None, 1, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_forecast_counts_the_frequent_sets_of_independent_items(seed, longest):
    # These supports and their products are powers of two, which the forecast need not round.
    chance, least = random.Random(seed), 2**-8
    supports = [2.0 ** -chance.randint(0, 8) for _ in range(11)]
    assert list(itemsets_led(supports, least, longest)) == [
        sum(
            support * prod(others) >= least
            for length in range(longest or len(supports))
            for others in combinations(supports[:place], length)
        )
        for place, support in enumerate(supports)
    ]


def test_ties_come_in_the_order_of_the_names_in_a_large_catalogue(db, connection):
    # The sort key has one character for a member below 55,296, and two for the others.
    size, edges = 66_000, [0, 127, 55_293, 55_294, 55_295, 55_296, 57_343, 65_534, 65_535, 65_536]
    pairs = list(combinations(edges, 2))
    baskets = [[item] for item in range(size) if item not in edges] + [*map(list, pairs)]
    baskets = [[f"i{item:05}" for item in basket] for basket in baskets]
    random.Random(0).shuffle(baskets)
    connection.from_df(lines_of(baskets)).create("sales")
    found = db.baskets("sales", basket="ticket", item="product").itemsets(min_count=1)
    assert list(oracle.itemsets_of(found).items()) == sorted(
        oracle.frequent(baskets, 1).items(), key=lambda row: (-row[1], row[0])
    )
