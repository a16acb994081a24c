"""Real clients, each in a process of its own, on a file that corrsql made and that was renamed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import corrsql
from corrsql.measures import MEASURES
from tests.macros.calls import assert_same_rows, call

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CLIENTS = ROOT / ".venv-clients"

# Named like things of corrsql's own, or in need of quotes.
READING = {"basket": "order id", "item": "item"}
SEARCHES = [
    ("itemsets", {"kind": "closed", "by": "source", "measures": ["bond"]}),
    ("rules", {"min_confidence": 0.3, "stratify": "source", "alpha": 0.01}),
    ("pairs", {"direction": "negative", "top": 10}),
    ("correlated", {"top": 10}),
    ("fully_correlated", {"threshold": 20}),
]
OTHERS = [
    call("adjusted", "items", treatment="source", outcome="count", covariates=["item"]),
    "SELECT " + ", ".join(f"corrsql_{name}(5, 9, 16, 100)" for name in MEASURES),
    "SELECT lhs, rhs, count, lift FROM weekly ORDER BY ALL",
]
STATEMENTS = [call(verb, "items", **READING, **more) for verb, more in SEARCHES] + OTHERS


def client(name):
    if not (CLIENTS / name / ".ready").exists():
        pytest.skip(f"needs the client {name!r}: run tests/clients/setup.sh")
    return CLIENTS / name


def run(*command, given="", folder=None, **environment):
    done = subprocess.run(
        command,
        input=given,
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The demo shop's file, with the macros, a table `items` and a saved result."""
    folder = tmp_path_factory.mktemp("clients")
    for words in (["demo", "--write", "."], ["install", "shop.duckdb"]):
        run(sys.executable, "-m", "corrsql", *words, folder=folder)
    with duckdb.connect(folder / "shop.duckdb") as connection, corrsql.connect(connection) as db:
        connection.execute(
            """CREATE TABLE items AS
               SELECT invoice AS "order id", product AS item, store AS source, invoice % 7 AS count
               FROM sales"""
        )
        db.baskets("items", **READING).rules().save("weekly")
    return (folder / "shop.duckdb").rename(folder / "corrsql.duckdb")


@pytest.fixture(scope="module")
def expected(shop):
    with duckdb.connect(shop, read_only=True) as connection, corrsql.connect(connection) as db:
        baskets = db.baskets("items", **READING)
        found = [getattr(baskets, verb)(**more).relation.fetchall() for verb, more in SEARCHES]
        return found + [connection.sql(statement).fetchall() for statement in OTHERS]


def assert_all_same(results, expected):
    for found, wanted in zip(results, expected, strict=True):
        assert assert_same_rows(list(map(tuple, found)), wanted)


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("duckdb-1.4", "with_duckdb.py"),
        ("duckdb-1.5", "with_duckdb.py"),
        ("sqlalchemy", "with_sqlalchemy.py"),
    ],
)
def test_python_clients(shop, expected, name, script):
    python = client(name) / "bin" / "python"
    printed = run(python, "-I", HERE / script, shop, given=json.dumps(STATEMENTS))
    assert_all_same(json.loads(printed), expected)


def test_node(shop, expected):
    modules = str(client("node") / "node_modules")
    given = json.dumps(STATEMENTS)
    printed = run("node", HERE / "with_node.cjs", shop, given=given, NODE_PATH=modules)
    assert_all_same(json.loads(printed), expected)


def command_line(*words, given=""):
    return run(client("cli") / "bin" / "duckdb", "-bail", *words, given=given)


def rows_of(printed):
    return [tuple(row.values()) for row in json.loads(printed)]


def test_the_command_line_read_only(shop, expected):
    results = [rows_of(command_line("-readonly", "-json", shop, given=one)) for one in STATEMENTS]
    assert_all_same(results, expected)


def test_attached_under_another_name_beside_other_tables_and_macros(shop, expected):
    verb, more = SEARCHES[1]
    search = call(verb, "other.items", **READING, **more).replace("FROM ", "FROM other.", 1)
    script = f"""
        CREATE TABLE items AS SELECT 1 AS item;
        CREATE MACRO corrsql_lift(a, b, c, d) AS 0;
        ATTACH '{shop}' AS other (READ_ONLY);
        {search};"""
    assert_all_same([rows_of(command_line("-json", given=script))], [expected[1]])


def test_the_printed_script_can_be_pasted():
    script = run(sys.executable, "-m", "corrsql", "install", "--print")
    script += "FROM corrsql_itemsets('SELECT [7] AS items', item := 'items', min_count := 1);"
    assert rows_of(command_line("-json", given=script)) == [([7], 1, 1, 1.0)]


def test_the_sql_example(shop):
    script = (ROOT / "examples" / "sql" / "shop.sql").read_text()
    printed = command_line("-readonly", "-csv", shop, given=script)
    assert any("sorbet" in line and line.endswith("reverses") for line in printed.splitlines())
    assert "[gin, limes, tonic]" in printed


def test_dbt_build(shop, tmp_path):
    dbt = client("dbt") / "bin" / "dbt"
    project = shutil.copytree(ROOT / "examples" / "dbt", tmp_path / "dbt")
    shutil.copy(shop, project / "shop.duckdb")
    assert "PASS=7 WARN=0 ERROR=0" in run(dbt, "build", folder=project, DO_NOT_TRACK="1")
    with duckdb.connect(project / "shop.duckdb", read_only=True) as connection:
        assert connection.sql("SELECT count(*) FROM aisle_pairs").fetchall() == [(15,)]
