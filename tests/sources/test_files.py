"""Files as people save them give the baskets of the clean file."""

import csv
import datetime
import gzip
import io
import json
import os
import threading
import unicodedata
from collections import Counter

import openpyxl
import pytest

from corrsql.errors import InputError
from tests.notes import noted

LONG = {"basket": "invoice", "item": "product"}
FILLER = "crêpes dorées à la crème fraîche et thé " * 4 + "glacé"
HEADER = ["invoice", "product", "price"]
ROWS = [
    ["007", "café crème", "2.5"],
    ["007", "salt, sea", "1"],
    ["7", "NA", "3"],
    ["7", '12" pizza', "9"],
    ["16120100160021008773", "250.10", "4"],
    ["16120100160021008774", "250.1", "4"],
]
BASKETS = [{"café crème", "salt, sea"}, {"NA", '12" pizza'}, {"250.10"}, {"250.1"}]


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def unquoted(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


SAVINGS = {
    "clean": written,
    "semicolons": lambda rows: written(rows, delimiter=";"),
    "tabs": lambda rows: unquoted(rows, "\t"),
    "pipes": lambda rows: unquoted(rows, " | "),
    "spaces": lambda rows: written(rows, delimiter=" "),
    "declared": lambda rows: "sep=:\n" + written(rows, delimiter=":"),
    "all quoted": lambda rows: "\ufeff" + written(rows, quoting=csv.QUOTE_ALL),
    "padded quotes": lambda rows: written(rows, quoting=csv.QUOTE_ALL).replace('","', '" ,  "'),
    "CRLF": lambda rows: written(rows, lineterminator="\r\n"),
    "CR": lambda rows: written(rows, lineterminator="\r"),
    "CRCRLF": lambda rows: written(rows, lineterminator="\r\r\n"),
    "late CRLF": lambda rows: written(rows[:-3]) + written(rows[-3:], lineterminator="\r\n"),
    "late LF": lambda rows: written(rows[:-3], lineterminator="\r\n") + written(rows[-3:]),
    "Windows-1252": lambda rows: written(rows).encode("cp1252"),
    "UTF-16": lambda rows: written(rows, delimiter="\t").encode("utf-16"),
    "decomposed": lambda rows: unicodedata.normalize("NFD", written(rows)),
    "gzip": lambda rows: gzip.compress(written(rows).encode()),
    "title": lambda rows: 'Sales; "March"\r\n\r\n' + written(rows, lineterminator="\r\n"),
    "padded title": lambda rows: written([["Sales", "", ""], ["By", "me", ""], [""] * 3, *rows]),
    "empty rows": lambda rows: written([*rows[:-2], [], ["  "], [""] * 3, *rows[-2:], [], []]),
    "padding": lambda rows: written([["", *(f" {cell}\t" for cell in row), ""] for row in rows]),
    "total": lambda rows: written([*rows, ["Total", "", "23.5"]]),
    "footer": lambda rows: written([*rows, [], ["(6 rows affected)"]]),
    "joined": lambda rows: written([*rows[:-2], HEADER, *rows[-2:]]),
    "short rows": lambda rows: written([*rows[:-1], rows[-1][:2]]),
    "capitals": lambda rows: written([[name.upper() for name in HEADER], *rows[1:]]),
}


# A large file is read by DuckDB alone where it can be, and its odd rows come late.
@pytest.mark.parametrize("filler", [1, 2_000], ids=["small", "large"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_however_it_was_saved(read, save, typed, saving, filler):
    early = [["0", FILLER, "1"]] * filler
    path = save(SAVINGS[saving]([HEADER, *early, *ROWS]))
    assert read(path, **LONG) == [{FILLER}, *BASKETS]
    unnamed = typed(path)
    assert [name.lower() for name in unnamed] == HEADER
    assert {len(column) for column in unnamed.values()} == {filler + len(ROWS)}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_large_plain_ascii_file_is_trimmed(read, save, line_end):
    rows = ["", "Title", "", "invoice,product", "1,first", *["1,tea"] * 30_000]
    rows += [" 2\t,\tjam ", "2 , tea\t", " ", ",", "3", "Total,"]
    assert read(save(line_end.join(rows)), **LONG) == [{"first", "tea"}, {"jam", "tea"}, set()]


def test_a_named_encoding_overrules_the_detected_one(opened, read, save):
    path = save("invoice,product\n1,全脂牛奶\n1,热带水果\n2,其他蔬菜\n".encode("gbk"))
    assert read(path, **LONG) == [{"全脂牛奶", "热带水果"}, {"其他蔬菜"}]
    assert noted(opened(path, **LONG))["encoding"]["encoding"] == "gb18030"
    assert read(save(b"invoice,product\n1,\xe9\n"), **LONG, encoding="cp1251") == [{"й"}]


@pytest.mark.parametrize("name", ["PÃO", "CAFÉ", "Müsli", "crème brûlée"])
def test_a_few_accents_late_in_a_windows_file(read, save, name):
    rows = [f"{sale};{item};1;LOJA;\n" for sale in range(900) for item in ("AGUA", "CHOPP")]
    text = f"Venda;Produto;Serviço;Operação;Série\n{''.join(rows)}900;{name};1;LOJA;\n"
    assert read(save(text.encode("cp1252")), basket="venda", item="produto")[-1] == {name}


def test_folders_above_the_pattern_are_no_partitions(connection, opened, lines, save, monkeypatch):
    root = save("", "store=all/empty").parent
    monkeypatch.chdir(root)
    for folder, store in [("year=2023/store=wrong", "North"), ("year=2024/till=007", "South")]:
        (root / folder).mkdir(parents=True)
        rows = connection.sql(f"SELECT 1 AS invoice, 'tea' AS product, '{store}' AS store")
        rows.write_parquet(str(root / folder / "part.parquet"))
    carry = {name: name for name in ("store", "year", "till")}
    for source in ("**/*.parquet", f"{root}/*/*/*.parquet", f"FROM '{root}/**/*.parquet'"):
        found = lines(opened(source, **LONG), carry=carry)
        assert {tuple(map(line.get, carry)) for line in found} == {
            ("North", 2023, None),
            ("South", 2024, "007"),
        }
    monkeypatch.chdir(root / "year=2024/till=007")
    assert list(opened("*.parquet", **LONG).source.columns) == ["invoice", "product", "store"]


def test_a_table_of_many_columns_is_tidied_like_any_other(read, save):
    names = [f"item {number}" for number in range(80)]
    held = [set(names[start::7]) for start in range(5)]
    rows = [[f" {int(name in basket)} " for name in names] for basket in held]
    path = save(written([names, *rows[:2], [""] * 80, names, *rows[2:]]))
    assert read(path, layout="onehot") == held


def test_a_value_may_start_with_a_quote_or_hold_a_line_break(read, save):
    path = save('invoice,product\n1,"Best" butter\n1,"two\nlines"\n')
    assert read(path, **LONG) == [{'"Best" butter', "two\nlines"}]


def test_a_product_called_total_and_an_empty_last_basket_are_data(read, save):
    assert read(save("product,invoice\ntea,1\nTotal,1\n"), **LONG) == [{"tea", "Total"}]
    assert read(save("invoice,product\nNo 1,tea\nNo 2\n"), **LONG) == [{"tea"}, set()]


def test_a_file_without_a_header(read, save):
    assert read(save("1,a\n1,b\n2,a\n"), basket="column1", item="column2") == [{*"ab"}, {"a"}]


@pytest.mark.parametrize("filler", ["", "0,x\n" * 40_000], ids=["small", "large"])
@pytest.mark.parametrize(
    ("tail", "message"),
    [('1,"tea\n2,jam\n', "quote that is not closed"), ("1,salt, sea\n", "has 3 fields")],
)
def test_a_broken_row_is_named(read, save, filler, tail, message):
    number = filler.count("\n") + 2
    with pytest.raises(InputError, match=f"{number} .*{message}"):
        read(save("invoice,product\n" + filler + tail), **LONG)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no rows"),
        ("invoice,product\n", {}, "no rows"),
        ('"invoice,product\n1,a\n', {}, "quote"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), {}, "not text"),
        (b"PK\x03\x04 cut short", {}, "workbook"),
        (b"PAR1 cut short", {}, "Cannot read"),
        (gzip.compress(b"invoice,product\n1,a\n", mtime=0)[:-9], {}, "Cannot read"),
        (b"invoice,product\n1,caf\xe9\n", {"encoding": "utf-8"}, "encoding="),
        ("invoice,product\n1,a\n", {"encoding": "klingon"}, "no encoding"),
        ("invoice,product\n1,a\n", {"separator": "::"}, "one character"),
        ('{"invoice": 1, "product": "a"}\n{"invoice"', {}, "Malformed JSON"),
    ],
)
def test_an_unreadable_file_gets_one_message(read, save, content, options, message):
    with pytest.raises(InputError, match=message):
        read(save(content), **LONG, **options)


@pytest.mark.parametrize("name", ["sales[1].csv", "it's {a}*?.CSV", "invoice=9/é", "a.gz"])
def test_a_file_of_that_very_name_is_no_glob(connection, read, save, name):
    save("invoice,product\n1,decoy\n", "sales1.csv")
    path = save("invoice,product\n" + "1,a\n2,b\n" * 20_000, name)
    assert read(str(path), **LONG) == [{"a"}, {"b"}]
    connection.sql("FROM (VALUES (1, 'a'), (2, 'b')) t (invoice, product)").write_parquet(
        str(path.with_name("plain"))
    )
    assert read(str(path.with_name("plain").replace(path)), **LONG) == [{"a"}, {"b"}]


def test_each_file_of_a_glob_is_read_in_its_own_way(read, save):
    folder = save(written([HEADER, *ROWS[:3]]), "1.csv").parent
    save(written([row[::-1] for row in [HEADER, *ROWS[3:]]], delimiter=";"), "2.csv")
    assert read(str(folder / "*.csv"), **LONG) == BASKETS
    save("invoice,article\n1,a\n", "3.csv")
    with pytest.raises(InputError, match=r"3\.csv does not have the same columns"):
        read(str(folder / "*.csv"), **LONG)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(read, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    content = written([HEADER, *ROWS]).encode()
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    assert read(pipe, **LONG) == BASKETS


def test_a_workbook_whose_table_is_not_at_a1(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("March")
    sheet["B2"] = "Sales"
    day = datetime.date(2024, 3, 1)
    for row in [[], ["invoice", "product", "day"], [1, "007", day], [None, 7, day], [2, 2.5, None]]:
        sheet.append([None, None, *row])
    sheet.merge_cells("C5:C6")
    book.save(path := tmp_path / "sales.xlsx")
    assert read(path, **LONG) == [{"007", "7"}, {"2.5"}]
    assert read(path, **LONG, where="month(day) = 3") == [{"007", "7"}]

    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(InputError, match="sheet='March'"):
        read(path, **LONG)
    assert read(path, **LONG, sheet="march copy") == [{"007", "7"}, {"2.5"}]


def test_json(read, save):
    records = [
        {"id": 16120100160021008773000, "a/b": ["2024-01-01", " tea", None], "total": 2.5},
        {"id": 16120100160021008773001, "a/b": [], "total": 11},
        {"id": "007", "a/b": "tea", "late": True},
    ]
    expected = [{"2024-01-01", "tea"}, set(), {"tea"}]
    path = save("\n\n".join(map(json.dumps, records)), "data.txt")
    assert read(path) == read(path, basket="id", item="a/b") == expected
    assert read(path, where="total > 3 OR late") == expected[1:]
    assert read(save(json.dumps(records, indent=2), "data.json")) == expected
    assert read(save('["a", 1]\n[]\n', "data.jsonl")) == [{"a", "1"}, set()]


@pytest.mark.parametrize(
    ("name", "columns", "figures"),
    [
        ("as-saved/ragged.csv", (), (7501, 119, "mineral water", 1788)),
        ("as-saved/semicolons.csv", (), (26, 11, "LegPress", 21)),
        ("as-saved/list_in_one_cell.csv", (), (50, 29, "BREAD", 22)),
        ("as-saved/onehot.csv", (), (999, 16, "Chocolate", 421)),
        ("as-saved/long_ids.csv", ("POS Txn", "Dept"), (2064, 160, "0982:SPIRITS", 314)),
        ("as-saved/gbk.csv", ("id", "Goods"), (9835, 169, "全脂牛奶", 2513)),
        ("baskets/bread_basket.csv", ("Transaction", "Item"), (9531, 95, "Coffee", 4528)),
        ("fimi/chess.dat", (), (3196, 75, "58", 3195)),
    ],
)
def test_public_files(read, data, name, columns, figures):
    baskets = read(data / name, **dict(zip(LONG, columns, strict=False)))
    counts = Counter(item for basket in baskets for item in basket)
    assert (len(baskets), len(counts), *counts.most_common(1)[0]) == figures
