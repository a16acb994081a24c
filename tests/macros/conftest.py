import warnings

import duckdb
import pytest

import corrsql
from tests.macros.calls import READING, assert_same, call
from tests.shops import random_shop


@pytest.fixture(scope="session")
def installed():
    """A connection with the macros, and a table `shop`."""
    with duckdb.connect() as connection:
        corrsql.connect(connection).install()
        connection.from_df(random_shop(seed=5, baskets=300)).create("shop")
        yield connection


@pytest.fixture
def sql(installed):
    """A connection of the test's own to that database, for temporary tables."""
    with installed.cursor() as cursor:
        yield cursor


@pytest.fixture
def compare(sql):
    """Holds a macro's rows equal to those of the Python verb. Returns how many there are."""

    def check(verb, source, **arguments):
        reading = {name: one for name, one in arguments.items() if name in READING}
        others = {name: one for name, one in arguments.items() if name not in READING}
        with corrsql.connect(sql) as db, warnings.catch_warnings():
            warnings.simplefilter("ignore", corrsql.DataWarning)
            expected = getattr(db.baskets(source, **reading), verb)(**others)
            return assert_same(sql.sql(call(verb, source, **arguments)), expected.relation)

    return check
