"""Files as other programs export them are read rightly, or refused with the way to read them."""

import re
from pathlib import Path

import pandas
import pytest

from corrsql.errors import DataWarning, InputError
from tests.notes import noted

LONG = {"basket": "report", "item": "reaction"}
REPORTS = [{"Off label use", "Nausea, mild"}, {"Off label use", "Chest pain"}]


@pytest.mark.parametrize("mark", "$^~:\x01")
@pytest.mark.parametrize("ending", [False, True])
def test_an_unusual_separator_that_parts_every_line_alike(opened, read, save, mark, ending):
    lines = [f"{n}{mark}{item}{mark * ending}" for n, items in enumerate(REPORTS) for item in items]
    path = save("\n".join([f"report{mark}reaction", *lines]), "reac.txt")
    assert read(path) == read(path, **LONG) == REPORTS
    assert noted(opened(path))["separator"]["separator"] == repr(mark)


def test_spaces_are_told_of_and_never_guessed_beside_another_mark(opened, read, save):
    assert "separator" in noted(opened(save("tea milk\nmilk tea jam\njam\n")))
    path = save("green tea$oat milk\noat milk$green tea$jam\njam$rye\n")
    with pytest.raises(InputError, match=r"separator='\$', or separator='space'"):
        read(path)
    assert read(path, separator="$")[0] == {"green tea", "oat milk"}
    assert read(path, separator="space", layout="lines")[0] == {"green", "tea$oat", "milk"}


@pytest.mark.parametrize("heading", ["itemList,,,\n", "Items\n", ""])
def test_a_heading_over_padded_lines_costs_no_basket(read, save, heading):
    path = save(f"{heading}tea,milk,jam,\nrye,milk,,\ntea,egg,jam,rice\nmilk,tea,,\n")
    assert read(path)[0] == {"tea", "milk", "jam"}
    assert len(read(path)) == 4


def test_lines_that_start_with_an_id(read, save):
    baskets = [{"tea", "jam"}, {"jam"}, {"rye", "tea", "jam"}] * 3
    path = save("".join(f"T{n * 7},{','.join(each)}\n" for n, each in enumerate(baskets)))
    with pytest.raises(InputError, match="basket='column1', layout='lines'"):
        read(path)
    assert read(path, basket="column1", layout="lines") == baskets


@pytest.mark.parametrize(
    "content",
    [
        "4 -1 7\n7\n",
        "4 -1 7 -1\n7 -1\n",
        "<0> 4 -1 <3> 7 -1 -2\n<0> 7 -1 -2\n",
        "<0>4 -1 <1>7\n<0>7\n",
    ],
)
def test_spmfs_marks_are_no_items(read, save, content):
    assert read(save(content, "data.txt")) == [{"4", "7"}, {"7"}]


def test_a_statistics_packages_file_is_named_with_its_reader(read, save, tmp_path):
    for version in (114, 118):
        frame = pandas.DataFrame({"report": [1], "reaction": ["rash"]})
        frame.to_stata(tmp_path / "a.dta", version=version)
        with pytest.raises(InputError, match=r"Stata.*pandas.read_stata"):
            read(tmp_path / "a.dta")
    for name, start, reader in [
        ("a.sav", b"$FL2@(#)", "read_spss"),
        ("a.RData", b"BZh9", "read_r"),
    ]:
        with pytest.raises(InputError, match=reader):
            read(save(start + bytes(50), name))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", ["①番のおにぎり", "㈱青木の食パン", "緑茶", "みかん"]),
        ("gbk", ["矿泉水", "方便面", "火腿肠", "洗衣粉"]),
        ("cp1252", ["Baker’s yeast", "£20 gift card", "iced tea – lemon", "oat milk"]),
        ("cp1250", ["paradicsom", "főtt sonka", "sütőpor", "gyűszűvirág"]),
        ("iso2022_jp", ["おにぎり", "食パン", "緑茶", "みかん"]),
        ("utf-16", ["矿泉水", "方便面"]),
    ],
)
@pytest.mark.parametrize("rows", [8, 4_000])
def test_legacy_encodings(read, save, encoding, words, rows):
    lines = [f"{n},{words[n % len(words)]},{n % 97}.5\n" for n in range(rows)]
    path = save("".join(["report,reaction,price\n", *lines]).encode(encoding))
    assert set().union(*read(path, **LONG)) == set(words)


def test_files_read_together_share_one_guess(read, save):
    words = ["crème brûlée", "pâté de campagne", "gâteau à la fraise", "thé glacé"]
    for name, some in {"a.csv": words, "b.csv": words[:1], "c.csv": words[1:2]}.items():
        content = "".join(["report,reaction\n", *(f"{name},{word}\n" for word in some)])
        path = save(content.encode("utf-8" if name == "c.csv" else "cp1252"), name)
    assert read(path.parent, **LONG) == [set(words), set(words[:1]), set(words[1:2])]


def test_returns_and_placeholders_are_told_of_with_their_remedies(db, save):
    path = save("report,reaction,Unit qty\n1,tea,2\n1,NONE,1\n2,tea,-2\n3,jam,-1\n")
    notes = noted(db.baskets(path, **LONG).itemsets(min_count=1))
    assert (notes["negative_quantities"]["lines"], notes["placeholder"]["lines"]) == (2, 1)
    remedies = {"where": notes["negative_quantities"]["condition"], "exclude": "NONE"}
    found = db.baskets(path, **LONG, **remedies).itemsets(min_count=1)
    assert found.relation.fetchall() == [(["tea"], 1, 1, 1.0)]
    assert not noted(found).keys() & {"negative_quantities", "placeholder"}


def test_an_open_document_sheet(read, data):
    assert len(read(data / "as-saved/exports/sheet.ods")) == 2


@pytest.mark.parametrize("units", ["-,", "(no.),[text]"])
def test_a_row_of_units_is_no_basket(read, save, units):
    assert read(save(f"report,reaction\n{units}\n1,rash\n2,cough\n"), **LONG) == [
        {"rash"},
        {"cough"},
    ]


@pytest.mark.parametrize("other", ["Oat milk", "oat milk.", "ｏａｔ　ｍｉｌｋ"])
def test_two_spellings_of_an_item_are_warned_of(db, other):
    with pytest.warns(DataWarning, match="counted apart"):
        assert len(db.baskets([["oat milk"], [other]]).itemsets(min_count=1)) == 2


def test_the_manuals_call_for_faers(db, save, tmp_path, monkeypatch):
    drugs = ["primaryid$caseid$drug_seq$role_cod$drugname$dose_vbm", "91$9$1$PS$OLD NAME$"]
    reactions = ["primaryid$caseid$pt$drug_rec_act", "91$9$Rash$"]
    for case in range(9, 49):
        drug, event = [('TEALOL 5" PATCH', "Off label use"), ("JAMIDE, ORAL", "Chest pain")][
            case % 2
        ]
        drugs += [f"{case}2${case}$1$PS${drug}$5 mg, daily", f"{case}2${case}$2$C$WATER$"]
        reactions += [f"{case}2${case}${event}$", f"{case}2${case}$Nausea$"]
    save("\r\n".join(drugs), "DRUG24Q1.txt")
    save("\r\n".join(reactions), "REAC24Q1.txt")
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[2] / "docs/inputs.md").read_text()
    exec(re.search(r"(?s)```text\n(reports = .*?)```", manual)[1], names := {"db": db})
    assert (names["signals"].summary.baskets, names["signals"].summary.items) == (40, 5)
    assert {tuple(map(str, row[:2])) for row in names["signals"].top(2).relation.fetchall()} == {
        ('drugname=TEALOL 5" PATCH', "pt=Off label use"),
        ("drugname=JAMIDE, ORAL", "pt=Chest pain"),
    }


def test_a_stray_byte_in_utf_8_is_shown_and_garbles_nothing(read, save):
    with pytest.raises(InputError, match=r"near .*caf\\xe9"):
        read(save(b"report,reaction\n1,caf\xe9\n" + "2,café\n3,thé\n".encode()), **LONG)


def test_an_id_in_full_width_digits_is_the_same_id(read, save):
    assert read(save("report,reaction\n12,rash\n１２,cough\n"), **LONG) == [{"rash", "cough"}]
