"""Another database gives the rules of the same rows in a DuckDB table."""

import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest

import corrsql
from tests.shops import random_shop
from tests.sources.conftest import PASSWORD

pytestmark = pytest.mark.xdist_group("postgres")

LONG = {"basket": "invoice", "item": "product"}
SHOP = random_shop(5)[["invoice", "product", "season", "price"]]
VALUES = ", ".join(map(str, duckdb.from_df(SHOP).fetchall())).replace("None", "NULL")
INSERT = f'INSERT INTO "Sales" VALUES {VALUES}'
CREATE = 'CREATE TABLE "Sales" (invoice bigint, product text, season text, price numeric(8, 2))'


@pytest.fixture(scope="module")
def postgres(postgres):
    postgres.execute(CREATE, INSERT)
    return postgres


def write(path, *statements):
    """Run statements on a SQLite or DuckDB file, by its ending."""
    connect = duckdb.connect if path.suffix == ".duckdb" else sqlite3.connect
    with closing(connect(path)) as connection:
        for statement in statements:
            connection.execute(statement)
        connection.commit()
    return path


@pytest.fixture(params=["postgres", "shop #1?.sqlite", "shop.duckdb"])
def database(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").url
    return str(write(tmp_path / request.param, CREATE, INSERT))


@pytest.fixture
def local(db, connection):
    connection.execute(CREATE.replace("Sales", "here"))
    connection.from_df(SHOP).insert_into("here")
    return db


def rows(result):
    return result.relation.fetchall()


@pytest.mark.parametrize(
    "table", ["sales", '"Sales"', 'SELECT * FROM "Sales" WHERE 1 = 1; -- all of it']
)
def test_the_rules_are_those_of_a_table(local, database, table):
    reading = {**LONG, "where": "price > '5' OR invoice % 2 = 0"}
    mining = {"min_count": 5, "stratify": "season"}
    expected = local.baskets("here", **reading).rules(**mining)
    found = local.baskets(database, table=table, **reading).rules(**mining)
    assert len(found) > 10
    assert [row[:6] for row in rows(found)] == [row[:6] for row in rows(expected)]
    assert list(found.df()["verdict"]) == list(expected.df()["verdict"])


@pytest.mark.parametrize("reading", [LONG, {"item": ["product", "season"]}])
def test_saved_rules_find_their_rows_again(local, database, reading, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    expected = local.baskets("here", **reading).rules(min_count=5)
    local.baskets(database, table="sales", **reading).rules(min_count=5).save("there")
    rule = rows(expected)[0][:2]
    found = local.result("there").supporting(*rule)
    assert sorted(map(str, (row[:3] for row in rows(found)))) == sorted(
        map(str, (row[:3] for row in rows(expected.supporting(*rule))))
    )


def test_bias_and_a_taxonomy_read_the_same_database(local, database):
    query = "SELECT season, avg(price) FROM '{}' GROUP BY season"
    found = local.bias(query.format(database), table="sales", covariates=["product"])
    expected = local.bias(query.format("here"), covariates=["product"])
    differences = [list(report.effects.df()["difference"]) for report in (found, expected)]
    assert differences[0] == pytest.approx(differences[1], nan_ok=True)
    assert "s3cr" not in f"{found} {found.sql}"
    taxonomy = "SELECT DISTINCT product, 'all' AS aisle FROM \"Sales\""
    baskets = local.baskets(database, table="sales", **LONG)
    assert [row[0] for row in rows(baskets.itemsets(taxonomy=taxonomy, level=1))] == [["all"]]


def test_the_command_line(database):
    command = ["itemsets", database, "--table=sales", "--basket=invoice", "--item=product"]
    done = subprocess.run(
        [sys.executable, "-m", "corrsql", *command], capture_output=True, text=True
    )
    assert f"{SHOP['invoice'].nunique():,} baskets" in done.stderr
    assert "s3cr" not in done.stdout + done.stderr
    query = f"SELECT season, avg(price) FROM '{database}' GROUP BY season"
    command = ["bias", query, "--table=sales", "--table=averages", "--covariates=product"]
    assert "dry" in subprocess.check_output([sys.executable, "-m", "corrsql", *command], text=True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (None, "table=. Its tables are .*'Sales'"),
        ("sale", "Did you mean 'Sales'"),
        ('SELECT nothing_here FROM "Sales"', "nothing_here"),
        ('DELETE FROM "Sales"', "."),
        ('SELECT 1 AS a) AS t; DELETE FROM "Sales"; SELECT * FROM (SELECT 1 AS a', "."),
        ('WITH gone AS (DELETE FROM "Sales" RETURNING *) SELECT * FROM gone', "."),
    ],
)
def test_a_bad_table_is_refused_and_nothing_is_written(db, read, database, table, message):
    with pytest.raises(corrsql.InputError, match=message) as refusal:
        db.baskets(database, table=table, **LONG).itemsets()
    assert "s3cr" not in "".join(traceback.format_exception(refusal.value))
    assert len(read(database, table="sales", **LONG)) == SHOP["invoice"].nunique()


def test_table_is_only_for_a_database(local):
    with pytest.raises(corrsql.InputError, match="table= is for"):
        local.baskets("here", table="sales", **LONG)


def test_a_missing_driver_names_its_extra(db, postgres, monkeypatch):
    monkeypatch.setitem(sys.modules, "adbc_driver_postgresql", None)
    with pytest.raises(corrsql.InputError, match=r"corrsql\[postgres\]"):
        db.baskets(postgres.url, table="sales", **LONG)


def test_postgres_types_arrive_as_themselves(postgres, typed):
    cases = {
        "10.50::numeric(6, 2)": Decimal("10.50"),
        "16120100160021008773001.25::numeric": Decimal("16120100160021008773001.25"),
        "'NaN'::numeric": None,
        "1e60::numeric": 1e60,
        "3.5::money": Decimal("3.50"),
        "'ab'::char(4)": "ab",
        "'10.0.0.0/8'::cidr": "10.0.0.0/8",
        "'2024-01-02'::date": date(2024, 1, 2),
        "'infinity'::timestamp": datetime(9999, 12, 31),
        "ARRAY['a', 'b']": ["a", "b"],
        "ARRAY[1.5]": [Decimal("1.5")],
        "true": True,
    }
    select = ", ".join(f"{sql} AS c{place}" for place, sql in enumerate(cases))
    found = [values[0] for values in typed(postgres.url, table=f"SELECT {select}").values()]
    assert [(type(value), value) for value in found] == [(type(v), v) for v in cases.values()]


def test_postgres_is_asked_only_for_the_columns_needed_and_afresh(db, postgres):
    postgres.execute(
        "CREATE TABLE private AS SELECT 1 AS invoice, 'tea' AS product, 'N' AS store, 'x' AS card",
        "REVOKE ALL ON private FROM shop",
        "GRANT SELECT (invoice, product, store) ON private TO shop",
    )
    baskets = db.baskets(postgres.url, table="private", **LONG)
    assert len(baskets.itemsets(min_count=1, by="store")) == 1
    postgres.execute("INSERT INTO private VALUES (2, 'jam', 'N', 'y')")
    assert len(baskets.itemsets(min_count=1)) == 2
    assert (
        len(
            db.baskets(postgres.url, table="private", item=["product", "store"]).itemsets(
                min_count=2
            )
        )
        == 1
    )
    with pytest.raises(corrsql.InputError, match="permission denied"):
        baskets.itemsets(by="card")


def test_postgres_is_only_read(db, postgres):
    postgres.execute("CREATE SEQUENCE ids", "GRANT ALL ON ids TO shop")
    select = "SELECT nextval('ids') AS invoice, 'tea' AS product"
    with pytest.raises(corrsql.InputError, match="read-only"):
        db.baskets(postgres.url, table=select, **LONG).itemsets()


def test_a_lost_connection_is_an_error_that_spares_the_users_transaction(db, connection, postgres):
    select = """
        SELECT row AS invoice,
            CASE WHEN row < 400000 THEN 'tea' ELSE pg_terminate_backend(pg_backend_pid())::text END
                AS product
        FROM generate_series(1, 500000) AS row
    """
    connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    with pytest.raises(corrsql.InputError, match="Cannot read postgresql://shop@"):
        db.baskets(postgres.url, table=select, **LONG).itemsets()
    connection.commit()
    assert len(connection.table("mine")) == 1


def test_no_password_is_shown_or_stored(db, connection, postgres):
    for url in (postgres.url, f"{postgres.shown}?password={PASSWORD}"):
        baskets = db.baskets(url, table="sales", **LONG)
        (rules := baskets.rules(min_count=5)).save("rules", replace=True)
        saved = connection.sql("FROM corrsql_runs").fetchall()
        assert rules.summary.source == postgres.shown
        assert "s3cr" not in f"{baskets} {baskets.source} {rules} {rules.sql} {saved}"
        wrong = url.replace("s3cr", "s3cr %z ")
        with pytest.raises(corrsql.InputError, match="authentication failed") as refusal:
            db.baskets(wrong, table="sales", **LONG)
        assert "s3cr" not in "".join(traceback.format_exception(refusal.value))


def test_sqlite_types_are_those_of_all_the_rows(typed, tmp_path):
    path = write(
        tmp_path / "late.db",
        "CREATE TABLE t (a TEXT, b REAL, price NUMERIC, code, count INT, day DATE, ok BOOLEAN)",
        """WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40000)
           INSERT INTO t SELECT NULL, NULL, 1, 7, 1, NULL, 1 FROM n""",
        "INSERT INTO t VALUES ('007', 0.1 + 0.2, 2.5, '85A', '', '2024-01-02', 0)",
    )
    found = typed(path, table="t").values()
    assert [column[0] for column in found] == [None, None, 1.0, "7", 1, None, True]
    last = ["007", 0.1 + 0.2, 2.5, "85A", None, date(2024, 1, 2), False]
    assert [column[-1] for column in found] == last
    assert {len(column) for column in found} == {40_001}


def test_a_duckdb_file_keeps_its_types_and_may_be_open_already(tmp_path, opened):
    select = "SELECT (1::HUGEINT << 126) + 1 AS invoice, uuid() AS product, 1.5::DECIMAL(4, 1) AS n"
    path = write(tmp_path / "own.duckdb", f"CREATE TABLE t AS {select}")
    types = opened(path, table="t", **LONG).source.columns
    assert list(types.values()) == ["HUGEINT", "UUID", "DECIMAL(4,1)"]
    for read_only in (False, True):
        with corrsql.connect(path, threads=1, read_only=read_only) as db:
            assert len(db.baskets(path, table="t", **LONG).itemsets(min_count=1)) == 1
    with corrsql.connect() as db, pytest.raises(corrsql.InputError):
        db.baskets(path, table="t", **LONG).itemsets(min_count=1).export(path)
