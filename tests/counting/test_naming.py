"""A result whose sides are named late is like any other."""

import gc

import duckdb
import pandas as pd
import pytest

import corrsql
from corrsql.counting import naming
from tests.shops import random_shop

USES = [
    lambda found: found,
    lambda found: found.top(12),
    lambda found: found.filter("lift > 1.01").sort("count").top(7),
    lambda found: found.filter("CAST(lhs AS VARCHAR) LIKE '%p1%'"),
    lambda found: found.sort("rhs"),
    lambda found: found.recommend([["p0", "p1"]]),
    lambda found: found.changes(found.top(3)),
]


@pytest.fixture(params=["rules", "pairs"])
def both(request, monkeypatch):
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        baskets = db.baskets(random_shop(1), basket="invoice", item="product")
        asked = {"rules": {"min_support": 0.05}, "pairs": {"per_item": 5}}[request.param]
        early = getattr(baskets, request.param)(**asked)
        monkeypatch.setattr(naming, "LEAST_ROWS", 10)
        late = getattr(baskets, request.param)(**asked)
        assert late.output.table.parts
        yield connection, db, early, late


@pytest.mark.parametrize("keeps_order", [True, False])
def test_each_use_gives_the_same_rows(both, keeps_order):
    connection, db, early, late = both
    connection.execute(f"SET preserve_insertion_order = {keeps_order}")
    for use in USES:
        pd.testing.assert_frame_equal(use(late).df(), use(early).df())
    assert str(late).splitlines()[3:] == str(early).splitlines()[3:]
    late.save("late")
    pd.testing.assert_frame_equal(db.result("late").df(), early.df())


def test_no_two_rules_share_a_list(both):
    sides = [side for side in both[3].df()["lhs"] if isinstance(side, list)]
    assert len(set(map(id, sides))) == len(sides)


def test_a_view_of_the_relation_outlives_the_result(both):
    connection, db, early, late = both
    late.top(15).relation.create_view("best")
    gc.collect()
    db.baskets([["a"]]).itemsets()
    assert connection.table("best").fetchall() == early.top(15).relation.fetchall()
