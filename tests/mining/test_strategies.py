"""Each strategy is chosen by name, is seen to have run, and gives the oracle's rows."""

import logging
import math
import random

import duckdb
import pandas as pd
import pytest

import corrsql
from corrsql.engine.strategies import forcing
from tests import oracle
from tests.plans import brute

SEEDS = [10, 12, 14, 21]


@pytest.fixture
def steps_run(caplog):
    caplog.set_level(logging.DEBUG, logger="corrsql")
    return lambda: [record.step for record in caplog.records if hasattr(record, "step")]


@pytest.mark.parametrize(
    ("ways", "step"),
    [
        ({"miner": "fp_growth"}, "mining/fp_growth/level.project"),
        ({"tree": "pack", "bitsets": "recursion"}, "mining/eclat/recursion"),
        ({"tree": "pack", "bitsets": "levels"}, "mining/eclat/level.intersect"),
        ({"tree": "project", "pairs": "array"}, "counting/pairs.count_in_array"),
        ({"tree": "project", "pairs": "pcy"}, "counting/pairs.sieve"),
        ({"tree": "project", "pairs": "hash"}, "counting/pairs.projection"),
    ],
    ids=str,
)
@pytest.mark.parametrize("form", ["masks", "lists"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_miner(db, steps_run, ways, step, form, seed):
    baskets, least = oracle.random_baskets(seed)
    kind = ["all", "closed", "maximal"][SEEDS.index(seed) % 3]
    with forcing(**{"itemsets": form, "miner": "eclat", **ways}):
        found = db.baskets(baskets).itemsets(min_count=least, kind=kind)
    assert oracle.itemsets_of(found) == oracle.of_kind(oracle.frequent(baskets, least), kind)
    assert step in steps_run()
    assert ("dictionary.names_0" in found.sql) == (form == "masks")


@pytest.mark.parametrize(("bitsets", "seed"), [("recursion", 10), ("levels", 14)])
def test_a_level_too_large_for_memory_is_taken_in_slices(db, monkeypatch, bitsets, seed):
    monkeypatch.setattr(db.engine, "memory", lambda: 4000)
    baskets, least = oracle.random_baskets(seed)
    with forcing(miner="eclat", tree="pack", bitsets=bitsets):
        found = db.baskets(baskets).itemsets(min_count=least, max_len=4)
    assert oracle.itemsets_of(found) == oracle.frequent(baskets, least, 4)
    assert "= 1" in "".join(line for line in found.sql.splitlines() if "one.node %" in line)


@pytest.mark.parametrize(
    ("way", "step"), [("array", "count_in_array"), ("pcy", "sieve"), ("hash", "count")]
)
@pytest.mark.parametrize("trial", ["yes", "no"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_search_for_pairs(db, steps_run, way, step, trial, seed):
    baskets, _ = oracle.random_baskets(seed)
    with forcing(pairs=way, trial=trial, gather="as_needed"):
        found = db.baskets(baskets).pairs("support", top=4, min_count=2)
    counts = [table[0] for (one, other), table in brute.tables(baskets, 1).items() if one < other]
    assert found.df()["count"].tolist() == sorted(counts, reverse=True)[:4]
    assert f"counting/pairs.{step}" in steps_run()
    assert ("mining/pair_search.commonest" in steps_run()) == (trial == "yes")


def test_each_statement_is_logged_with_its_step_and_time(db, caplog):
    baskets = db.baskets([["tea", "jam"]] * 3)
    caplog.set_level(logging.DEBUG, logger="corrsql.sql")
    found = baskets.rules()
    records = [record for record in caplog.records if record.name == "corrsql.sql"]
    assert len(records) == len(found.output.statements)
    assert all(record.sql in found.sql and record.seconds > 0 for record in records)
    assert "mining/rules.tables took" in caplog.text


def test_an_unexpected_error_names_its_step(db):
    with db.engine.run() as run, pytest.raises(Exception, match="step engine/rows"):
        run.table("engine/rows", table="no_such_table")


@pytest.mark.parametrize("scale", [1, 10**8])
def test_few_long_baskets_of_great_weight_fit_in_little_memory(scale):
    draw = random.Random(3)
    baskets = [
        (draw.sample(range(1500), 150), draw.randint(1000 * scale, 3000 * scale))
        for _ in range(150)
    ]
    least = 11_000 * scale
    holders = {item: set() for item in range(1500)}
    for number, (items, _) in enumerate(baskets):
        for item in items:
            holders[item].add(number)

    def frequent(prefix, covers):
        counts = {item: sum(baskets[n][1] for n in cover) for item, cover in covers.items()}
        kept = [item for item in covers if counts[item] >= least]
        for place, item in enumerate(kept):
            yield (*prefix, item), counts[item]
            shared = ((other, covers[item] & covers[other]) for other in kept[place + 1 :])
            yield from frequent((*prefix, item), {k: v for k, v in shared if len(v) > 3})

    rows = pd.DataFrame(baskets, columns=["items", "weight"])
    config = {"memory_limit": "150MB", "max_temp_directory_size": "100MB", "threads": 2}
    with duckdb.connect(config=config) as connection, corrsql.connect(connection) as db:
        found = db.baskets(rows, item="items", weight="weight").itemsets(min_count=least)
        assert oracle.itemsets_of(found) == dict(frequent((), holders))
        assert found.summary.levels[1].method == "lists"


def test_dense_baskets_that_do_not_merge_are_left_to_eclat(steps_run):
    with duckdb.connect(config={"memory_limit": "300MB", "threads": 2}) as connection:
        connection.execute("""
            CREATE TABLE tosses AS FROM range(4000) AS a (basket), range(40) AS b (item)
            WHERE hash(basket * 1000 + item) % 2 = 0""")
        db = corrsql.connect(connection)
        found = db.baskets("tosses", basket="basket", item="item").itemsets(0.1, kind="closed")
        assert "mining/fp_growth/level.project" not in steps_run()
        db.install()
        by_macro = connection.sql("""
            FROM corrsql_itemsets('tosses', basket := 'basket', item := 'item',
                min_support := 0.1, kind := 'closed')""")
        # Every set of up to three is frequent, and no larger one; each has a count of its own.
        assert len(by_macro.fetchall()) == len(found) == sum(math.comb(40, k) for k in (1, 2, 3))
