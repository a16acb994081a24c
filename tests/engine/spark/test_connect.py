"""Over Spark Connect, to a server on loopback."""

import pandas as pd
import pytest

import corrsql
from tests.engine.spark.cases import CASES, assert_conforms, shop

pytestmark = pytest.mark.xdist_group("spark")

CONNECT = True


def test_bias(on_duckdb, on_spark):
    assert_conforms(CASES["bias"], on_duckdb, on_spark)


def rules_of(db):
    return shop(db, where="price > 0").rules(0.1, max_len=2)


def test_large_tables_are_mined_saved_and_cleared_away(spark, on_duckdb, monkeypatch):
    monkeypatch.setattr("corrsql.engine.spark.workspace.SMALL_ROWS", 200)
    before = spark.conf.getAll
    with corrsql.connect(spark) as db:
        rules = rules_of(db)
        assert_conforms(lambda found: found, rules_of(on_duckdb), rules)
        rules.save("weekly")
        pd.testing.assert_frame_equal(db.result("weekly").df(), rules.df())
    assert spark.conf.getAll == before
    assert not any(table.isTemporary for table in spark.catalog.listTables())


def test_frames(spark, on_duckdb, on_spark):
    lines = pd.DataFrame({"basket": [1, 1, 2, 2], "item": ["tea", "it's ${x}", "tea", "jam"]})

    def call(db):
        frame = spark.createDataFrame(lines) if db is on_spark else lines
        return db.baskets(frame, basket="basket", item="item").itemsets(min_count=1, max_len=1)

    assert_conforms(call, on_duckdb, on_spark)


@pytest.mark.parametrize(
    ("source", "where", "message"),
    [
        ("sale", None, "sales"),
        ("DROP TABLE sales", None, "Cannot read"),
        ("sales", "TRUE) OR (TRUE", "one SQL condition"),
        ("sales", "cost > 1", "The columns are"),
    ],
)
def test_bad_sources_get_one_clear_error(on_spark, source, where, message):
    with pytest.raises(corrsql.InputError, match=message):
        on_spark.baskets(source, basket="invoice", item="product", where=where)


def test_a_random_source_is_not_read_again(on_spark):
    view = on_spark.engine.own_sql.view("SELECT id FROM range(1000000) WHERE rand() > 0.5")
    assert not on_spark.engine.own_sql.is_worth_rereading(view)
