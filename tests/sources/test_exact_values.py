"""Values, names and equality are those of the place that the rows come from."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from decimal import Decimal
from itertools import islice
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest
from adbc_driver_postgresql import dbapi

import corrsql

pytestmark = pytest.mark.xdist_group("postgres")

LONG = {"basket": "invoice", "item": "product"}
CODES = ["12345678901234567890", "12345678901234567891"]


def counts(baskets):
    found = baskets.itemsets(min_count=1, max_len=1).df()
    return {item: count for (item,), count in zip(found["itemset"], found["count"], strict=True)}


def sqlite_file(folder, columns, rows):
    with closing(sqlite3.connect(folder / "shop.db")) as connection, connection:
        connection.execute(f"CREATE TABLE sales ({columns})")
        connection.executemany(f"INSERT INTO sales VALUES ({', '.join('?' * len(rows[0]))})", rows)
    return folder / "shop.db"


@pytest.mark.parametrize(
    ("kind", "ids"),
    [
        ("REAL", [*range(202400000, 202402000), "C1"]),
        ("REAL", ["C1", *range(202400000, 202402000)]),
        ("REAL", [*(2.0**52 + step for step in range(2000)), "C1"]),
        ("", [*(202400000.5 + step for step in range(2000)), "C1"]),
        ("INT", [*range(2**60, 2**60 + 2000), "C1"]),
        ("INT", [*range(2**60, 2**60 + 2000), 0.5]),
        ("INT", [0.5, *range(2**60, 2**60 + 2000)]),
    ],
)
def test_sqlite_numbers_keep_their_digits_beside_a_stray_value(db, tmp_path, kind, ids):
    path = sqlite_file(tmp_path, f"invoice {kind}, product", [(one, "tea") for one in ids])
    assert counts(db.baskets(path, table="sales", **LONG)) == {"tea": len(ids)}


def test_sqlite_items_and_customers_keep_their_digits_too(db, tmp_path):
    codes = [*range(202400000, 202402000), "C1"]
    rows = [(place, item, code) for place, code in enumerate(codes) for item in ("tea", "jam")]
    path = sqlite_file(tmp_path, "invoice, product, code REAL", rows)
    rules = db.baskets(path, table="sales", customer="code", **LONG).rules()
    assert list(rules.df()["customers"]) == [2001, 2001]
    assert len(counts(db.baskets(path, table="sales", basket="invoice", item="code"))) == 2001


def cursor(rows):
    left = iter(rows)
    return SimpleNamespace(
        description=[("invoice",), ("product",)],
        fetchall=lambda: list(left),
        fetchmany=lambda size: list(islice(left, size)),
    )


@pytest.mark.parametrize("odd", ["2.49", "123456789012345678901.5"])
@pytest.mark.parametrize("form", ["frame", "cursor", "lists", "cells"])
def test_one_decimal_unlike_the_others_is_exact(db, form, odd):
    values = [Decimal(2)] * 5003 + [Decimal(odd)] + [Decimal(2)] * 4997
    rows, lists = list(enumerate(values)), [[value] for value in values]
    baskets = {
        "frame": lambda: db.baskets(pd.DataFrame(rows, columns=[*LONG.values()]), **LONG),
        "cursor": lambda: db.baskets(cursor(rows), **LONG),
        "lists": lambda: db.baskets(lists),
        "cells": lambda: db.baskets(pd.DataFrame({"product": lists}), item="product"),
    }[form]()
    found = baskets.itemsets(min_count=1).relation.select("itemset[1], count").fetchall()
    assert {Decimal(item): count for item, count in found} == {2: 10_000, Decimal(odd): 1}


def test_decimal_prices_add_up_exactly(db):
    frame = pd.DataFrame({"invoice": range(10_001), "product": "tea", "price": Decimal(2)})
    frame.loc[5003, "price"] = Decimal("2.49")
    assert list(db.baskets(frame, **LONG).itemsets(value="price").df()["value"]) == [20_002.49]
    assert counts(db.baskets(frame, where="price > 2", **LONG)) == {"tea": 1}


@pytest.fixture(scope="module")
def twins(postgres):
    """Tables whose names differ only in case. Each holds its own name as its one item."""
    names = [
        "sales",
        '"Sales"',
        '"SALES"',
        '"Only"',
        '"Shop".sales',
        "shop2.sales",
        '"Shop2".sales',
    ]
    postgres.execute(
        *(f"CREATE SCHEMA {name}" for name in ('"Shop"', "shop2", '"Shop2"')),
        'GRANT USAGE ON SCHEMA "Shop", shop2, "Shop2" TO shop',
        *(f"CREATE TABLE {name} AS SELECT 1 AS invoice, '{name}' AS product" for name in names),
    )
    return postgres.url


@pytest.mark.parametrize(
    ("table", "read"),
    [
        ("sales", "sales"),
        ("Sales", "sales"),
        ("SALES", "sales"),
        ('"sales"', "sales"),
        ('"Sales"', '"Sales"'),
        ("public.Sales", "sales"),
        ('public."Sales"', '"Sales"'),
        ('PUBLIC."SALES"', '"SALES"'),
        ("Shop2.sales", "shop2.sales"),
        ('"Shop2".Sales', '"Shop2".sales'),
        ("Only", '"Only"'),
        ("Shop.sales", '"Shop".sales'),
    ],
)
def test_postgres_folds_a_name_unless_it_is_quoted(db, twins, table, read):
    assert counts(db.baskets(twins, table=table, **LONG)) == {read: 1}


@pytest.mark.parametrize("table", ['"only"', '"sALES"', '"shop".sales'])
def test_a_quoted_name_finds_no_other_table(db, twins, table):
    with pytest.raises(corrsql.InputError):
        db.baskets(twins, table=table, **LONG)


# The database's own values and equality, or else a refusal.
exact_or_refused = suppress(corrsql.InputError)


@pytest.mark.parametrize("kind", ["numeric[]", "numeric(20)[]"])
def test_long_codes_in_a_postgres_array_stay_apart(db, postgres, kind):
    select = f"SELECT ARRAY[{', '.join(CODES)}]::{kind} AS products"
    with exact_or_refused:
        found = db.baskets(postgres.url, table=select, item="products").itemsets(min_count=1)
        items = found.relation.filter("len(itemset) = 1").select("itemset[1]").fetchall()
        assert sorted(Decimal(item) for (item,) in items) == list(map(Decimal, CODES))


@pytest.mark.parametrize("kind", ["jsonb", "json"])
def test_a_json_list_in_postgres_is_a_list_of_items(db, postgres, kind):
    select = f"""
        SELECT column1 AS invoice, column2::{kind} AS product
        FROM (VALUES (1, '["a", "b"]'), (2, '["a"]')) AS t
    """
    with exact_or_refused:
        assert counts(db.baskets(postgres.url, table=select, **LONG)) == {"a": 2, "b": 1}


def test_money_through_a_cursor_is_not_in_cents(db, postgres):
    owner = postgres.shown.replace("shop@", "owner@")
    with dbapi.connect(owner) as connection, connection.cursor() as rows, exact_or_refused:
        rows.execute("SELECT 1 AS invoice, 'tea' AS product, 3.5::money AS price")
        found = db.baskets(rows, **LONG).itemsets(min_count=1, value="price")
        assert list(found.df()["value"]) == [3.5]


def test_an_array_of_money_is_not_in_cents(db, postgres):
    with exact_or_refused:
        baskets = db.baskets(postgres.url, table="SELECT ARRAY[3.5::money] AS paid", item="paid")
        assert [float(str(item).lstrip("$")) for item in counts(baskets)] == [3.5]


@pytest.fixture(params=["citext", "sqlite", "sqlite select", "duckdb file", "duckdb table"])
def caseless(request, tmp_path, connection):
    """The source and options of two baskets of one customer, in ids that ignore case."""
    rows = [
        ("a1", 1, "Ann", "tea"),
        ("A1", 1, "Ann", "jam"),
        ("b2", 2, "ann", "tea"),
        ("b2", 2, "ann", "jam"),
    ]
    text = "citext" if request.param == "citext" else "TEXT COLLATE NOCASE"
    columns = f"code {text}, invoice INT, who {text}, product TEXT"
    script = f"CREATE TABLE ids ({columns})", f"INSERT INTO ids VALUES {str(rows)[1:-1]}"
    if request.param == "citext":
        server = request.getfixturevalue("postgres")
        server.execute("CREATE EXTENSION IF NOT EXISTS citext", "DROP TABLE IF EXISTS ids", *script)
        return {"source": server.url, "table": "ids"}
    if request.param == "duckdb table":
        connection.execute(";".join(script))
        return {"source": "ids"}
    if request.param == "duckdb file":
        with duckdb.connect(tmp_path / "shop.duckdb") as file:
            file.execute(";".join(script))
        return {"source": tmp_path / "shop.duckdb", "table": "ids"}
    table = "sales" if request.param == "sqlite" else "SELECT * FROM sales"
    return {"source": sqlite_file(tmp_path, columns, rows), "table": table}


def test_a_customer_is_one_if_the_database_says_so(db, caseless):
    with exact_or_refused:
        rules = db.baskets(**caseless, **LONG, customer="who").rules(min_count=1)
        assert list(rules.df()["customers"]) == [1, 1]


def test_a_basket_is_one_if_the_database_says_so(db, caseless):
    with exact_or_refused:
        rules = db.baskets(**caseless, basket="code", item="product").rules(min_count=1)
        assert rules.df()[["count", "n"]].to_numpy().tolist() == [[2, 2], [2, 2]]


INTERRUPTED = {
    "python": """
try:
    corrsql.connect().baskets(url, table=select, basket="invoice", item="product").itemsets()
except KeyboardInterrupt:
    sys.exit(130)
""",
    "command": """
from corrsql.cli.app import main
sys.argv[1:] = "itemsets", url, "--table", select, "--basket=invoice", "--item=product"
main()
""",
}
UNTIL_ASLEEP = """
DO $$ BEGIN
    FOR try IN 1..1000 LOOP
        PERFORM pg_stat_clear_snapshot(), pg_sleep(0.02);
        IF EXISTS (SELECT FROM pg_stat_activity WHERE usename = 'shop' AND wait_event = 'PgSleep')
        THEN RETURN; END IF;
    END LOOP;
    RAISE 'The query never started';
END $$
"""


@pytest.mark.parametrize(("caller", "sent"), [("python", 0), ("python", 400_000), ("command", 0)])
def test_ctrl_c_during_a_postgres_query_is_no_input_error(postgres, caller, sent):
    select = f"""
        SELECT row AS invoice, CASE WHEN row <= {sent} THEN 'tea' ELSE pg_sleep(600)::text END
            AS product
        FROM generate_series(1, {sent + 1}) AS row
    """
    start = "import signal, sys, corrsql; url, select = sys.argv[1:]\n"
    start += "signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", start + INTERRUPTED[caller], postgres.url, select]
    with subprocess.Popen(command) as child:
        try:
            postgres.execute(UNTIL_ASLEEP)
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == 130
        finally:
            child.kill()
            postgres.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE usename = 'shop'"
            )
