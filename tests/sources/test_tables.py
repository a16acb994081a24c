"""Tables, queries, frames and lists."""

import datetime
import subprocess
import sys

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest

from corrsql.errors import InputError

LONG = {"basket": "invoice", "item": "product"}
SALES = [{"tea", "milk"}, {"tea"}, set()]
COLUMNS = {"invoice": [1, 1, 2, 3], "product": ["tea", "milk", "tea", None]}


@pytest.fixture(autouse=True)
def sales(connection):
    connection.execute("""
        CREATE TABLE sales AS
        FROM (VALUES (1, 'tea', 2), (1, 'milk', 2), (2, 'tea', 5), (3, NULL, 1))
            AS t (Invoice, Product, times)
    """)


@pytest.mark.parametrize(
    ("create", "name"),
    [
        ("TABLE copy", "COPY"),
        ("TEMP TABLE copy", "copy"),
        ("VIEW shop.copy", "Shop.Copy"),
        ("TABLE shop.copy", 'memory."shop".copy'),
        ('TABLE "a.csv"', "a.csv"),
        ('TABLE "select all"', "select all"),
        ('TABLE "{{ it\'s ""x"" }}; --"', '{{ it\'s "x" }}; --'),
    ],
)
def test_tables_are_found_by_name(connection, read, create, name):
    connection.execute(f"CREATE SCHEMA shop; CREATE {create} AS FROM sales")
    assert read(name, **LONG) == SALES


def test_a_registered_frame_is_a_table(connection, read):
    connection.register("frame", pandas.DataFrame(COLUMNS))
    assert read("frame", **LONG) == SALES


def test_a_plain_table_or_parquet_file_is_not_copied(connection, engine, opened, tmp_path):
    connection.table("sales").write_parquet(str(tmp_path / "sales.parquet"))
    for source in ("sales", tmp_path / "sales.parquet"):
        baskets = opened(source, **LONG)
        with engine.run() as run:
            baskets.lines(run, {"value": "times"})
            assert connection.sql("SHOW TABLES").fetchall() == [("sales",)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM sales;",
        "from sales -- é; all of it",
        "/* é */ WITH s AS (FROM sales WHERE product IS DISTINCT FROM ';é') FROM s; -- done",
        "(SELECT * FROM sales)",
    ],
)
def test_one_select_is_a_source(read, query):
    assert read(query, **LONG) == SALES


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE sales",
        "SELECT * FROM sales; DELETE FROM sales",
        "SELECT * FROM sales; SELECT 1",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "SELECT * FROM sales WHERE",
    ],
)
def test_anything_else_is_refused_unrun(connection, read, statement):
    with pytest.raises(InputError, match="one SELECT"):
        read(statement, **LONG)
    assert len(connection.table("sales")) == 4


def test_where_filters_rows(read):
    assert read("sales", **LONG, where="sales.times > 1 -- big ones") == SALES[:2]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("true) OR (true", "one SQL condition"),
        ("true; DROP TABLE sales", "one SQL condition"),
        ("true UNION SELECT 1", "one SQL condition"),
        ("true LIMIT 1", "one SQL condition"),
        (True, "one SQL condition"),
        ("price > 1", "The columns are 'Invoice', 'Product', 'times'"),
        ("product::INT > 1", "Could not convert"),
    ],
)
def test_a_bad_condition_is_explained(read, where, message):
    with pytest.raises(InputError, match=message):
        read("sales", **LONG, where=where)


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("sale", LONG, "Did you mean 'sales'"),
        ("sales", {"basket": "invoice", "item": "prodcut"}, "Did you mean 'Product'"),
        ("SELECT product FROM sales", {}, "with basket="),
        ("sales", {"basket": "invoice", "item": "INVOICE"}, "both"),
        ("sales", {"layout": "wide"}, "'lines', 'onehot'"),
        ("sales", {**LONG, "decimal": ";"}, "The choices are '.', ','"),
        (3, {}, "not int"),
        (["tea", "milk"], {}, "Each basket must be a list"),
        ([[["tea"]]], {}, "single value"),
        (pandas.DataFrame(), {}, "no columns"),
    ],
)
def test_errors_show_the_choices(read, source, arguments, message):
    with pytest.raises(InputError, match=message):
        read(source, **arguments)


@pytest.mark.parametrize(
    "frame",
    [
        pandas.DataFrame(COLUMNS),
        pandas.DataFrame(COLUMNS).astype({"product": "category"}),
        pandas.DataFrame(COLUMNS).astype(object).fillna(numpy.nan).set_index("invoice"),
        polars.DataFrame(COLUMNS),
        polars.DataFrame(COLUMNS, schema_overrides={"product": polars.Categorical}).lazy(),
        pyarrow.table(COLUMNS),
    ],
)
def test_frames(read, frame):
    assert read(frame, **LONG) == SALES


def test_relations_of_any_connection(connection, read):
    assert read(connection.table("sales"), **LONG) == SALES
    with duckdb.connect() as other:
        assert read(other.from_arrow(pyarrow.table(COLUMNS)), **LONG) == SALES


def test_nan_is_neither_an_item_nor_a_basket(read):
    frame = polars.DataFrame({"invoice": [1.0, 1.0, numpy.nan], "product": [2.5, numpy.nan, 3.0]})
    assert read(frame, **LONG) == [{2.5}]


def test_binned_values_are_items(read):
    frame = pandas.DataFrame({"invoice": 1, "product": pandas.cut([1, 7, 99], [0, 5, 10])})
    assert read(frame, **LONG) == [{"(0, 5]", "(5, 10]"}]


def test_a_late_word_among_a_frames_numbers(read):
    frame = pandas.DataFrame({"invoice": 1, "product": [7] * 5001 + ["85A", 7]})
    assert read(frame, **LONG) == [{"7", "85A"}]
    assert frame["product"][0] == 7


@pytest.mark.parametrize(
    ("baskets", "expected"),
    [
        ([["a", "a", None], {"b"}, (), [numpy.nan]], [{"a"}, {"b"}, set(), set()]),
        ([[2**60 + 1, None], [3]], [{2**60 + 1}, {3}]),
        ([[datetime.date(2024, 1, 2)]], [{datetime.date(2024, 1, 2)}]),
        ([[1, "a"]], [{"1", "a"}]),
        ([[], []], [set(), set()]),
        (pandas.Series([["a"], ["b", "c"]]), [{"a"}, {"b", "c"}]),
        (numpy.array([[1, 2], [2, 3]]), [{1, 2}, {2, 3}]),
    ],
)
def test_lists_keep_their_types_and_their_empty_baskets(read, baskets, expected):
    assert read(baskets) == expected


def test_parquet_globs_match_columns_by_name(connection, read, tmp_path):
    connection.sql("FROM sales WHERE invoice = 1").write_parquet(str(tmp_path / "a.parquet"))
    second = connection.sql("SELECT product, invoice FROM sales WHERE invoice > 1")
    second.write_parquet(str(tmp_path / "b.parquet"))
    assert read(str(tmp_path / "*.parquet"), **LONG) == SALES


def test_reading_a_csv_imports_no_slow_library(save):
    path = str(save("a,b\n1,x\n"))
    script = f"""
import sys
from corrsql.engine.opening import open_engine
from corrsql.sources import open_baskets
with open_engine(":memory:").run() as run:
    open_baskets(run, {path!r}, basket="a", item="b", where="a > 0").lines(run)
print(*{{"pandas", "numpy", "scipy", "sqlglot"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
