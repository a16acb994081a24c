"""corrsql leaves the source, the connection and other users of the database as they were."""

import shutil
import signal
import subprocess
import sys
import sysconfig
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

import corrsql
from tests import oracle

VERBS = ["itemsets", "rules", "pairs", "correlated", "fully_correlated"]
SALES = """CREATE TABLE sales AS
    SELECT range // 6 AS invoice,
        'p' || (hash(range) % 150 * (hash(range + 1) % 150) // 150) AS product
    FROM range(30000)"""


def state(connection):
    return [
        connection.sql(query).fetchall()
        for query in (
            "SELECT database_name, table_name FROM duckdb_tables() ORDER BY ALL",
            "SELECT view_name FROM duckdb_views() WHERE NOT internal",
            "SELECT name, value FROM duckdb_settings() ORDER BY name",
            "SELECT count(*), bit_xor(hash(invoice, product)) FROM sales",
        )
    ]


def test_a_lent_connection_is_left_as_it_was_found(connection):
    connection.execute(SALES + "; SET SESSION perfect_ht_threshold = 9")
    before = state(connection)
    with corrsql.connect(connection) as db:
        baskets = db.baskets("sales", basket="invoice", item="product")
        kept = [getattr(baskets, verb)(min_count=3) for verb in VERBS]
        with pytest.raises(corrsql.LimitError):
            baskets.itemsets(min_count=1, max_itemsets=10)
    assert state(connection) == before
    with pytest.raises(corrsql.InputError, match="closed"):
        kept[0].df()


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'desc'",
        "default_null_order = 'nulls_first'",
        "integer_division = true",
        "preserve_insertion_order = false",
        "threads = 1",
        "lock_configuration = true",
    ],
)
def test_a_lent_connections_settings_do_not_change_the_rows(db, connection, setting):
    connection.execute(SALES)
    baskets = db.baskets("sales", basket="invoice", item="product")
    expected = [getattr(baskets, verb)(min_count=5).relation.fetchall() for verb in VERBS]
    connection.execute(f"SET {setting}")
    assert [getattr(baskets, verb)(min_count=5).relation.fetchall() for verb in VERBS] == expected


def test_a_forgotten_result_frees_its_table_but_not_a_relation_in_use(db, connection):
    connection.execute(SALES)
    baskets = db.baskets("sales", basket="invoice", item="product")
    relation = baskets.itemsets().relation
    for _ in range(5):
        size = len(baskets.itemsets())
    assert len(relation.fetchall()) == size
    assert connection.sql("SELECT count(*) FROM duckdb_tables() WHERE temporary").fetchall() == [
        (2,)
    ]


@pytest.mark.parametrize("shared", [True, False])
def test_threads_do_not_disturb_each_other(tmp_path, shared):
    with corrsql.connect(tmp_path / "one.duckdb") as first:

        def job(seed):
            baskets, least = oracle.random_baskets(seed)
            with corrsql.connect(tmp_path / "one.duckdb") as own:
                found = (first if shared else own).baskets(baskets).itemsets(min_count=least)
                rows = found.df()
            counts = dict(zip(map(tuple, rows["itemset"]), rows["count"], strict=True))
            return counts == oracle.frequent(baskets, least)

        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(job, range(8)))


@pytest.mark.parametrize("verb", VERBS)
def test_awkward_names_are_only_names(db, connection, verb):
    items = ["'); DROP TABLE x; --", "{{ 7 * 7 }}", '"{% raw %}', "a\\b\n%s"]
    connection.execute(
        'CREATE TABLE "select ""{{ t }}" ("order id" INT, "{% if %}" TEXT, "group by" TEXT)'
    )
    rows = [(basket, item, "'") for basket in range(4) for item in items] + [(9, "z", "'")]
    connection.executemany('INSERT INTO "select ""{{ t }}" VALUES (?, ?, ?)', rows)
    baskets = db.baskets('select "{{ t }}', basket="order id", item="{% if %}")
    found = getattr(baskets, verb)(by="group by").df()
    named = found["itemset" if "itemset" in found else "lhs"].explode()
    assert set(named) <= set(items)
    assert len(set(named)) >= 3
    assert set(found["group by"]) == {"'"}


def test_a_database_file_is_not_changed_by_mining(tmp_path):
    path = tmp_path / "shop.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute(SALES)
    before = path.read_bytes()
    with corrsql.connect(path) as db:
        assert len(db.baskets("sales", basket="invoice", item="product").rules(min_count=5))
    assert path.read_bytes() == before


@pytest.mark.parametrize("call", [*(f"baskets.{verb}()" for verb in VERBS), "db.bias(query)"])
def test_ctrl_c_stops_a_verb_and_leaves_no_working_table(call):
    # The view would take hours to read, so a prompt end can only be the interrupt's doing.
    script = f"""
        import duckdb, corrsql
        connection = duckdb.connect()
        connection.execute('''CREATE VIEW endless AS SELECT range AS id, range % 2 AS thing
            FROM range(1000000000000) WHERE hash(range) = 1''')
        db = corrsql.connect(connection)
        baskets = db.baskets("endless", basket="id", item="thing")
        query = "SELECT thing, avg(id) FROM endless GROUP BY thing"
        try:
            print("started", flush=True)
            {call}
        except KeyboardInterrupt:
            print(connection.sql("SELECT count(*) FROM duckdb_tables()").fetchall())
    """
    with subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(script)],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == "started\n"
            time.sleep(0.4)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == "[(0,)]\n"
        finally:
            process.kill()


def test_a_clone_that_is_not_installed_finds_its_templates(tmp_path):
    # After `pip install .`, Python started in the clone imports the clone's own package.
    root = Path(corrsql.__file__).parents[1]
    shutil.copytree(root / "corrsql", tmp_path / "corrsql", ignore=shutil.ignore_patterns("sql"))
    shutil.copytree(root / "sql", tmp_path / "sql")
    script = f"""
        import sys; sys.path[:0] = [".", {sysconfig.get_path("purelib")!r}]
        import corrsql; print(len(corrsql.connect().baskets([["a", "b"]] * 3).rules()))
    """
    command = [sys.executable, "-S", "-E", "-c", textwrap.dedent(script)]
    assert subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE).stdout == b"2\n"
