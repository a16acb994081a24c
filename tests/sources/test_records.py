"""A table of records, whose numbers are cut into ranges."""

import random
import subprocess
import sys
from collections import Counter

import numpy
import pandas
import pytest

from corrsql.errors import InputError
from tests import oracle
from tests.notes import noted

RECORDS = {"layout": "records"}


def people(seed, size=200):
    random = numpy.random.default_rng(seed)
    age = random.permutation(size) / 2 + seed
    return pandas.DataFrame(
        {
            "row": range(size),
            "name": [f"Person {number}" for number in range(size)],
            "age": age,
            "deck": random.choice([1, 2, 3, numpy.nan], size),
            "ward_id": random.integers(100, 120, size),
            "seen": pandas.date_range("2024-01-01", periods=size),
            "survived": numpy.where(
                random.random(size) < numpy.where(age < 18, 0.9, 0.2), "yes", "no"
            ),
        }
    )


def counts(baskets, column):
    return Counter(item for basket in baskets for item in basket if item.startswith(f"{column}="))


@pytest.mark.parametrize("as_file", [False, True])
def test_the_rules_are_those_of_pandas_own_cut(db, save, as_file):
    frame = people(1)
    names = ["(-inf, 18)", "[18, 65.5)", "[65.5, inf)"]
    ranges = pandas.cut(frame["age"], [-numpy.inf, 18, 65.5, numpy.inf], right=False, labels=names)
    lists = [
        {f"age={age}", f"survived={row.survived}", f"ward_id={row.ward_id}"}
        | ({f"deck={row.deck:.0f}"} if row.deck > 0 else set())
        for age, row in zip(ranges, frame.itertuples(), strict=True)
    ]
    source = save(frame.to_csv(index=False, na_rep="NA")) if as_file else frame
    baskets = db.baskets(source, **RECORDS, bins={"AGE": [65.5, 18]})
    expected = oracle.rules(oracle.frequent(lists, 4), 0)
    assert oracle.rules_of(found := baskets.rules(min_count=4)) == expected
    assert noted(found)["not_record_items"]["columns"] == ["row", "name", "seen"]
    subgroups = baskets.rules(min_count=4, rhs="survived=yes")
    assert oracle.rules_of(subgroups).keys() == {k for k in expected if k[1] == ("survived=yes",)}
    assert list(subgroups.df()["lhs"][0]) == ["age=(-inf, 18)"]
    by_column = oracle.rules_of(baskets.rules(min_count=4, lhs="age", rhs="survived"))
    assert len(by_column) >= 5
    assert all(lhs[0].startswith("age=") and rhs[0].startswith("surv") for lhs, rhs in by_column)


@pytest.mark.parametrize(("bins", "ranges"), [(None, 4), (5, 5), ({"age": 2}, 2)])
def test_ranges_are_of_equal_count_among_the_rows_that_are_mined(read, bins, ranges):
    found = counts(read(people(2), **RECORDS, bins=bins, where="row < 100"), "age")
    assert list(found.values()) == [100 // ranges] * ranges


def test_ties_weights_and_floats(read):
    frame = pandas.DataFrame({"x": [0] * 90 + list(range(5, 25)), "n": [1] * 90 + [45] * 20})
    assert counts(read(frame, **RECORDS, item="x"), "x") == {"x=(-inf, 5)": 90, "x=[5, inf)": 20}
    weighed = read(frame, **RECORDS, weight="n", bins=2)
    assert counts(weighed, "x") == {"x=(-inf, 14)": 99, "x=[14, inf)": 11}
    small = pandas.DataFrame({"x": numpy.array([0.7, 0.6, numpy.nan], "float32")})
    expected = [{"x=[0.7, inf)"}, {"x=(-inf, 0.7)"}, set()]
    assert read(small, **RECORDS, bins={"x": [0.7]}) == expected
    assert read(small, **RECORDS, bins={"x": []}) == [{"x=0.7"}, {"x=0.6"}, set()]


def test_saved_rules_cut_new_records_at_the_same_points(db, save):
    db.baskets(people(0), **RECORDS).rules(max_len=2, rhs="survived").save("rules")
    rules, new = db.result("rules"), people(30, 60)
    low, high = rules.summary.parameters["bins"]["age"][:2]
    for source in (new, save(new.to_csv(index=False))):
        scored = {
            lhs: counts[1] for (lhs, _), counts in oracle.rules_of(rules.score(source)).items()
        }
        assert scored[f"age=[{low}, {high})",] == new["age"].between(low, high, "left").sum()
    offered = rules.recommend(pandas.DataFrame({"age": [3, 90]}), top=1).df()
    assert list(offered["item"]) == ["survived=yes", "survived=no"]


def test_saved_rules_keep_their_cuts_when_the_table_changes(db, connection):
    connection.from_df(people(0)).create("people")
    db.baskets("people", **RECORDS).rules(max_len=2, rhs="survived").save("rules")
    connection.execute("DELETE FROM people WHERE age >= 20")
    rows = db.result("rules").supporting("age=(-inf, 25)", "survived=yes")
    assert len(rows) == len(connection.sql("FROM people WHERE survived = 'yes'"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bins": 1}, "at least 2"),
        ({"bins": {"agee": [1]}}, "Did you mean 'age'"),
        ({"bins": {"age": ["young"]}}, "numbers"),
        ({"bins": {"name": [1]}}, "cuts numbers"),
        ({"bins": {"age": [1]}, "item": ["deck"]}, "not among"),
        ({"bins": 3, "layout": None, "item": ["age", "deck"]}, "layout='records'"),
    ],
)
def test_bad_bins(read, arguments, message):
    with pytest.raises(InputError, match=message):
        read(people(0), **RECORDS | arguments)


def test_the_command_line(save):
    command = [sys.executable, "-m", "corrsql", "itemsets", save(people(0).to_csv()), "--max-len=1"]
    for bins, item in [("2", "age=[50, inf)"), ("age=18,65", "age=[18, 65)")]:
        shown = subprocess.check_output([*command, "--layout=records", "--bins", bins], text=True)
        assert item in shown


def test_a_cut_is_at_the_gap_nearest_to_each_quantile(db):
    """With the rounding that the ranges of saved rules were cut by."""
    draw = random.Random(0)
    for _ in range(25):
        values, count = (
            [draw.randrange(40) for _ in range(draw.randrange(30, 90))],
            draw.randrange(2, 7),
        )
        gaps = [
            (sum(v < above for v in values) / len(values), above) for above in sorted({*values})[1:]
        ]
        starts = {min(gaps, key=lambda gap: abs(gap[0] * count - j))[1] for j in range(1, count)}
        baskets = db.baskets(pandas.DataFrame({"x": values}), layout="records", bins={"x": count})
        cuts = baskets.source.layout.records.cuts["x"]
        assert {min(v for v in values if v >= cut) for cut in cuts} == starts
