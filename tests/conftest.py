import os
from pathlib import Path

import duckdb
import pytest

import corrsql

# `make slow` runs these, and `make test` the rest: simulations, long sweeps, and other programs.
SLOW = (
    *("engine/spark/", "clients/", "test_docs.py", "test_examples.py"),
    *("strata/test_verdicts.py", "plans/test_chance.py", "mining/test_shapes.py"),
    *("mining/test_known_answers.py", "bias/test_known_data.py", "mining/test_heavy_jobs.py"),
    *("strata/test_whole_shop.py", "plans/test_trips.py"),
    "mining/test_strategies.py::test_a_level_too_large_for_memory",
    *("report/test_exploring.py", "report/test_anywhere.py", "report/test_page.py"),
    *("report/test_explaining.py", "bias/test_conclusions.py", "strata/test_factors.py"),
    "bias/test_population.py",
    *("sources/test_databases.py", "sources/test_exact_values.py", "sources/test_locks.py"),
    *("sources/test_connections.py", "sources/test_fields.py::test_it_is_the_whole_baskets"),
    "sources/test_hints.py::test_a_hint_has_the_customer",
    *("storage/test_secrets.py", "storage/test_faults.py", "macros/test_equal_to_python.py"),
    "mining/test_cache.py::test_any_order_of_questions",
    "engine/test_lent_connection.py::test_settings_change_no_answer",
    "engine/test_isolation.py::test_a_lent_connections_settings",
)


def pytest_addoption(parser):
    parser.addoption(
        "--one-case",
        action="store_true",
        help="one case of each test, but all of the oracle's cases",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(SLOW):
            item.add_marker("slow")
    if config.getoption("--one-case"):
        last = {(item.path, item.originalname): item for item in items}
        items[:] = [
            item
            for item in items
            if item.path.name in ("test_oracle_cases.py", "test_item_types.py")
            or item is last[item.path, item.originalname]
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
