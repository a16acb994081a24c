"""Each layout, named or recognised."""

import random

import pandas
import pytest

from corrsql.errors import InputError
from corrsql.notes import Note
from tests.notes import noted

BASKETS = [{"tea", "jam"}, {"jam"}, {"whole milk", "tea", "jam"}, {"tea", "whole milk"}]
ITEMS = ["tea", "jam", "whole milk"]


def one_hot(yes, no, ids=None, name="id"):
    rows = [ITEMS, *([yes if item in basket else no for item in ITEMS] for basket in BASKETS)]
    if ids:
        rows = [[label, *row] for label, row in zip([name, *ids], rows, strict=True)]
    return "".join(",".join(row) + "\n" for row in rows)


def test_several_basket_columns(read):
    frame = pandas.DataFrame({"till": [1, 2, 1], "n": [7, 7, 7], "item": ["a", "b", "c"]})
    assert read(frame, basket=["till", "n"], item="item") == [{"a", "c"}, {"b"}]


def test_several_item_columns_name_their_items(opened, read):
    frame = pandas.DataFrame({"a=1": ["Y", None], "coupon": ["Y", "N"], "tags": [[1, 2], []]})
    item = list(frame)
    assert read(frame, item=item) == [{"a=1=Y", "coupon=Y", "tags=1", "tags=2"}, {"coupon=N"}]
    assert opened(frame, item=item).prefixes["a=1"] == "a=1="
    with pytest.raises(InputError, match="told apart"):
        read(frame.assign(a=1), item=["a", "a=1"])


def test_a_list_column(read):
    frame = pandas.DataFrame({"id": [1, 2, 1, 3], "item": [{"a"}, [], ("b", None), None]})
    assert read(frame) == [{"a"}, set(), {"b"}, set()]
    assert read(frame, basket="id", item="item") == [{"a", "b"}, set(), set()]


def test_a_frame_with_one_basket_a_row(read):
    frame = pandas.DataFrame([[*basket, None, None][:3] for basket in BASKETS])
    assert read(frame, layout="lines") == BASKETS
    assert read(frame.add_prefix("item")) == BASKETS


def test_rows_and_lines_agree_on_keys_even_for_a_random_query(engine, opened):
    query = "SELECT range AS basket_1, [range] AS item FROM range(5000) ORDER BY random()"
    source = opened(query, where="basket_1 % 2 = 0")
    with engine.run() as run:
        rows = source.rows(run)
        assert list(run.columns(rows.table)) == ["basket_1", "item", *rows.keys]
        expected = {(key, own) for own, _, key in run.rows("engine/rows", table=rows.table)}
        for _ in range(2):
            assert set(run.rows("engine/rows", table=source.lines(run).table)) == expected
    assert len(expected) == 2500


def test_carried_codes_stay_apart_and_amounts_are_numbers(opened, lines, save):
    path = save("id;item;store;price;n\n1;a;007;1,5;2\n2;b;7;1.200,25;03\n")
    source = opened(path, basket="id", item="item", weight="N")
    carried = lines(source, carry={"grp": "STORE", "value": "price"}, numbers=["value"])
    assert [(line["grp"], line["value"], line["weight"]) for line in carried] == [
        ("007", 1.5, 2),
        ("7", 1200.25, 3),
    ]
    with pytest.raises(InputError, match="holds 'a'"):
        lines(source, carry={"value": "item"}, numbers=["value"])


@pytest.mark.parametrize("ticks", ["1/0", "TRUE/FALSE", "y/n", "t/?", "3/0", "x/", "1.0/0.0"])
@pytest.mark.parametrize(
    "ids",
    [
        {},
        {"ids": ["1", "2", "3", "4"], "name": "Order No"},
        {"ids": ["0", "1", "2", "3"], "name": ""},
        {"ids": ["Ann", "Bo", "Cy", "Di"], "name": "who"},
    ],
)
def test_one_hot_files(read, save, ticks, ids):
    path = save(one_hot(*ticks.split("/"), **ids))
    assert read(path, layout="onehot") == BASKETS
    assert read(path) == BASKETS


def test_one_hot_rows_without_a_header_are_all_baskets(read, save):
    assert read(save("1,0\n0,0\n1,1\n")) == [{"column1"}, set(), {"column1", "column2"}]


@pytest.mark.parametrize("repeats", [1, 9_000], ids=["small", "large"])
@pytest.mark.parametrize("layout", [None, "onehot"])
def test_where_absent_items_are_blank_an_empty_row_is_a_basket(opened, read, save, repeats, layout):
    path = save("tea,jam,rye\n" + "1,1,\n,,\n\n,,\n1,,1\n" * repeats + ",,\n,,\n,,\n")
    assert read(path, layout=layout) == [{"tea", "jam"}, set(), set(), {"tea", "rye"}] * repeats
    notes = noted(opened(path, layout=layout))
    assert notes.keys() == {"empty_last_rows", "blank_baskets"}
    assert notes["empty_last_rows"]["rows"] == 3
    assert notes["blank_baskets"]["baskets"] == 2 * repeats
    assert read(save("tea,jam\n1,0\n,\n1,1\n"), layout=layout) == [{"tea"}, {"tea", "jam"}]


def test_a_few_quantities_are_not_taken_for_an_id_or_a_total(read, save):
    assert read(save("a,b\n2,0\n3,1\n1,0\n"), layout="onehot") == [{"a"}, {*"ab"}, {"a"}]


def test_an_item_may_repeat_in_a_line(read, save):
    assert read(save("a,a,b\na,b,b,b\nb\n")) == [{*"ab"}, {*"ab"}, {"b"}]


def test_one_hot_frames_keep_their_names_and_empty_rows(read):
    frame = pandas.DataFrame({"Tea": [True, False], "tea": [True, False], 7: [False, False]})
    assert read(frame) == read(frame.astype(pandas.SparseDtype(bool))) == [{"Tea", "tea"}, set()]
    assert read(frame.astype(float).replace(0, float("nan"))) == [{"Tea", "tea"}, set()]


def test_descriptions_beside_one_hot_columns_are_not_items(opened, read, save):
    path = save("store,a,b,total,id\nN,1,0,2.5,T1\nSouth,1,1,4,T2\nSouth,0,1,4,T3\n")
    assert read(path, layout="onehot", where="total > 3") == [{"a", "b"}, {"b"}]
    assert opened(path, layout="onehot").layout.notes == (
        Note("not_items", columns=["store", "total"]),
    )
    assert read(path, layout="onehot", item=["a"]) == [{"a"}, {"a"}, set()]


def test_a_stray_value_or_a_repeated_id_in_a_one_hot_table(read, save):
    with pytest.raises(InputError, match="'b' holds 'l'"):
        read(save("a,b\n1,1\n0,l\n"), layout="onehot")
    repeated = save(one_hot("1", "0", ["5", "5", "6", "7"]))
    with pytest.raises(InputError, match="basket='id'"):
        read(repeated, layout="onehot")
    assert read(repeated, basket="id") == [BASKETS[0], *BASKETS[2:]]


@pytest.mark.parametrize(
    "text",
    [
        "tea,jam\njam\nwhole milk,tea,jam\ntea,whole milk\n",
        "tea; jam;\njam;;\n\n;;\nwhole milk ;tea;jam\ntea;whole milk;",
        "tea\tjam\r\njam\r\nwhole milk\ttea\tjam\r\ntea\twhole milk\r\n",
        'tea jam\njam\n"whole milk"  tea jam \ntea "whole milk"\n',
        '"tea,jam"\njam\n"whole milk, tea, jam"\n"tea,whole milk"\n',
        'Products\n"tea;jam"\njam\n"whole milk;tea;jam"\n"tea;whole milk"\n',
        "['tea', 'jam']\n['jam']\n['whole milk', 'tea', 'jam']\n['tea', 'whole milk']\n",
        "{tea,jam}\n{jam}\n{whole milk,tea,jam}\n{tea,whole milk}\n",
        "Item 1,Item 2,Item 3\ntea,jam,\njam,,\nwhole milk,tea,jam\ntea,whole milk,\n",
        "TID,item1,item2\n1,tea,jam\n2,jam\n3,whole milk,tea,jam\n4,tea,whole milk\n",
        ",0,1,2\n0,tea,jam,\n1,jam,,\n2,whole milk,tea,jam\n3,tea,whole milk,\n",
        "sep=|\ntea|jam\njam\nwhole milk|tea|jam\ntea|whole milk\n",
    ],
)
def test_one_basket_a_line(read, save, text):
    assert read(save(text), layout="lines") == BASKETS
    assert read(save(text)) == BASKETS


@pytest.mark.parametrize("early", ["a,b", "a"])
@pytest.mark.parametrize("layout", [None, "lines"])
def test_the_longest_line_may_come_last(read, save, early, layout):
    baskets = read(save(f"{early}\n" * 70_000 + "a,b,c d,e\n"), layout=layout)
    assert (len(baskets), baskets[-1]) == (70_001, {"a", "b", "c d", "e"})


@pytest.mark.parametrize("seed", range(40))
def test_random_lines_come_back_whole(read, save, seed):
    choose = random.Random(seed)
    names = choose.choice(["{}", "item{}", "sku 0{}", "é {}x"])
    separator = choose.choice(",;\t|" + " " * (" " not in names))
    catalogue = [names.format(number) for number in range(choose.choice([6, 30, 5000]))]
    baskets = [choose.sample(catalogue, choose.randint(1, 6)) for _ in range(choose.randint(8, 60))]
    rows = [separator.join(basket) + "\n" * choose.choice([1] * 9 + [2]) for basket in baskets]
    assert read(save("".join(rows))) == list(map(set, baskets))


def test_a_title_above_baskets_is_left_out_and_named(opened, read, save):
    path = save("Till 4, March\n\n" + "a,b\nb\n" * 6)
    assert read(path) == [{"a", "b"}, {"b"}] * 6
    assert noted(opened(path))["skipped_rows"]["rows"] == ["Till 4 March"]


def test_lists_in_a_cell_beside_an_id(read, save):
    long = {"basket": "id", "item": "items"}
    assert read(save('id,items\n1,"a, b"\n2,a\n3,"b,c"\n'), **long) == [{*"ab"}, {"a"}, {*"bc"}]
    repeated = save('id,items\n1,"a, b"\n1,c\n2,"a, b"\n')
    assert read(repeated, **long) == [{"a, b", "c"}, {"a, b"}]
    assert read(repeated, **long, layout="lines") == [{*"abc"}, {*"ab"}]


def test_lines_that_start_with_an_id(read, save):
    path = save("T1,a\nT2,a,b,c\n")
    assert read(path, basket="column1", layout="lines") == [{"a"}, {*"abc"}]


@pytest.mark.parametrize(
    "text",
    [
        "sale,what\n1,tea\n1,jam\n2,tea\n",
        "1,tea\n1,jam\n2,tea\n",
        "1,2,3\n2,3,4\n1,3,4\n",
        "1 5\n1 2\n2 5\n",
        "visit,sku,qty\n1,5,1\n1,2,0\n2,5,3\n",
        "from,to\nOslo,Rome\nRome,Oslo\n",
        "Report\nwho,what,where\nAnn,tea,here\nBo,jam,there\nAnn,jam,here\n",
    ],
)
def test_a_layout_in_doubt_is_not_guessed(read, save, text):
    with pytest.raises(InputError, match="layout="):
        read(save(text))


def test_a_matrix_of_ticks_is_not_mined_as_the_items_true_and_false(read):
    matrix = pandas.DataFrame([[True, False, True], [False, False, True]])
    for rows in (matrix.to_numpy(), matrix.astype(int).to_numpy().tolist()):
        with pytest.raises(InputError, match="columns=names"):
            read(rows)
    assert read([[0, 1], [1, 0]]) == [{0, 1}, {0, 1}]


def test_an_index_or_a_total_is_no_item_however_few_the_rows(opened, read):
    frame = pandas.DataFrame({"tea": [1, 1, 0], "jam": [1, 0, 1], "Total": [2, 1, 1]})
    frame.index = pandas.Index([7, 5, 9], name="shopper")
    assert sorted(map(sorted, read(frame, layout="onehot"))) == [["jam"], ["jam", "tea"], ["tea"]]
    assert opened(frame, layout="onehot").layout.notes == (
        Note("not_items", columns=["shopper", "Total"]),
    )


def test_objects_in_a_json_list_are_not_mined_as_text(read, save):
    path = save('{"id": 1, "lines": [{"name": "tea", "n": 1}, {"name": "tea", "n": 2}]}', "a.jsonl")
    with pytest.raises(InputError, match="hold objects") as refusal:
        read(path)
    assert read(str(refusal.value).partition("such as: ")[2].rstrip(".")) == [{"tea"}]
