"""An open connection gives the rules of the same rows in a DuckDB table, and is left as it was."""

import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import duckdb
import psycopg
import pymysql
import pytest
import sqlalchemy.orm
from adbc_driver_postgresql import dbapi as adbc
from adbc_driver_sqlite import dbapi as adbc_sqlite

import corrsql
from benchmarks import mariadb
from corrsql.sources import objects
from corrsql.sources.databases.connections import Session
from tests.sources.test_databases import CREATE, INSERT, LONG, SHOP, rows

pytestmark = pytest.mark.xdist_group("connections")

FILL = [sql.replace('"Sales"', "sales") for sql in (CREATE, INSERT)]
DRIVERS = ["pymysql", "psycopg", "adbc", "sqlite3", "duckdb"]


@pytest.fixture(scope="module")
def maria():
    if not mariadb.MARIADBD:
        pytest.skip("needs MariaDB's programs")
    with mariadb.server() as arguments:
        with pymysql.connect(**arguments, autocommit=True) as connection:
            execute(connection, *FILL)
        yield arguments


@pytest.fixture(scope="module")
def url(postgres):
    postgres.execute(*FILL)
    return postgres.shown.replace("shop@", "owner@")


def execute(connection, *statements):
    """The last one's rows."""
    is_own = isinstance(connection, duckdb.DuckDBPyConnection)
    cursor = connection if is_own else connection.cursor()
    for statement in statements:
        cursor.execute(statement)
    found = cursor.fetchall() if statements[-1].startswith("SELECT") else None
    if not is_own:
        cursor.close()
    return found


@pytest.fixture(params=DRIVERS)
def theirs(request):
    if request.param == "pymysql":
        connection = pymysql.connect(**request.getfixturevalue("maria"))
    elif request.param in ("psycopg", "adbc"):
        driver = psycopg if request.param == "psycopg" else adbc
        connection = driver.connect(request.getfixturevalue("url"))
    else:
        connection = (sqlite3 if request.param == "sqlite3" else duckdb).connect(":memory:")
        execute(connection, *FILL)
        connection.commit()
    with closing(connection):
        yield connection


def check_rules(db, source, table="sales"):
    reading = {**LONG, "where": "price > 5 OR invoice % 2 = 0"}
    mining = {"min_count": 5, "stratify": "season"}
    expected = db.baskets(SHOP, **reading).rules(**mining)
    found = db.baskets(source, table=table, **reading).rules(**mining)
    assert len(found) > 10
    assert [row[:6] for row in rows(found)] == [row[:6] for row in rows(expected)]
    assert list(found.df()["verdict"]) == list(expected.df()["verdict"])


@pytest.mark.parametrize("table", ["sales", "SELECT * FROM sales WHERE season LIKE '%'; -- all"])
def test_the_rules_are_those_of_a_table(db, theirs, table, monkeypatch):
    monkeypatch.setattr(objects, "BATCH_ROWS", 700)
    check_rules(db, theirs, table)


def test_sqlalchemy(db, maria):
    engine = sqlalchemy.create_engine("mysql+pymysql://", connect_args=maria)
    check_rules(db, engine)
    assert engine.pool.checkedout() == 0
    with engine.connect() as connection, sqlalchemy.orm.Session(engine) as session:
        check_rules(db, connection)
        check_rules(db, session)
        assert not session.in_transaction()
        result = connection.exec_driver_sql("SELECT invoice, product FROM sales")
        assert db.baskets(result, **LONG).itemsets().summary.baskets == SHOP["invoice"].nunique()
    engine.dispose()


def test_an_open_transaction_is_seen_and_neither_ended_nor_broken(db, theirs):
    begin = ["BEGIN"] * isinstance(theirs, duckdb.DuckDBPyConnection)
    execute(theirs, *begin, "INSERT INTO sales VALUES (-1, 'pending', 'dry', 1)")
    for bad in ("nowhere", "SELECT nothing FROM sales", "SELECT * FORM nowhere"):
        with pytest.raises(corrsql.InputError, match=r"(?i)nowhere|nothing|FORM"):
            db.baskets(theirs, table=bad, **LONG)
    found = db.baskets(theirs, table="sales", **LONG).itemsets(min_count=1, contains="pending")
    assert len(found) == 1
    count = "SELECT count(*) FROM sales WHERE invoice = -1"
    assert execute(theirs, count)[0][0] == 1
    theirs.rollback()
    assert execute(theirs, count)[0][0] == 0


@pytest.mark.parametrize("autocommit", [False, True])
@pytest.mark.parametrize("driver", ["pymysql", "psycopg", "adbc"])
def test_no_transaction_is_left_open(db, maria, url, driver, autocommit):
    def connect(autocommit):
        if driver == "pymysql":
            return pymysql.connect(**maria, autocommit=autocommit)
        return (psycopg if driver == "psycopg" else adbc).connect(url, autocommit=autocommit)

    with closing(connect(autocommit)) as reader, closing(connect(True)) as writer:
        execute(writer, "CREATE TABLE late AS SELECT 1 AS invoice, 'tea' AS product")
        baskets = db.baskets(reader, table="late", **LONG)
        assert len(baskets.itemsets(min_count=1)) == 1
        execute(writer, "INSERT INTO late VALUES (2, 'jam')")
        assert len(baskets.itemsets(min_count=1)) == 2
        # An open transaction would hold the table.
        wait = "lock_wait_timeout = 2" if driver == "pymysql" else "lock_timeout = 2000"
        execute(writer, f"SET {wait}", "DROP TABLE late")


def test_a_lock_that_a_select_took_is_kept(db, maria):
    with pymysql.connect(**maria) as reader, pymysql.connect(**maria) as other:
        execute(reader, "SELECT * FROM sales FOR UPDATE")
        db.baskets(reader, table="sales", **LONG).itemsets()
        with pytest.raises(pymysql.OperationalError):
            execute(other, "SELECT * FROM sales FOR UPDATE NOWAIT")


def test_only_the_columns_needed_are_read(db):
    connection, statements = sqlite3.connect(":memory:"), []
    execute(connection, *FILL)
    connection.set_trace_callback(statements.append)
    db.baskets(connection, table="sales", **LONG).itemsets(by="season")
    assert [sql for sql in statements if "price" in sql or "*" in sql] == [
        'SELECT * FROM "sales" LIMIT 0'
    ]
    connection.close()


@pytest.mark.parametrize(
    "table",
    [
        None,
        "DELETE FROM sales",
        "sales; DELETE FROM sales",
        "SELECT 1 AS a) t; DELETE FROM sales; SELECT * FROM (SELECT 1 AS a",
    ],
)
def test_a_bad_table_is_refused_and_nothing_is_written(db, theirs, table):
    with pytest.raises(corrsql.InputError):
        db.baskets(theirs, table=table, **LONG).itemsets()
    assert execute(theirs, "SELECT count(*) FROM sales")[0][0] == len(SHOP)


def test_mariadbs_types_and_names(typed, maria):
    cases = {
        "DECIMAL(6, 2)": ("10.5", Decimal("10.50")),
        "BIGINT UNSIGNED": ("18446744073709551615", 2**64 - 1),
        "DOUBLE": ("0.1", 0.1),
        "DATE": ("'2024-01-02'", date(2024, 1, 2)),
        "DATETIME": ("'2024-01-02 03:04:05'", datetime(2024, 1, 2, 3, 4, 5)),
        "ENUM('thé', 'b')": ("'thé'", "thé"),
        "BINARY(2)": ("x'00ff'", b"\0\xff"),
    }
    columns = ", ".join(f"`a ``%s {place}` {kind}" for place, kind in enumerate(cases))
    with pymysql.connect(**maria, cursorclass=pymysql.cursors.DictCursor) as connection:
        values = ", ".join(sql for sql, _ in cases.values())
        execute(connection, f"CREATE TABLE `odd name` ({columns})")
        execute(connection, f"INSERT INTO `odd name` VALUES ({values}), ({'NULL, ' * 6}NULL)")
        found = [values[0] for values in typed(connection, table="test.odd name").values()]
    assert [(type(each), each) for each in found] == [(type(v), v) for _, v in cases.values()]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, None, 1, 2], [None, None, 1, 2]),
        ([1, 2, 2.5, None], [1.0, 2.0, 2.5, None]),
        ([7, 8, 7.0, 8.5, "a", "b"], ["7", "8", "7", "8.5", "a", "b"]),
        ([2**60, 2**60 + 1, 0.5, 1.5], [str(2**60), str(2**60 + 1), "0.5", "1.5"]),
    ],
)
def test_a_column_has_the_type_of_all_its_batches(typed, monkeypatch, values, expected):
    monkeypatch.setattr(objects, "BATCH_ROWS", 2)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE t (x)")
        connection.executemany("INSERT INTO t VALUES (?)", zip(values))
        found = typed(connection, table="t")["x"]
    assert [(type(each), each) for each in found] == [(type(each), each) for each in expected]


def test_a_connection_that_an_engine_shares_is_not_rolled_back(db):
    engine = sqlalchemy.create_engine("sqlite://", poolclass=sqlalchemy.StaticPool)
    with engine.begin() as connection:
        for statement in FILL:
            connection.exec_driver_sql(statement)
        check_rules(db, engine)
        assert connection.exec_driver_sql("SELECT count(*) FROM sales").scalar() == len(SHOP)
    engine.dispose()


@pytest.mark.parametrize("driver", [psycopg, adbc])
def test_postgres_gives_the_same_by_any_driver(read, typed, url, driver):
    values = "'tea'::char(8) AS product, 1000::money AS price, ARRAY['a', 'b'] AS items"
    with closing(driver.connect(url)) as connection:
        execute(connection, f'CREATE TABLE "user" AS SELECT {values}')
        expected = {"product": ["tea"], "price": [Decimal(1000)], "items": [["a", "b"]]}
        assert typed(connection, table="User") == expected
        assert read(connection, table="user", item="items") == [{"a", "b"}]


@pytest.mark.parametrize("odd", ["'A1'", 2**60])
def test_what_adbc_would_round_in_sqlite_is_refused(typed, odd):
    with adbc_sqlite.connect() as connection:
        execute(connection, "CREATE TABLE t (x)", "INSERT INTO t VALUES (1), (1.23456789), (NULL)")
        assert typed(connection, table="t")["x"] == [1, 1.23456789, None]
        execute(connection, f"INSERT INTO t VALUES ({odd})")
        with pytest.raises(corrsql.InputError, match="would round"):
            typed(connection, table="t")


def test_a_lost_connection_is_an_error(db, maria):
    with pymysql.connect(**maria) as other:
        baskets = db.baskets(lost := pymysql.connect(**maria), table="sales", **LONG)
        execute(other, f"KILL {lost.thread_id()}")
        with pytest.raises(corrsql.InputError, match="Cannot read a connection"):
            baskets.itemsets()


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("tsql", "SELECT TOP 5 [a b] AS column_1 FROM t"),
        ("oracle", 'SELECT "a b" AS column_1 FROM t FETCH FIRST 5 ROWS ONLY'),
        ("bigquery", "SELECT `a b` AS column_1 FROM t LIMIT 5"),
        ("snowflake", 'SELECT "a b" AS column_1 FROM t LIMIT 5'),
    ],
)
def test_each_dialect_has_its_own_quotes_and_limit(dialect, sql):
    session = Session(None, dialect)
    assert session.select("t", [session.quoted("a b")], 5) == sql


def test_an_unknown_url_shows_the_way(db):
    with pytest.raises(corrsql.InputError, match="open connection"):
        db.baskets("mysql://ann@localhost/shop", table="sales")
