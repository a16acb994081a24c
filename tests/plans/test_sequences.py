"""Sequences against brute force, which lists every occurrence in every customer's history."""

import random
import statistics
import subprocess
import sys
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import combinations

import pandas
import pytest

import corrsql

READING = {"basket": "basket", "item": "item", "customer": "who", "time": "day"}
START = datetime(2024, 1, 1)


def random_lines(seed):
    choose, rows = random.Random(seed), []
    items = "abcde"[: choose.randint(2, 5)]
    for basket in range(choose.randint(25, 40)):
        who, day = choose.choice([*range(8), None]), choose.choice([*range(12), None])
        store = choose.choice("NS")
        bought = choose.choices([*items, None], k=choose.randint(1, 3))
        rows += [(basket, who, day, store, item) for item in bought]
    frame = pandas.DataFrame(rows, columns=["basket", "who", "day", "store", "item"])
    return frame.astype({"who": "Int64", "day": "Int64"})


def brute_force(frame, min_count, max_len, min_gap=0, max_gap=99):
    """Each frequent sequence, with its count, support and median time."""
    histories = defaultdict(lambda: defaultdict(set))
    for row in frame.dropna(subset="day").itertuples():
        who = f"alone {row.basket}" if pandas.isna(row.who) else row.who
        histories[who][row.day] |= set() if pandas.isna(row.item) else {row.item}
    times = defaultdict(dict)

    def grow(who, sequence, first, last, room):
        for day, items in histories[who].items():
            if sequence and not (day > last and min_gap <= day - last <= max_gap):
                continue
            start = first if sequence else day
            for size in range(1, room + 1):
                for step in combinations(sorted(items), size):
                    held = times[(*sequence, step)]
                    held[who] = min(held.get(who, 99), day - start)
                    grow(who, (*sequence, step), start, day, room - size)

    for who in histories:
        grow(who, (), None, None, max_len)
    return {
        sequence: (len(held), len(held) / len(histories), statistics.median(held.values()))
        for sequence, held in times.items()
        if len(held) >= min_count
    }


def as_dict(frame):
    def days(time):
        return time / timedelta(days=1) if isinstance(time, timedelta) else time

    found = {
        tuple(map(tuple, row.sequence)): (row.count, row.support, days(row.median_time))
        for row in frame.itertuples()
    }
    assert len(found) == len(frame)
    return found


def dated(frame):
    return frame.assign(day=START + pandas.to_timedelta(frame["day"].astype(float), "D"))


@pytest.mark.parametrize("seed", range(30))
def test_against_brute_force(db, seed):
    choose, frame = random.Random(-seed), random_lines(seed)
    frame = frame if seed % 3 else frame.dropna(subset=["who", "day"])
    gaps = {"min_gap": choose.randint(0, 3), "max_gap": choose.randint(2, 5)}
    gaps = {name: gap for name, gap in gaps.items() if choose.random() < 0.6}
    limits = {"min_count": choose.randint(1, 3), "max_len": choose.randint(3, 5)}
    expected = brute_force(frame, **limits, **gaps)
    if seed % 2:
        frame, gaps = dated(frame), {name: f"{gap} days" for name, gap in gaps.items()}
    found = db.baskets(frame, **READING).sequences(**limits, **gaps).df()
    assert as_dict(found) == expected
    assert list(found["count"]) == sorted(found["count"], reverse=True)


def test_with_a_greatest_gap_the_earliest_occurrence_is_not_enough(db):
    rows = [
        (n, 1, day, item)
        for n, (day, item) in enumerate([(1, "a"), (2, "b"), (8, "a"), (9, "b"), (10, "c")])
    ]
    baskets = db.baskets(
        pandas.DataFrame(rows, columns=["basket", "who", "day", "item"]), **READING
    )
    found = as_dict(baskets.sequences(min_count=1, min_len=3, max_gap=1).df())
    assert found == {(("a",), ("b",), ("c",)): (1, 1.0, 2)}


def test_a_month_from_an_earlier_time_can_end_later(db):
    days = pandas.to_datetime(["2024-01-30 23:00", "2024-01-31 01:00", "2024-02-29 12:00"])
    lines = pandas.DataFrame({"basket": [1, 2, 3], "who": 1, "day": days, "item": [*"aab"]})
    found = db.baskets(lines, **READING).sequences(min_count=1, max_gap="1 month")
    assert (("a",), ("b",)) in as_dict(found.df())


@pytest.mark.parametrize("seed", range(6))
def test_the_top_is_that_of_the_whole_answer(db, seed):
    baskets = db.baskets(random_lines(seed), **READING)
    asked = {"min_count": 1, "max_len": 4, "min_steps": 1 + seed % 3, "by": ["store"] * (seed % 2)}
    whole = baskets.sequences(**asked)
    assert min(map(len, whole.df()["sequence"])) == asked["min_steps"]
    pandas.testing.assert_frame_equal(baskets.sequences(top=9, **asked).df(), whole.top(9).df())


@pytest.mark.parametrize("seed", range(3))
def test_each_group_is_mined_alone(db, seed):
    frame = random_lines(seed)
    baskets = db.baskets(frame, **READING)
    found = baskets.sequences(0.2, max_len=3, by="store").df()
    for store, rows in frame.groupby("store"):
        expected = {k: v for k, v in brute_force(rows, 1, 3).items() if v[1] >= 0.2}
        assert as_dict(found[found["store"] == store]) == expected
    best = baskets.sequences(0.2, max_len=3, by="store", top=2).df()
    pandas.testing.assert_frame_equal(best, found.groupby("store").head(2).reset_index(drop=True))


@pytest.mark.parametrize(
    "content",
    [
        "1 2 -1 3 -1 -2\n1 -1 3 -1 1 2 -1 -2\n-2\n",
        "<0> 1 2 -1 <1> 3 -1 -2\n<4> 1 -1 <5> 3 -1 <6> 1 2 -1 -2\n<0> 7 -1 -2\n",
        "1 10 2 1 2\n1 11 1 3\n2 5 1 1\n2 7 2 1 2\n2 6 1 3\n3 1 1 7\n",
    ],
)
def test_files_of_sequences_are_read_with_their_order(db, tmp_path, content):
    (path := tmp_path / "data.txt").write_text(content)
    found = as_dict(db.baskets(path).cache().sequences(min_count=2, min_len=2).df())
    assert found == {(("1", "2"),): (2, 2 / 3, 0), (("1",), ("3",)): (2, 2 / 3, 1)}


def test_only_lines_with_the_shape_of_events_are_read_as_events(db, tmp_path):
    (path := tmp_path / "data.txt").write_text("1 2 3 4 5 6\n1 2 3 5 7 9\n1 2 3 4 8 9\n")
    assert len(db.baskets(path).itemsets(min_count=3)) == 7
    path.write_text("1 1 1 a\n1 2 2 a b\n2 1 1 a\n2 2 1 b\n3 1 2 a\n")
    with pytest.raises(corrsql.InputError, match="3 1 2 a"):
        db.baskets(path)


def test_it_is_refined_saved_exported_and_shown_by_its_labels(db, tmp_path):
    frame = dated(random_lines(4)).assign(name=lambda rows: "The " + rows["item"])
    found = db.baskets(frame, **READING, label="name").sequences(min_count=2, max_gap="1 month")
    longer = found.filter("len(sequence) > 1").sort("median_time").top(5)
    assert len(longer) == 5
    for row in longer.df().itertuples():
        assert row.label == [[f"The {item}" for item in step] for step in row.sequence]
    assert "} → {The " in str(longer)
    longer.save("paths")
    pandas.testing.assert_frame_equal(db.result("paths").df(), longer.df())
    for ending in ("csv", "parquet", "json", "xlsx", "html") * 2:
        longer.export(tmp_path / f"paths.{ending}")
    days = longer.df()["median_time"] / timedelta(days=1)
    assert list(pandas.read_parquet(tmp_path / "paths.parquet")["median_time"]) == list(days)
    assert len(pandas.read_csv(tmp_path / "paths.csv")) == 5
    assert "} → {The " in (tmp_path / "paths.html").read_text()
    assert len(longer.plot().to_dict()) > 0


def test_the_command(tmp_path):
    (frame := random_lines(2)).to_csv(tmp_path / "lines.csv", index=False)
    options = [f"--{name}={value}" for name, value in READING.items()]
    command = ["sequences", "lines.csv", *options, "--max-gap=3", "--min-count=2", "--max-len=4"]
    printed = subprocess.check_output([sys.executable, "-m", "corrsql", *command], cwd=tmp_path)
    assert len(printed.splitlines()) - 1 == len(brute_force(frame, 2, 4, max_gap=3))


def test_a_search_that_would_explode_is_refused(db):
    rows = [(who * 99 + day, who, day, day) for who in range(3) for day in range(60)]
    baskets = db.baskets(
        pandas.DataFrame(rows, columns=["basket", "who", "day", "item"]), **READING
    )
    with pytest.raises(corrsql.LimitError, match="max_len or max_gap"):
        baskets.sequences(max_itemsets=20_000)
    assert len(baskets.sequences(top=5, min_steps=2, max_itemsets=20_000)) == 5
    assert len(baskets.sequences(max_gap=1, max_len=6)) == sum(range(55, 61))


@pytest.mark.parametrize(
    ("reading", "mining", "message"),
    [
        ({"customer": None}, {}, "Name the customer"),
        ({}, {"max_gap": "3 days"}, "whole number"),
        ({}, {"min_gap": -1}, "whole number"),
        ({"time": "DATE '2024-01-01' + day::INT"}, {"max_gap": 3}, "30 days"),
        ({"time": "20240101 + day"}, {"max_gap": 3}, "look like dates"),
        ({}, {"max_gap": 10**19}, "at most"),
        ({}, {"by": "Count"}, "of its own"),
        ({"weight": "basket"}, {}, "weight does not apply"),
    ],
)
def test_bad_arguments(db, reading, mining, message):
    with pytest.raises(corrsql.InputError, match=message):
        db.baskets(random_lines(0).assign(count=1), **READING | reading).sequences(**mining)


def test_whole_numbers_order_the_baskets_for_the_other_verbs_too(db):
    frame = random_lines(3)
    numbered, by_date = (db.baskets(each, **READING) for each in (frame, dated(frame)))
    for one, other in (("next", "next"), (3, "3 days")):
        found, expected = numbered.pairs(then=one), by_date.pairs(then=other)
        assert len(found) > 0
        pandas.testing.assert_frame_equal(found.df(), expected.df())
    sale = "SELECT range // 2 AS basket, range // 200 AS day, range // 200 * 2 + range % 2 AS item"
    pairs = db.baskets(f"{sale} FROM range(1000)", basket="basket", item="item", time="day").pairs(
        stratify="auto"
    )
    assert "day" in set(pairs.breakdown().df()["cause"])
    with pytest.raises(corrsql.InputError, match="dates"):
        numbered.rules(min_count=2, stratify="auto").trend()
