"""The plans for large tables, on two executor processes."""

import pytest

from tests.engine.spark.cases import assert_conforms, shop

pytestmark = pytest.mark.xdist_group("spark")

MASTER = "local-cluster[2,1,1024]"


def test_same_rows_on_two_executors(spark, on_duckdb, on_spark, monkeypatch):
    # The lines, baskets and words are then large, and the levels' nodes mostly small.
    monkeypatch.setattr("corrsql.engine.spark.workspace.SMALL_ROWS", 30)
    spark.conf.set("spark.sql.shuffle.partitions", "3")
    spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    found = []

    def call(db):
        found.append(shop(db, weight="times").rules(0.05, max_len=3, by="season"))
        return found[-1]

    assert_conforms(call, on_duckdb, on_spark)
    assert "corrsql_task" in found[-1].sql
    executors = spark.sparkContext._jsc.sc().statusStore().executorList(True)
    tasks = [executors.apply(number).completedTasks() for number in range(executors.size())]
    assert sum(count > 0 for count in tasks) == 2
