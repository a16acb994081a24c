"""A large one-hot file gives its baskets whether it is held by its ticks or cell by cell."""

import csv
import random
from collections import Counter

import pytest

import corrsql
from tests import oracle

ITEMS = [f"item {letter}{number}" for letter in "abcd" for number in range(10)]
ROWS = 4000


@pytest.fixture(scope="module")
def baskets():
    draw = random.Random(5)
    return [set(draw.sample(ITEMS, draw.randint(1, 6))) for _ in range(ROWS)]


def saved(path, baskets, *, yes="1", no="0", lead=None, change=lambda rows: None, **dialect):
    lead = lead or {}
    rows = [[*lead, *ITEMS]]
    for number, basket in enumerate(baskets):
        cells = [yes if item in basket else no for item in ITEMS]
        rows.append([*(value(number) for value in lead.values()), *cells])
    change(rows)
    with path.open("w", newline="") as out:
        csv.writer(out, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize(
    ("how", "by_ticks"),
    [
        ({}, True),
        ({"yes": "True", "no": "False", "lead": {"": str}}, True),
        ({"yes": "2.0", "no": "0.0", "delimiter": ";", "lineterminator": "\n"}, True),
        ({"yes": "x", "no": "", "lead": {"Invoice ID": "A{}".format}}, True),
        ({"yes": " t", "no": " ?"}, True),
        ({"quoting": csv.QUOTE_ALL, "lead": {"id": str}}, True),
        ({"change": lambda rows: rows.insert(0, ["Sales of May"])}, True),
        ({"change": lambda rows: rows.append(["Total", *[9] * 39])}, True),
        ({"change": lambda rows: rows.insert(3000, [])}, True),
        ({"lead": {"remark": lambda number: "late, paid" if number == 3000 else "paid"}}, False),
        ({"change": lambda rows: rows.insert(3000, rows[0])}, False),
        ({"change": lambda rows: rows.append([""] * 40)}, False),
        ({"change": lambda rows: [row.append("") for row in rows]}, False),
        ({"change": lambda rows: rows[3000].append("")}, False),
    ],
)
def test_each_way_of_saving(db, tmp_path, baskets, how, by_ticks):
    opened = db.baskets(saved(tmp_path / "ticks.csv", baskets, **how))
    found = opened.itemsets(min_count=40)
    assert oracle.itemsets_of(found) == oracle.frequent(baskets, 40, 2)
    assert found.summary.baskets == ROWS
    assert bool(opened.source.source.sparse) == by_ticks


def test_every_column_can_still_be_read(db, tmp_path, baskets):
    lead = {"id": str, "shop": lambda number: "north" if number % 3 else "south"}
    path, (first, second) = saved(tmp_path / "ticks.csv", baskets, lead=lead), ITEMS[:2]
    opened = db.baskets(path, basket="id", where=f'"{first}" = 0')
    expected = Counter(
        (lead["shop"](number), str(int(second in basket)), item)
        for number, basket in enumerate(baskets)
        for item in basket
        if first not in basket
    )
    for _ in range(2):
        rows = opened.itemsets(min_count=1, max_len=1, by=["shop", second]).df()
        assert {(a, b, item): n for a, b, (item,), _, n, _ in rows.to_numpy()} == expected
        opened.cache()
    rules = db.baskets(path).rules(min_count=1, max_len=2, min_confidence=0)
    held = [str(number) for number, basket in enumerate(baskets) if {first, second} <= basket]
    rows = rules.supporting(first, second).df()
    assert rows["id"].tolist() == sorted(held)
    assert list(rows) == [*lead, *ITEMS]


def test_a_late_stray_word_is_named(db, tmp_path, baskets):
    path = saved(
        tmp_path / "ticks.csv", baskets, change=lambda rows: rows[3500].__setitem__(7, "k")
    )
    with pytest.raises(corrsql.InputError, match="'item a7' holds 'k'"):
        db.baskets(path)


def test_files_with_their_columns_in_two_orders(db, tmp_path, baskets):
    saved(tmp_path / "may.csv", baskets)
    saved(tmp_path / "june.csv", baskets, change=lambda rows: [row.reverse() for row in rows])
    found = db.baskets(tmp_path).itemsets(min_count=80)
    assert oracle.itemsets_of(found) == oracle.frequent(baskets * 2, 80, 2)
