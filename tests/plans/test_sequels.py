"""then=: what the same customer has next, or within a time, against brute force."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

import corrsql
from tests.notes import noted

READING = {"basket": "basket", "item": "item", "customer": "who", "time": "day"}
START = pd.Timestamp("2024-01-01")


def visits(seed, baskets=300, items=6, customers=25):
    """Some baskets share a day, or lack a customer, a day or any item."""
    chance = np.random.default_rng(seed)
    frame = pd.DataFrame({"basket": chance.permutation(baskets)})
    frame["who"] = pd.array(chance.integers(customers, size=baskets), "Int64")
    frame["day"] = START + pd.to_timedelta(chance.integers(90, size=baskets), "D")
    frame["store"] = chance.choice(["north", "south"], baskets)
    frame["item"] = [[f"i{k}" for k in range(items) if chance.random() < 0.3] for _ in frame.index]
    frame.loc[:5, "who"] = None
    frame.loc[6:9, "day"] = None
    return frame


def sequels(frame, then):
    """For each basket that counts: its store, its items and the later ones."""
    known = frame.assign(who=frame["who"].fillna(-1 - frame["basket"]))
    known = known.dropna(subset=["day"]).sort_values(["day", "basket"])
    for _, own in known.groupby("who"):
        rows = list(own.itertuples())
        for place, row in enumerate(rows):
            if then == "next":
                later = rows[place + 1 : place + 2]
                counts = bool(later)
            else:
                ends = row.day + pd.Timedelta(then)
                later = [other for other in rows if row.day < other.day <= ends]
                counts = ends <= frame["day"].max()
            if counts:
                yield row.store, row.item, sorted({item for one in later for item in one.item})


def subsets(items):
    return [part for size in (1, 2) for part in combinations(items, size)]


def tables(pairs, least):
    lefts = Counter(part for _, own, _ in pairs for part in subsets(own))
    rights = Counter(part for _, _, later in pairs for part in subsets(later))
    joint = Counter(
        both for _, own, later in pairs for both in product(subsets(own), subsets(later))
    )
    return {
        (lhs, rhs): (count, lefts[lhs], rights[rhs], len(pairs))
        for (lhs, rhs), count in joint.items()
        if count >= least and len(lhs + rhs) <= 3
    }


def found_tables(frame):
    def side(value):
        return (value,) if isinstance(value, str) else tuple(value)

    return {
        (side(row.lhs), side(row.rhs)): (row.count, row.lhs_count, row.rhs_count, row.n)
        for row in frame.itertuples()
    }


@pytest.mark.parametrize("then", ["next", "10 days"])
@pytest.mark.parametrize("seed", range(3))
def test_equals_brute_force(db, seed, then):
    frame = visits(seed)
    pairs = list(sequels(frame, then))
    expected = tables(pairs, 3)
    baskets = db.baskets(frame.explode("item"), **READING)
    assert found_tables(baskets.rules(min_count=3, max_len=3, then=then).df()) == expected
    assert found_tables(baskets.pairs(min_count=3, top=None, then=then).df()) == {
        (lhs, rhs): table
        for (lhs, rhs), table in expected.items()
        if len(lhs + rhs) == 2 and table[0] * table[3] > table[1] * table[2]
    }
    chosen = baskets.rules(min_count=3, max_len=3, then=then, lhs=["i0", "i1"], rhs="i0").df()
    assert found_tables(chosen) == {
        (lhs, rhs): table
        for (lhs, rhs), table in expected.items()
        if rhs == ("i0",) and {*lhs} <= {"i0", "i1"}
    }
    grouped = baskets.rules(min_count=3, max_len=3, then=then, by="store").df()
    for store, rows in grouped.groupby("store"):
        assert found_tables(rows) == tables([one for one in pairs if one[0] == store], 3)


def test_what_follows_is_found_and_its_mirror_image_is_not(db):
    frame = visits(4, baskets=4000, items=10, customers=400).dropna().sort_values(["day", "basket"])
    baskets = db.baskets(frame, **READING)
    assert not baskets.pairs(then="next").df()["significant"].any()
    before = frame.groupby("who")["item"].shift()
    follows = before.map(lambda items: "i1" in items, na_action="ignore").eq(True)
    frame["item"] += (follows & (frame["basket"] % 2 == 0)).map({True: ["refill"], False: []})
    found = db.baskets(frame, **READING).pairs(then="next", stratify="store")
    claims = found.df().query("significant")
    assert claims[["lhs", "rhs", "verdict"]].to_numpy().tolist() == [["i1", "refill", "holds"]]
    assert found.strata("i1", "refill").df()["count"].sum() == claims["count"][0]
    assert "then_next" in noted(found)


def test_categories_and_levels_apply_to_both_baskets(db):
    lines = visits(5).explode("item")
    aisles = {f"i{k}": "ab"[k % 2] for k in range(6)}
    baskets = db.baskets(lines.assign(aisle=lines["item"].map(aisles)), **READING)
    every = found_tables(baskets.rules(min_count=3, max_len=2, then="next").df())
    across = found_tables(baskets.rules(min_count=3, max_len=2, then="next", across="aisle").df())
    assert across == {k: v for k, v in every.items() if aisles[k[0][0]] != aisles[k[1][0]]}
    taxonomy = pd.DataFrame(aisles.items(), columns=["item", "shelf"])
    levels = found_tables(
        baskets.rules(min_count=3, max_len=3, then="next", taxonomy=taxonomy).df()
    )
    assert every.items() <= levels.items()
    assert (("i0",), ("a",)) in levels
    assert not any({"i0", "a"} <= set(side) for sides in levels for side in sides)


@pytest.mark.parametrize(
    ("reading", "then", "message"),
    [
        ({}, "soon", "'next' or a time such as"),
        ({}, "1 day); DROP TABLE x", "'next' or a time such as"),
        ({"time": None}, "next", "Name the time"),
        ({}, "2 years", "Choose a shorter time"),
        ({"customer": "basket"}, "next", "No customer has two baskets"),
    ],
)
def test_a_bad_argument_names_the_remedy(db, reading, then, message):
    with pytest.raises(corrsql.InputError, match=message):
        db.baskets(visits(0), **READING | reading).rules(then=then)
