from collections import defaultdict
from functools import partial

import pytest

from benchmarks.postgres import INITDB, execute, server
from corrsql.columns.uses import Use, column_uses
from corrsql.engine.opening import open_engine
from corrsql.sources import open_baskets, open_source, syntax

PASSWORD = "s3cr@t/%:"


class Server:
    def __init__(self, owners_url):
        self.execute = partial(execute, owners_url)
        self.shown = owners_url.replace("owner@", "shop@")
        self.url = self.shown.replace("shop@", f"shop:{PASSWORD}@")


@pytest.fixture(scope="module")
def postgres():
    """An empty server, whose tables the user `shop` may read."""
    if not INITDB:
        pytest.skip("needs PostgreSQL's programs")
    with server() as url:
        execute(
            url,
            f"CREATE USER shop PASSWORD '{PASSWORD}'",
            "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO shop",
        )
        yield Server(url)


@pytest.fixture
def engine(connection):
    opened = open_engine(connection)
    yield opened
    opened.close()


@pytest.fixture
def opened(engine):
    """Open baskets in a run of their own, as `Database.baskets` does."""

    def open_(source, **arguments):
        with engine.run() as run:
            return open_baskets(run, source, **arguments)

    return open_


@pytest.fixture
def lines(engine):
    """An opened source's lines, as dictionaries."""

    def fetch(source, **arguments):
        with engine.run() as run:
            table = source.lines(run, **arguments).table
            return [row._asdict() for row in run.rows("engine/rows", table=table)]

    return fetch


@pytest.fixture
def read(opened, lines):
    """A source's baskets as sets, in the order in which they first appear."""

    def read_(source, **arguments):
        baskets = defaultdict(set)
        for line in lines(opened(source, **arguments)):
            key = tuple(value for name, value in line.items() if name.startswith("basket_"))
            if None not in key:
                baskets[key] |= {line["item"]} - {None}
        return list(baskets.values())

    return read_


@pytest.fixture
def typed(engine):
    """A source's columns, as `bias` sees them."""

    def columns(source, computed=(), labels=(), where=None, **options):
        with engine.run() as run:
            uses = dict.fromkeys(labels, Use.LABEL) | dict.fromkeys(computed, Use.COMPUTED)
            uses |= column_uses(syntax.condition(run, where)) if where else {}
            source = open_source(run, source, uses, options)
            rows = run.rows("engine/rows", table=source.table)
        return dict(zip(source.columns, map(list, zip(*rows, strict=True)), strict=True))

    return columns


@pytest.fixture
def save(tmp_path):
    def save_(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save_
