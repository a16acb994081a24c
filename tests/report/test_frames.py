import gc

import pandas as pd
import pytest

import corrsql
from tests.made import made


def test_lists_are_python_lists_in_their_own_type(db):
    frame = made(db, "SELECT ['a', 'b'] AS lhs, 1.5e0 AS lift, [7] AS rhs").df()
    assert frame.to_dict("records") == [{"lhs": ["a", "b"], "lift": 1.5, "rhs": [7]}]
    assert type(frame.lhs[0]) is list
    assert type(frame.rhs[0][0]) is int
    assert gc.isenabled()


def test_long_integers_stay_exact(db):
    code = 10**20 + 1
    frame = made(db, f"SELECT {code} AS item, [{code}] AS itemset").df()
    assert frame.iloc[0].tolist() == [code, [code]]


def test_an_empty_result_keeps_its_columns(db):
    result = made(db, "SELECT ['a'] AS itemset, 1 AS count WHERE false")
    assert len(result) == 0
    assert list(result.df().columns) == ["itemset", "count"]


@pytest.mark.parametrize("preserved", [True, False])
def test_lists_stay_with_their_rows(db, connection, preserved):
    result = made(db, "SELECT [i] AS itemset, i FROM range(300000) AS t(i) ORDER BY i DESC")
    connection.execute(f"SET preserve_insertion_order = {preserved}")
    frame = result.df()
    assert [items[0] for items in frame.itemset] == frame.i.tolist() == list(range(299999, -1, -1))


def test_numbers_come_as_from_duckdb_and_can_be_changed(db, connection):
    select = """SELECT i, nullif(i, 1) AS whole, nullif(i, 1)::INTEGER AS short,
        nullif(i, 2) / 2 AS half, nullif(i, 0) > 1 AS flag FROM range(3) AS t(i)"""
    frame = made(db, select).df()
    pd.testing.assert_frame_equal(frame, connection.execute(select).df())
    frame.loc[0, "i"] = 7
    assert frame.i.tolist() == [7, 1, 2]


def test_the_relation_takes_further_sql(db):
    relation = made(db, "SELECT i FROM range(5) AS t(i)").relation
    assert relation.filter("i > 2").fetchall() == [(3,), (4,)]


def test_a_closed_database_is_explained():
    with corrsql.connect() as db:
        result = made(db, "SELECT 1 AS a")
    assert "closed" in repr(result)
    with pytest.raises(corrsql.InputError, match="closed"):
        result.df()
