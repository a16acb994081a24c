"""A query stays as typed, is read afresh, reads files by their rules and shows no password."""

import sqlite3
import traceback
from contextlib import closing

import duckdb
import pytest

import corrsql
from corrsql import InputError

LONG = {"basket": "invoice", "item": "code"}
CODES = """invoice,code,price,day
1,250.10,9.50,31/01/2024
1,250.1,10,31/01/2024
2,401.90,2,01/02/2024
"""
FIRST, SECOND = {"250.10", "250.1"}, {"401.90"}
URL = "https://ann:s3cr'et@127.0.0.1:1/sales.csv"


@pytest.fixture(autouse=True)
def sales(connection, save, monkeypatch):
    monkeypatch.chdir(save(CODES, "codes.csv").parent)
    connection.execute("""
        CREATE TABLE sales AS
        FROM (VALUES (1, 'a  b'), (2, 'a b')) AS t (invoice, store),
            (VALUES ('x'), ('y')) AS u (code)
    """)


@pytest.mark.parametrize(
    "query",
    ["SELECT * FROM sales -- the first\nWHERE invoice = 1", "FROM sales WHERE store = 'a  b';"],
)
def test_saved_rules_run_the_query_as_typed(db, query):
    db.baskets(query, **LONG).rules(min_count=1).save("rules")
    assert set(db.result("rules").supporting("x", "y").df()["invoice"]) == {1}


@pytest.mark.parametrize(
    ("source", "where"), [("seen", None), ("carts", "len(items) > 0"), ("FROM carts", None)]
)
def test_each_verb_reads_the_rows_as_they_are_then(db, connection, source, where):
    connection.execute("CREATE TABLE carts AS SELECT [range] AS items FROM range(5)")
    connection.execute("CREATE VIEW seen AS FROM carts")
    baskets = db.baskets(source, where=where)
    assert len(baskets.itemsets(min_count=1)) == 5
    connection.execute("DELETE FROM carts WHERE items[1] > 1")
    assert len(baskets.itemsets(min_count=1)) == 2


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT * FROM 'codes.csv'", [FIRST, SECOND]),
        ("SELECT /* é */ codes.* FROM codes.csv WHERE price > 9", [FIRST]),
        ("FROM \"codes.csv\" AS c WHERE c.day < '2024-02-01' AND code IS NOT NULL", [FIRST]),
        ("SELECT invoice, code FROM 'cod*.csv' ORDER BY price DESC LIMIT 1", [{"250.1"}]),
        ("SELECT invoice, code, price FROM 'codes.csv' ORDER BY 3 DESC LIMIT 1", [{"250.1"}]),
        ("FROM (SELECT *, price AS p FROM 'codes.csv') WHERE p > 9.7", [{"250.1"}]),
        (
            "SELECT invoice, list(code) AS code FROM 'codes.csv' GROUP BY 1 ORDER BY 1",
            [FIRST, SECOND],
        ),
        ("SELECT invoice, code::TEXT AS code FROM 'codes.csv'", [FIRST, SECOND]),
        ("SELECT invoice, coalesce(code, '?') AS code FROM 'codes.csv'", [FIRST, SECOND]),
        (
            "SELECT a.* FROM 'codes.csv' a JOIN sales s ON a.invoice = s.invoice AND store = 'a b'",
            [SECOND],
        ),
        (
            "SELECT a.* FROM 'codes.csv' a JOIN 'codes.csv' b ON a.code = b.code AND b.price = 10",
            [{"250.1"}],
        ),
    ],
)
def test_a_file_in_a_query_keeps_its_codes_and_computes_with_its_numbers(read, query, expected):
    assert read(query, **LONG) == expected


def test_a_condition_treats_a_file_in_a_query_like_the_file(read, save):
    assert read("FROM 'codes.csv'", **LONG, where="price > 9 AND code > 100") == [FIRST]
    save("code\n250.10\n", "wanted.csv")
    wanted = "code IN (SELECT code FROM 'wanted.csv')"
    assert read("codes.csv", **LONG, where=wanted) == [{"250.10"}]
    with pytest.raises(corrsql.InputError, match="where="):
        read("FROM 'codes.csv' WHERE code > 100", **LONG)


@pytest.mark.parametrize(
    "source",
    [
        URL,
        "mysql://ann:s3cr@t@127.0.0.1:1/shop",
        "s3://127.0.0.1:1/sales.csv?password=s3cret",
        "SELECT *, CAST('{}' AS INTEGER) AS n FROM sales WHERE n > 0".format(
            URL.replace("'", "''")
        ),
    ],
)
def test_no_error_shows_a_password(db, source):
    with pytest.raises(corrsql.InputError) as refusal:
        db.baskets(source, **LONG).rules()
    assert "s3cr" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize("in_query", [True, False])
def test_no_result_holds_a_password(db, connection, in_query):
    condition = "store <> 'https://ann:s3cret@127.0.0.1/'"
    source, where = (f"FROM sales WHERE {condition}", None) if in_query else ("sales", condition)
    baskets = db.baskets(source, **LONG, where=where)
    rules = baskets.rules(min_count=1)
    rules.save("rules")
    assert len(rules.supporting("x", "y")) == 4
    saved = connection.sql("FROM corrsql_runs").fetchall()
    assert "s3cr" not in f"{baskets} {rules} {rules.summary} {rules.sql} {saved}"
    with pytest.raises(corrsql.InputError, match=r"password .* was not kept"):
        db.result("rules").supporting("x", "y")


def test_reading_leaves_an_open_transaction_sound(connection, read, save):
    connection.execute("BEGIN; INSERT INTO sales VALUES (3, 'c', 'z')")
    untidy = save("invoice,code\n" + '1,"tea"\n' * 20_000 + " \n")
    with duckdb.connect() as other:
        for source in (untidy, f"FROM '{untidy}'", other.sql("SELECT 1 AS invoice, 'tea' AS code")):
            assert read(source, **LONG) == [{"tea"}]
    for source, where in [("sales", "nothing > 1"), ("FROM nowhere", None), ("sales", "1 +")]:
        with pytest.raises(corrsql.InputError):
            read(source, **LONG, where=where)
    connection.commit()
    assert len(connection.table("sales")) == 5


def test_the_users_sql_means_what_it_does_on_their_connection(connection, read):
    connection.execute("SET integer_division = true; SET default_collation = 'nocase'")
    condition = "invoice / 2 = 0 AND code = 'X'"
    connection.execute(f"CREATE VIEW seen AS FROM sales WHERE {condition}")
    for source in ("seen", f"FROM sales WHERE {condition}", connection.table("seen")):
        assert read(source, **LONG) == [{"x"}]
    assert read("sales", **LONG, where=condition) == [{"x"}]


def test_codes_that_a_query_merges_cannot_name_groups(db, tmp_path):
    (file := tmp_path / "c.csv").write_text("b,i,st\n1,a,007\n2,a,7\n3,a,9\n")
    merged = db.baskets(f"FROM '{file}' WHERE st < 8", basket="b", item="i")
    with pytest.raises(InputError, match="one group"):
        merged.itemsets(min_count=1, by="st")
    with pytest.raises(InputError, match="one group"):
        db.bias(f"SELECT st, avg(b) FROM '{file}' WHERE st < 8 GROUP BY st", covariates=[])
    apart = f"FROM '{file}' WHERE CAST(st::VARCHAR AS DOUBLE) < 8"
    found = db.baskets(apart, basket="b", item="i").itemsets(min_count=1, by="st")
    assert set(found.df().st) == {"007", "7"}


def test_a_condition_is_refused_where_sqlite_ignores_only_some_case(db, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "s.sqlite")) as other, other:
        other.execute("CREATE TABLE t (b int, i text COLLATE NOCASE)")
        other.executemany("INSERT INTO t VALUES (?, ?)", enumerate(["Tea", "tea", "É", "é"]))
    columns = {"table": "t", "basket": "b", "item": "i"}
    assert len(db.baskets(file, **columns, where="b < 9").itemsets(min_count=1)) == 3
    with pytest.raises(InputError, match="must run there"):
        db.baskets(file, **columns, where="i <> 'tea'").itemsets(min_count=1)


def test_text_that_is_not_utf8_in_sqlite_is_an_input_error(db, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "s.sqlite")) as other, other:
        other.execute("CREATE TABLE t AS SELECT 1 AS b, CAST(x'63616fe9' AS text) AS i")
    with pytest.raises(InputError, match="UTF"):
        db.baskets(file, table="t", basket="b", item="i").itemsets(min_count=1)
