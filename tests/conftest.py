import os
from pathlib import Path

import duckdb
import pytest

import corrsql


def pytest_addoption(parser):
    parser.addoption(
        "--one-case", action="store_true", help="one case of each test, but all of tests/drivers"
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("--one-case"):
        last = {(item.path, item.originalname): item for item in items}
        items[:] = [
            item
            for item in items
            if item.path.parent.name == "drivers" or item is last[item.path, item.originalname]
        ]


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not os.environ.get("CORRSQL_DATA"):
        pytest.skip("needs the public data sets: set CORRSQL_DATA")
    return Path(os.environ["CORRSQL_DATA"])


@pytest.fixture
def connection():
    with duckdb.connect() as opened:
        yield opened


@pytest.fixture
def db(connection):
    """A Database on the `connection` fixture, which a test can fill with tables."""
    with corrsql.connect(connection) as opened:
        yield opened
