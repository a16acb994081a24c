import csv
import json
import math
import subprocess
import sys

import openpyxl
import pyarrow.parquet
import pytest

import corrsql
from corrsql import InputError, LimitError
from corrsql.engine import literal
from tests.made import HOSTILE, hostile_baskets, made


def not_json(constant):
    raise AssertionError(f"{constant} is not JSON")


def read(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    if path.suffix == ".json":
        return json.loads(path.read_text("utf-8"), parse_constant=not_json)
    if path.suffix == ".jsonl":
        return [
            json.loads(line, parse_constant=not_json) for line in path.read_bytes().splitlines()
        ]
    if path.suffix == ".xlsx":
        names, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(names, row, strict=True)) for row in rows]
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(params=["csv", "parquet", "json", "jsonl", "xlsx"])
def path(request, tmp_path):
    return tmp_path / f"it's a [result]*.{request.param}"


def test_rows_and_lists_come_back_in_order(db, path):
    result = hostile_baskets(db).itemsets()
    result.export(path)
    rows = read(path)
    itemsets = [row["itemset"] for row in rows]
    if path.suffix in (".csv", ".xlsx"):
        itemsets = list(map(json.loads, itemsets))
    assert itemsets == result.df().itemset.tolist()
    assert [float(row["support"]) for row in rows] == result.df().support.tolist()
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_infinities_and_nulls_survive(db, path):
    made(db, "SELECT unnest([1 / 0, -1 / 0, NULL, 0.5e0]) AS odds, 1 AS one").export(path)
    odds = [float(row["odds"]) if row["odds"] else None for row in read(path)]
    assert odds == [math.inf, -math.inf, None, 0.5]


def test_long_codes_stay_exact(db, path):
    made(db, f"SELECT {10**20 + 1} AS item, {10**17 + 1} AS code").export(path)
    assert [int(value) for value in read(path)[0].values()] == [10**20 + 1, 10**17 + 1]


def test_an_empty_result_is_a_valid_file(db, path):
    made(db, "SELECT ['a'] AS itemset WHERE false").export(path)
    assert read(path) == []


def test_text_is_no_formula_in_csv(db, tmp_path):
    texts = ["=1+1", "+A1", "-A1", "@SUM(1)", "\t=1", " =1", "-5", "+1.5", "a=b", "C:"]
    made(db, f'SELECT unnest({literal(texts)}) AS "=name", -2 AS n').export(tmp_path / "a.csv")
    rows = read(tmp_path / "a.csv")
    assert [row["'=name"] for row in rows] == [f"'{text}" for text in texts[:6]] + texts[6:]
    assert rows[0]["n"] == "-2"


def test_text_is_only_text_in_a_workbook(db, tmp_path):
    texts = [text for text in HOSTILE if "\x1b" not in text]
    made(db, f'SELECT unnest({literal(texts)}) AS "=name"').export(tmp_path / "a.xlsx")
    (cells,) = openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns
    assert [each.value for each in cells] == ["=name", *texts]
    assert {(each.data_type, each.hyperlink) for each in cells} == {("s", None)}


@pytest.mark.parametrize("select", ["FROM range(1048576)", "SELECT repeat('x', 32768) AS long"])
def test_what_a_sheet_cannot_hold_is_refused(db, tmp_path, select):
    with pytest.raises(LimitError, match="CSV or Parquet"):
        made(db, select).export(tmp_path / "a.xlsx")
    assert [file.name for file in tmp_path.iterdir()] == []


@pytest.mark.parametrize("source", ["sales.csv", "sal*.csv", "SELECT * FROM 'sales.csv'", "seen"])
@pytest.mark.parametrize("name", ["sales.csv", "link.csv"])
def test_the_source_is_never_overwritten(db, connection, tmp_path, monkeypatch, source, name):
    monkeypatch.chdir(tmp_path)
    text = "basket,item\n1,a\n1,b\n"
    (tmp_path / "sales.csv").write_text(text)
    (tmp_path / "link.csv").symlink_to("sales.csv")
    if source == "seen":
        connection.execute("CREATE VIEW seen AS FROM read_csv('sales.csv')")
    result = db.baskets(source, basket="basket", item="item").itemsets(min_count=1)
    with pytest.raises(InputError, match="another file"):
        result.export(name)
    assert (tmp_path / "sales.csv").read_text() == text
    result.export("other.csv")
    result.export("other.csv")


def test_a_taxonomy_is_never_overwritten(db, tmp_path):
    aisles = tmp_path / "aisles.csv"
    aisles.write_text("item,aisle\ntea,drinks\njam,spreads\n")
    result = db.baskets([["tea", "jam"]] * 3).itemsets(taxonomy=aisles)
    with pytest.raises(InputError, match="another file"):
        result.export(aisles)


def test_the_database_is_never_overwritten(tmp_path):
    (tmp_path / "link.json").symlink_to("shop.duckdb")
    with corrsql.connect(tmp_path / "shop.duckdb") as db, pytest.raises(InputError, match="data"):
        made(db, "SELECT 1").export(tmp_path / "link.json")


def test_a_replaced_file_keeps_its_permissions(db, path):
    path.touch(mode=0o600)
    made(db, "SELECT 1 AS a").export(path)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.txt", ".csv, .parquet"), ("nowhere/a.csv", "no folder"), ("folder.csv", "ordinary file")],
)
def test_a_bad_path_is_explained(db, tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=message):
        made(db, "SELECT 1").export(tmp_path / name)


def mined(db, source):
    return db.baskets(source, basket="basket", item="item").rules(min_count=1)


def elsewhere(db, monkeypatch):
    rules = mined(db, "my  sales.csv")
    monkeypatch.chdir("..")
    return rules


def saved_earlier(db, connection, monkeypatch):
    elsewhere(db, monkeypatch).save("weekly")
    return corrsql.connect(connection).result("weekly")


@pytest.mark.parametrize(
    "make",
    [
        lambda db, connection, _: mined(db, connection.read_csv("my  sales.csv")),
        lambda db, *_: mined(db, "FROM read_csv('my  sales.csv')"),
        lambda db, *_: mined(db, "my  sales.csv").recommend([["a"]]),
        lambda db, *_: mined(db, "my  sales.csv").score([["a", "b"]]),
        lambda db, _, monkeypatch: elsewhere(db, monkeypatch),
        saved_earlier,
    ],
)
def test_no_file_that_was_read_is_overwritten(db, connection, tmp_path, monkeypatch, make):
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / "my  sales.csv").write_text(text := "basket,item\n1,a\n1,b\n")
    result = make(db, connection, monkeypatch)
    with pytest.raises(InputError, match="another file"):
        result.export(source)
    assert source.read_text() == text


def test_an_item_that_xml_forbids_still_gives_a_page(tmp_path):
    rules = r"corrsql.connect().baskets([['a\uffff', 'b\ufffe']] * 3).rules()"
    script = f"import corrsql; {rules}.export('a.html')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "window.vegaEmbed=" in (tmp_path / "a.html").read_text()
