import re
from html.parser import HTMLParser

import pytest
from rich.cells import cell_len

from corrsql.engine import Record
from corrsql.notes import Note
from corrsql.report.blocks import cell
from tests.made import checked_rules, hostile_baskets, made

BASKETS = [["bread", "milk"]] * 5 + [["tea", "jam"]] * 4 + [["soap"]]


@pytest.fixture(autouse=True)
def wide(monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")


def test_the_summary_gives_baskets_items_thresholds_and_notes(db):
    record = Record(
        "sales", 1200, 35, 4, {"min_support": 0.02, "top": None}, [Note("undated", baskets=7)]
    )
    text = str(made(db, "SELECT ['a'] AS itemset, 3 AS count", "itemsets", record=record))
    for part in ("1 itemset from sales", "1,200 baskets", "35 items", "4 rows left out"):
        assert part in text
    assert "min_support=0.02\n7 of the baskets" in text


def test_mirror_images_are_folded_and_counted(db):
    rules = db.baskets(BASKETS).rules()
    text = str(rules)
    assert len(rules) == 4
    assert text.count("{bread}") == text.count("{tea}") == 1
    assert "Showing 2 of 4 rules; 2 with the same items" in text


def test_confounded_rules_are_counted_and_shown_wherever_they_rank(db):
    text = str(checked_rules(db))
    assert "Confounded: 3 of 60 rules (reverses 1, vanishes 2, holds 57)" in text
    flagged = [line.split("{")[1] for line in text.splitlines() if line.startswith("!")]
    assert [name.split("}")[0] for name in flagged] == ["left 40", "left 25", "left 50"]


def test_a_users_column_called_verdict_is_only_a_column(db):
    text = str(made(db, "SELECT 1 AS verdict"))
    assert "verdict" in text
    assert "Confounded" not in text


def test_each_of_the_first_groups_gets_rows(db):
    select = "SELECT 2020 + i // 500 AS year, [i] AS itemset, 1 AS count FROM range(1500) AS t(i)"
    text = str(made(db, select, "itemsets", by=("year",)))
    assert re.findall(r"^(20\d\d) +\{(0|500|1000)\}", text, re.M) == [
        ("2020", "0"),
        ("2021", "500"),
        ("2022", "1000"),
    ]


@pytest.mark.parametrize("width", [80, 100, 120])
def test_the_table_fits_and_names_the_columns_left_out(db, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    names = [["WOODEN STAR CHRISTMAS SCANDINAVIAN " * 2, "全脂牛奶" * 9]] * 3 + [["x"]]
    text = str(db.baskets(names).rules())
    table = text.split("\n\n")[1]
    assert max(map(cell_len, table.splitlines())) <= width
    assert "…" not in table
    for name in ("lift", "leverage", "support", "confidence"):
        assert name in table


def test_stratified_rules_fit_the_narrowest_usual_terminal(db, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    select = """SELECT * FROM (VALUES ('a', [repeat('long name ', 4), repeat('other name ', 4)]))
        AS t(store, products), range(3)"""
    table = str(db.baskets(select, item="products").rules(stratify="store")).split("\n\n")[1]
    assert max(map(len, table.splitlines())) <= 80
    assert "verdict" in table


def test_names_cannot_command_a_terminal(db):
    text = str(hostile_baskets(db).itemsets(max_len=1))
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", text)
    assert r"\x1b[2J" in text
    assert r"line\nbreak" in text
    assert "[bold]{{ 7 * 7 }}[/bold]" in text


def test_names_stay_text_in_a_notebook(db):
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(hostile_baskets(db).itemsets(max_len=1)._repr_html_())
    assert tags == {"div", "style", "p", "strong", "table", "thead", "tbody", "tr", "th", "td"}
    assert "{<r><t>markup</t></r>}" in texts


def test_show_takes_a_number_of_rows_and_adds_the_levels(db, capsys):
    db.baskets(BASKETS).itemsets().show(2, levels=True)
    text = capsys.readouterr().out
    assert "Showing 2 of 6 itemsets." in text
    assert re.search("length +method +candidates +survivors +seconds", text)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.5, "0.500"),
        (99.96, "100"),
        (12345.6, "12,346"),
        (1e-9, "1.00e-09"),
        (float("inf"), "inf"),
    ],
)
def test_figures_have_three_digits(value, shown):
    assert cell(value) == shown
