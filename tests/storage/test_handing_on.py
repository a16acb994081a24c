"""Pages and published copies hold no query, condition, path or skipped line."""

import subprocess
import sys

import duckdb
import pytest

import corrsql

pytestmark = pytest.mark.filterwarnings("ignore::corrsql.DataWarning")
ROWS = "".join(f"{n // 2},{['tea', 'jam', 'rye'][n % 3]},{n % 2},{n % 5}\n" for n in range(60))
SECRETS = ["pepper", "ann@example", "GB29", "private folder", "31337"]


@pytest.fixture
def till(tmp_path):
    (folder := tmp_path / "private folder").mkdir()
    (folder / "till.csv").write_text(f"Account 12/3 GB29\n\ninvoice,product,member,qty\n{ROWS}")
    (folder / "aisles.csv").write_text("item,aisle\ntea,drinks\njam,spreads\n")
    return folder / "till.csv"


@pytest.fixture
def results(db, connection, till):
    connection.execute("CREATE TABLE sales AS FROM read_csv(?, skip = 2)", [str(till)]).fetchall()
    columns = {"basket": "invoice", "item": "product"}
    queried = db.baskets("SELECT *, md5(product || 'pepper') AS code FROM sales", **columns)
    filtered = db.baskets("sales", where="product <> 'ann@example'", **columns)
    rules = queried.rules(measures={"mine": "count + 0.031337 - 0.031337"})
    return {
        "query": rules,
        "condition": filtered.pairs(),
        "file": db.baskets(till, **columns).itemsets(taxonomy=till.with_name("aisles.csv")),
        "glob": db.baskets(str(till.with_name("t*.csv")), **columns).itemsets(),
        "scored": rules.score(filtered),
    }


def leaked(text):
    return [secret for secret in SECRETS if secret in text]


def test_a_page_holds_them_only_when_asked(results, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)  # The charts draw only the rows.
    page = tmp_path / "page.html"
    for result in results.values():
        result.export(page)
        assert leaked(page.read_text()) == []
    results["condition"].export(page, include_sql=True)
    assert leaked(page.read_text()) == ["ann@example"]


def test_a_bias_page_shows_its_query_and_no_skipped_line(db, till, monkeypatch):
    monkeypatch.chdir(till.parent)
    query = "SELECT member, avg(qty) FROM 'till.csv' GROUP BY member"
    report = db.bias(query, covariates=["product"])
    assert leaked(repr(report)) == ["GB29"]
    report.export("page.html")
    page = till.with_name("page.html").read_text()
    assert "GROUP BY member" in page
    assert leaked(page) == []


def published(target):
    if target.is_dir():
        return str([duckdb.read_parquet(str(file)).fetchall() for file in target.glob("*.parquet")])
    with duckdb.connect(target, read_only=True) as copy:
        tables = ["corrsql_runs", "duckdb_tables()", "duckdb_columns()"]
        rows = [copy.sql(f"SELECT COLUMNS(*)::VARCHAR FROM {name}").fetchall() for name in tables]
    return str(rows) + target.read_bytes().decode("latin-1")


@pytest.mark.parametrize("name", ["copy.duckdb", "folder"])
def test_a_published_copy_holds_them_only_when_asked(db, results, tmp_path, name):
    for saved, result in results.items():
        result.save(saved)
    db.publish(tmp_path / name)
    assert leaked(published(tmp_path / name)) == []
    db.publish(tmp_path / name, include_sql=True)
    assert leaked(published(tmp_path / name)) == SECRETS


def test_a_published_result_is_whole_but_never_read_without_its_condition(db, results, tmp_path):
    results["condition"].save("pairs")
    db.publish(tmp_path / "copy.duckdb")
    with duckdb.connect(tmp_path / "copy.duckdb") as copy:
        copy.execute("CREATE TABLE sales AS SELECT 1 AS invoice, unnest(['jam', 'tea']) AS product")
        pairs = corrsql.connect(copy).result("pairs")
        assert pairs.df().equals(results["condition"].df())
        with pytest.raises(corrsql.InputError, match="source="):
            pairs.supporting("jam", "tea")


@pytest.mark.parametrize("asked", [[], ["--include-sql"]])
def test_the_command_line_asks_in_the_same_way(till, tmp_path, asked):
    with corrsql.connect(tmp_path / "shop.duckdb") as db:
        db.baskets(till, basket="invoice", item="product").itemsets().save("weekly")
    command = [sys.executable, "-m", "corrsql", "publish", "shop.duckdb", "folder", *asked]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert bool(leaked(published(tmp_path / "folder"))) == bool(asked)
