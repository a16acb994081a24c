"""Saved results come back whole and in order, whatever the format and wherever a save stops."""

from contextlib import contextmanager
from datetime import datetime

import pandas as pd
import pytest

import corrsql
from corrsql.engine import Run
from tests.engine.spark.cases import shop

pytestmark = pytest.mark.xdist_group("spark")

AWKWARD = pd.DataFrame(
    {
        "basket": [1, 1, 2, 2, 3, 3, 4],
        "item": ["", "a\nb", "", " c,", "", "a\nb", " c,"],
        "day": datetime(2024, 5, 6, 7, 8, 9, 123456),
    }
)


@pytest.fixture(scope="module")
def pairs(spark):
    with corrsql.connect(spark) as db:
        yield shop(db).pairs(top=4, by="season")


@pytest.fixture(autouse=True)
def schema(spark, pairs):
    spark.sql("CREATE SCHEMA saved")
    spark.sql("USE saved")
    yield
    spark.sql("USE default")
    spark.sql("DROP SCHEMA saved CASCADE")


@contextmanager
def setting(spark, name, value):
    spark.conf.set(name, value)
    try:
        yield
    finally:
        spark.conf.unset(name)


def tables(spark):
    return sorted(row.tableName for row in spark.sql("SHOW TABLES").collect() if not row[2])


def runs(spark):
    return sorted(map(tuple, spark.table("corrsql_runs").select("name", "result_rows").collect()))


def test_the_tables_are_those_of_duckdb(spark, pairs, on_spark, on_duckdb, tmp_path):
    pairs.save("weekly")
    spark.range(1).write.saveAsTable("mine")
    with pytest.raises(corrsql.InputError, match="replace=True"):
        pairs.save("weekly")
    with pytest.raises(corrsql.InputError, match="will not replace"):
        pairs.save("mine", replace=True)
    assert tables(spark) == ["corrsql_runs", "mine", "weekly", "weekly_items"]
    pd.testing.assert_frame_equal(on_spark.result("weekly").df(), pairs.df())

    same = shop(on_duckdb).pairs(top=4, by="season")
    same.save("weekly")
    assert tuple(spark.table("weekly").columns) == on_duckdb.engine.fetch("FROM weekly")[0]
    items = on_duckdb.engine.fetch("FROM weekly_items")[1]
    assert sorted(map(tuple, spark.table("weekly_items").collect())) == sorted(items)
    assert repr(pairs).splitlines()[-9:] == repr(same).splitlines()[-9:]
    pairs.export(tmp_path / "pairs.csv")
    assert pd.read_csv(tmp_path / "pairs.csv")["lhs"].tolist() == pairs.df()["lhs"].tolist()


def test_a_default_format_of_text_loses_nothing(spark, on_spark):
    found = on_spark.baskets(AWKWARD, basket="basket", item="item").itemsets(min_count=1, by="day")
    with setting(spark, "spark.sql.sources.default", "json"):
        found.save("awkward")
        pd.testing.assert_frame_equal(on_spark.result("awkward").df(), found.df())


def test_the_order_outlasts_a_rewriting_of_the_files(spark, pairs, on_spark):
    with setting(spark, "spark.sql.sources.default", "orc"):
        pairs.save("weekly")
    assert all(".orc" in file for file in spark.table("weekly").inputFiles())
    rows = spark.table("weekly").orderBy("id").repartition(3).localCheckpoint()
    rows.write.insertInto("weekly", overwrite=True)
    pd.testing.assert_frame_equal(on_spark.result("weekly").df(), pairs.df())


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step):
    """As when the program dies: from that step on, no statement runs."""
    execute, dead = Run.execute, []

    def until_then(run, name, /, **parameters):
        if dead or name == f"storage/saving.{step}":
            dead.append(name)
            raise Killed
        execute(run, name, **parameters)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Run, "execute", until_then)
        yield


def test_no_result_is_lost_wherever_a_save_stops(spark, pairs, on_spark, monkeypatch):
    monkeypatch.setattr("corrsql.storage.drafts.PATIENCE_SECONDS", 0)
    fewer = on_spark.baskets([["tea", "jam"]]).itemsets(min_count=1)
    pairs.save("weekly")
    with killed_at("record"):
        fewer.save("weekly", replace=True)
    pd.testing.assert_frame_equal(on_spark.result("weekly").df(), pairs.df())
    with pytest.raises(corrsql.InputError, match="drop the table corrsql_lock"):
        fewer.save("other")
    spark.sql("DROP TABLE corrsql_lock")

    # By then the earlier table is dropped.
    with killed_at("rename"):
        fewer.save("weekly", replace=True)
    pd.testing.assert_frame_equal(on_spark.result("weekly").df(), fewer.df())
    spark.sql("DROP TABLE corrsql_lock")

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("corrsql.storage.saving._comment", lambda *_: 1 / 0)
        pairs.save("weekly", replace=True)
    assert tables(spark) == ["corrsql_runs", "weekly", "weekly_items"]
    assert runs(spark) == [("weekly", 3)]
    assert spark.table("weekly").count() == 3


def test_a_row_of_another_session_stays(spark, pairs, on_spark):
    pairs.save("weekly")
    on_spark.result("weekly")
    other = spark.newSession()
    other.sql("USE saved")
    with corrsql.connect(other) as db:
        db.result("weekly").save("theirs")
    pairs.save("weekly", replace=True)
    assert runs(spark) == [("theirs", 8), ("weekly", 8)]


def test_sequences_come_back(on_spark):
    reading = {"basket": "basket", "item": "item", "customer": "who", "time": "day"}
    days = AWKWARD["day"] + pd.to_timedelta(AWKWARD["basket"], "D")
    found = on_spark.baskets(AWKWARD.assign(who=1, day=days), **reading).sequences(
        min_count=1, max_len=2
    )
    found.save("paths")
    pd.testing.assert_frame_equal(on_spark.result("paths").df(), found.df())
