"""The same source gives the same answer, whoever reads it, and however often."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import corrsql

LONG = {"basket": "invoice", "item": "product"}
# Forty baskets, an hour apart, round the end of January.
SALES = """
CREATE TABLE sales AS
SELECT range AS invoice, unnest(CASE WHEN range % 4 < 3 THEN ['tea', 'jam'] ELSE ['soap'] END)
    AS product, TIMESTAMPTZ '2024-01-31 00:00:00+00' + to_hours(range) AS sold
FROM range(40)
"""
MONTHS = {"UTC": [24, 16], "Asia/Tokyo": [15, 25], "America/New_York": [29, 11]}


def zone_of(connection):
    return connection.sql("SELECT current_setting('TimeZone')").fetchall()[0][0]


def months(rules, **options):
    return list(rules.top(1).trend("month", **options).df()["n"])


@pytest.fixture
def tokyo(db, connection):
    connection.execute(f"{SALES}; SET TimeZone = 'Asia/Tokyo'")
    return db


@pytest.mark.parametrize("verb", ["rules", "pairs", "findings"])
def test_the_summary_names_the_zone(tokyo, verb):
    found = getattr(tokyo.baskets("sales", time="sold", **LONG), verb)()
    assert found.summary.parameters["time_zone"] == "Asia/Tokyo"


def test_rules_keep_their_zone_when_the_connection_has_another(tokyo, connection):
    rules = tokyo.baskets("sales", time="sold", **LONG).rules()
    rules.save("weekly")
    connection.execute("SET TimeZone = 'America/New_York'")
    saved = tokyo.result("weekly")
    for each in (saved, rules):
        assert months(each) == months(each, source="sales") == MONTHS["Asia/Tokyo"]
    assert saved.summary.parameters["time_zone"] == "Asia/Tokyo"
    assert zone_of(connection) == "America/New_York"


def test_a_saved_condition_is_read_in_the_saved_zone(tokyo, connection):
    tokyo.baskets("sales", time="sold", where="month(sold) = 1", **LONG).rules().save("january")
    connection.execute("SET TimeZone = 'UTC'")
    assert tokyo.result("january").supporting("tea", "jam").df()["invoice"].max() == 14
    assert zone_of(connection) == "UTC"


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
@pytest.mark.parametrize("form", ["table", "cached", "frame"])
def test_the_zone_can_be_chosen(tokyo, connection, zone, form):
    source = connection.table("sales").df() if form == "frame" else "sales"
    baskets = tokyo.baskets(source, time="sold", time_zone=zone, **LONG)
    baskets = baskets.cache() if form == "cached" else baskets
    rules = baskets.rules()
    assert rules.summary.parameters["time_zone"] == zone
    assert months(rules) == MONTHS[zone]
    assert list(baskets.rules(by="month(sold)", top=1).df()["n"]) == MONTHS[zone]
    assert zone_of(connection) == "Asia/Tokyo"


def test_the_zone_is_put_back_after_a_refusal(tokyo, connection):
    baskets = tokyo.baskets("sales", time="sold", time_zone="UTC", **LONG)
    with pytest.raises(corrsql.InputError):
        baskets.rules(lhs="no such item")
    with pytest.raises(corrsql.InputError, match="Mars/Olympus"):
        tokyo.baskets("sales", time="sold", time_zone="Mars/Olympus", **LONG).rules()
    assert zone_of(connection) == "Asia/Tokyo"


def test_a_command_in_another_zone_gives_the_same_trend(tmp_path, monkeypatch):
    file = tmp_path / "shop.duckdb"
    with duckdb.connect(file) as connection, corrsql.connect(connection) as db:
        connection.execute(f"{SALES}; SET TimeZone = 'Asia/Tokyo'")
        db.baskets("sales", time="sold", **LONG).rules(top=1).save("weekly")
    monkeypatch.setenv("TZ", "America/New_York")
    command = ["trend", "weekly", "--db", file, "-q", "-o", tmp_path / "trend.csv"]
    subprocess.run([sys.executable, "-m", "corrsql", *command], check=True)
    assert list(pd.read_csv(tmp_path / "trend.csv")["n"]) == MONTHS["Asia/Tokyo"]


@pytest.fixture
def lake(tmp_path, monkeypatch, save):
    """Three tables with logs, and a plain folder beside them."""
    monkeypatch.chdir(tmp_path)
    for log in ("dt/_delta_log/0.json", "lake/hudi/.hoodie/x", "ice/metadata/v1.metadata.json"):
        save("{}", log)
    rows = pd.DataFrame({"invoice": [1, 2], "product": ["tea", "jam"], "price": [1, 2]})
    for folder in ("dt", "dt/store=N", "lake/hudi", "ice/data", "plain"):
        Path(folder).mkdir(exist_ok=True)
        rows.to_parquet(f"{folder}/part-0.parquet")
        rows.to_parquet(f"{folder}/part-1.parquet")


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("dt/*.parquet", "Delta"),
        ("dt/**/*.parquet", "Delta"),
        ("dt/store=*/*.parquet", "Delta"),
        ("dt/store=N", "Delta"),
        ("d*/part-*.parquet", "Delta"),
        ("SELECT * FROM 'dt/*.parquet'", "Delta"),
        ("lake/hudi/*.parquet", "Hudi"),
        ("ice/data/*.parquet", "Iceberg"),
        ("ice/data", "Iceberg"),
        ("lake", "Hudi"),
    ],
)
def test_the_files_of_a_table_with_a_log_are_refused(db, lake, source, kind):
    with pytest.raises(corrsql.InputError, match=kind):
        db.baskets(source, **LONG).itemsets()


def test_bias_and_a_taxonomy_refuse_them_too(db, lake):
    baskets = db.baskets("plain/*.parquet", **LONG)
    with pytest.raises(corrsql.InputError, match="Delta"):
        db.bias("SELECT product, avg(price) FROM 'dt/*.parquet' GROUP BY product", covariates=[])
    with pytest.raises(corrsql.InputError, match="Delta"):
        baskets.itemsets(taxonomy="dt/*.parquet", level="invoice")


@pytest.fixture
def stores(db, save):
    """Baskets of the stores 007 and 7, chosen by their numbers."""
    lines = [
        f"{invoice},{product},{['007', '7', '9'][invoice % 3]}"
        for invoice in range(30)
        for product in (["tea", "jam"] if invoice % 2 else ["soap"])
    ]
    file = save("\n".join(["invoice,product,st", *lines]))
    return lambda **reading: db.baskets(file, **LONG | {"where": "st < 8"} | reading)


@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize("by", ["concat('S', st)", "st || '!'", "upper(st)", "st"])
def test_codes_stay_as_typed_beside_a_condition_on_their_numbers(stores, by, cached):
    baskets = stores().cache() if cached else stores()
    assert list(baskets.rules(by=by, top=1).df()["n"]) == [10, 10]
    assert list(baskets.rules(stratify=by, top=1).strata().df()["n"]) == [10, 10]


@pytest.mark.parametrize("cached", [False, True])
def test_two_expressions_read_one_column_each_in_its_own_way(stores, cached):
    def opened(**reading):
        return stores(**reading).cache() if cached else stores(**reading)

    by = ["concat('S', st)", "(st + 1)"]
    assert list(opened(where=None).rules(by=by, top=1).df()["n"]) == [10, 10, 10]
    assert list(opened(item_where="concat('S', st) = 'S007'").rules().df()["count"]) == [5, 5]


@pytest.mark.parametrize("where", [None, "invoice >= 0"])
def test_cache_works_again_after_a_rollback(db, connection, where):
    connection.execute(SALES)
    baskets = db.baskets("sales", where=where, **LONG)
    connection.begin()
    baskets.cache().rules()
    connection.rollback()
    baskets.cache()
    connection.execute("DELETE FROM sales")
    assert baskets.rules().df()[["count", "n"]].to_numpy().tolist() == [[30, 40]] * 2


def test_a_cache_made_again_has_none_of_the_rows_that_were_rolled_back(db, connection):
    connection.execute(SALES)
    baskets = db.baskets("sales", **LONG)
    connection.execute("BEGIN; INSERT INTO sales VALUES (99, 'tea', NULL)")
    assert baskets.cache().rules().summary.baskets == 41
    connection.rollback()
    assert baskets.cache().rules().summary.baskets == 40
