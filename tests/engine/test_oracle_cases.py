"""The oracle's cases in a run on DuckDB, and in the macros. spark/ runs them on Spark."""

import duckdb
import pytest

import corrsql
from tests.engine.cases import CASES, SHOP, through_python
from tests.macros.calls import call


@pytest.fixture(scope="module")
def shop():
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        connection.from_df(SHOP).create("sales")
        db.install()
        yield connection, db


@pytest.mark.parametrize("case", CASES)
def test_on_duckdb(shop, case):
    case(through_python(shop[1]))


@pytest.mark.parametrize("case", CASES)
def test_in_a_macro(shop, case):
    def through_macro(verb, **arguments):
        found = shop[0].sql(call(verb, "sales", basket="invoice", item="product", **arguments))
        rows = [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]
        assert rows
        return rows

    case(through_macro)
