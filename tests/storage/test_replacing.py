"""An export replaces only an empty file or an earlier export, unless it is told to."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pandas
import pandas as pd
import pytest

import corrsql

LONG = {"basket": "invoice", "item": "product"}
ENDINGS = [".csv", ".parquet", ".json", ".jsonl", ".xlsx", ".html"]
SALES = pd.DataFrame(
    {"invoice": invoice, "product": product, "store": "NS"[invoice % 2], "price": invoice % 5}
    | {"day": pd.Timestamp(2024, 1 + invoice % 4, 1)}
    for invoice in range(60)
    for product in (["tea", "jam"] if invoice % 3 else ["soap", "tea"][: 1 + invoice % 2])
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SALES.to_csv("sales.csv", index=False)


@pytest.fixture
def baskets(db):
    return db.baskets(SALES, time="day", **LONG)


def assert_refused(result, name, **options):
    before = Path(name).read_bytes()
    with pytest.raises(corrsql.InputError) as refusal:
        result.export(name, **options)
    assert not isinstance(refusal.value, TypeError)
    assert Path(name).read_bytes() == before


def assert_replaced(result, name, **options):
    before = Path(name).read_bytes()
    result.export(name, **options)
    assert Path(name).read_bytes() != before


@pytest.mark.parametrize(
    "source",
    [
        "FROM sold()",
        "FROM read_csv(getvariable('file'))",
        "FROM read_csv('sal' || 'es.csv')",
        "copied",
        "pandas",
    ],
)
def test_a_source_is_spared_however_it_was_read(db, connection, source):
    connection.execute("""
        CREATE MACRO sold() AS TABLE FROM 'sales.csv';
        SET VARIABLE file = 'sales.csv';
        CREATE TABLE copied AS FROM 'sales.csv';
    """)
    source = pd.read_csv("sales.csv") if source == "pandas" else source
    assert_refused(db.baskets(source, **LONG).rules(), "sales.csv")


@pytest.mark.parametrize("ending", ENDINGS)
def test_other_data_is_replaced_only_when_told(baskets, ending):
    name = f"other{ending}"
    {
        ".csv": lambda: SALES.to_csv(name, index=False),
        ".parquet": lambda: SALES.to_parquet(name),
        ".json": lambda: SALES.to_json(name, orient="records", date_format="iso"),
        ".jsonl": lambda: SALES.to_json(name, orient="records", date_format="iso", lines=True),
        ".xlsx": lambda: SALES.to_excel(name, index=False),
        ".html": lambda: SALES.assign(note="corrsql").to_html(name),
    }[ending]()
    assert_refused(rules := baskets.rules(), name)
    assert_replaced(rules, name, replace=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("stock.csv", b"item,count\ntea,3\n"),
        ("sides.csv", b"lhs,rhs\ntea,jam\n"),
        ("notes.csv", b"\nRemember the milk\n"),
        ("bytes.csv", bytes(range(256))),
        ("broken.parquet", b"PAR1 and no more"),
        ("broken.xlsx", b"PK and no more"),
        ("settings.json", b'{"count": 1}'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_plainly_an_export_is_spared(baskets, name, content):
    Path(name).write_bytes(content)
    assert_refused(baskets.rules(), name)


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_empty_file_and_an_earlier_export_are_replaced(baskets, ending):
    Path(name := f"found{ending}").touch()
    for result in (baskets.itemsets(), baskets.rules(min_count=999), baskets.rules(by="store")):
        assert_replaced(result, name)


@pytest.mark.parametrize(
    "header",
    [
        "itemset,length,count,support",
        "lhs,rhs,count,lhs_count,rhs_count,n,support,confidence,lift,leverage,likelihood_ratio,"
        "significant",
    ],
    ids=["itemsets", "rules"],
)
def test_an_export_of_an_earlier_version_is_replaced(baskets, header):
    Path("found.csv").write_text(f"{header}\n")
    assert_replaced(baskets.pairs(), "found.csv")


def test_every_kind_of_result_can_be_exported_twice(db, baskets):
    rules = baskets.rules(stratify="store")
    report = db.bias("SELECT store, avg(price) FROM 'sales.csv' GROUP BY 1", covariates=["product"])
    tables = ("balance", "covariate_balance", "averages", "effects", "responsibility")
    for result in (
        rules,
        baskets.findings(stratify=None),
        baskets.pairs(),
        baskets.correlated(),
        baskets.fully_correlated("lift", threshold=1),
        baskets.compare_measures(["lift", "phi"], max_len=2),
        rules.strata(),
        rules.recommend(baskets),
        rules.evaluate(baskets),
        rules.changes(rules.top(1), alpha=None),
        rules.trend(),
        *(getattr(report, name) for name in (*tables, "explanations")),
    ):
        result.export("found.csv")
        result.export("found.csv")
        Path("found.csv").unlink()


def test_the_rows_behind_a_rule_look_like_data(baskets):
    rules = baskets.rules()
    rules.supporting("tea", "jam").export("rows.csv")
    assert_refused(others := rules.supporting("tea", "soap"), "rows.csv")
    assert_replaced(others, "rows.csv", replace=True)


def test_an_export_that_is_the_results_own_source_is_spared(db, baskets):
    baskets.itemsets().export("sets.parquet")
    assert_refused(db.baskets("sets.parquet", item="itemset").itemsets(), "sets.parquet")


def test_a_link_to_data_is_spared(baskets):
    Path("rules.csv").symlink_to("sales.csv")
    assert_refused(baskets.rules(), "rules.csv")


@pytest.mark.parametrize("options", [{}, {"replace": True}])
@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect], ids=["sqlite", "duckdb"])
def test_a_database_is_never_replaced(baskets, connect, options):
    with closing(connect("shop.db")) as connection:
        connection.execute("CREATE TABLE rules (lhs TEXT, rhs TEXT)")
    assert_refused(baskets.rules(), Path("shop.db").rename("shop.csv"), **options)


def test_a_bias_report_follows_the_same_rule(db):
    report = db.bias("SELECT store, avg(price) FROM 'sales.csv' GROUP BY store", covariates=[])
    Path("index.html").write_text("<!doctype html><title>Our shop</title>")
    assert_refused(report, "index.html")
    assert_replaced(report, "index.html", replace=True)
    report.export("index.html")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["rules", "sales.csv", "--basket=invoice", "--item=product"], "ours.csv"),
        (["bias", "SELECT store, avg(price) FROM 'sales.csv' GROUP BY store"], "ours.html"),
    ],
    ids=["rules", "bias"],
)
def test_a_command_replaces_other_files_only_when_told(command, name):
    Path(name).write_text("our,own\n1,2\n")
    command = [sys.executable, "-m", "corrsql", *command, "-q", "-o", name]
    assert subprocess.run(command).returncode == 2
    assert Path(name).read_text() == "our,own\n1,2\n"
    subprocess.run([*command, "--replace"], check=True)
    assert "our,own" not in Path(name).read_text()


@pytest.mark.parametrize("place", [0, 2, None])
def test_an_export_with_a_column_of_the_users_own_is_spared(baskets, place):
    rules = baskets.rules()
    rules.export("rules.csv")
    table = pandas.read_csv("rules.csv")
    table.insert(table.shape[1] if place is None else place, "my_notes", "call the supplier")
    table.to_csv("rules.csv", index=False)
    assert_refused(rules, "rules.csv")


def test_an_export_that_a_query_reads_is_spared(db, baskets):
    baskets.itemsets().export("sets.parquet")
    assert_refused(db.baskets("FROM 'sets.parquet'", item="itemset").itemsets(), "sets.parquet")


@pytest.mark.parametrize("text", ['[{}, {"mine": 1}]', '["", "mine"]'])
def test_json_that_starts_with_nothing_is_the_users(baskets, text):
    Path("mine.json").write_text(text)
    assert_refused(baskets.rules(), "mine.json")


def test_a_long_query_with_text_that_looks_like_a_folder_can_be_exported_twice(db, baskets):
    absent = ", ".join(f"'item {number}'" for number in range(40))
    select = f"""SELECT invoice, replace(product, '.', '*') AS product FROM 'sales.csv'
        WHERE product NOT IN ({absent})"""
    found = db.baskets(select, basket="invoice", item="product").itemsets()
    found.export("found.csv")
    assert_replaced(found.top(1), "found.csv")
