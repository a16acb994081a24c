import numpy as np
import pytest
from scipy.stats import chi2_contingency

import corrsql
from tests.analysis.made import COLUMNS, lines, ticks
from tests.notes import noted

SEARCHES = {
    "support": lambda baskets: baskets.rules(min_count=8, max_len=3),
    "confidence": lambda baskets: baskets.rules(0.002, min_confidence=0.25, max_len=3),
    "top": lambda baskets: baskets.pairs(top=15),
    "threshold": lambda baskets: baskets.pairs("lift", threshold=1.2, min_count=5),
    "alpha": lambda baskets: baskets.rules(min_count=5, max_len=2, alpha=0.05),
    "verdicts": lambda baskets: baskets.pairs(top=40, stratify="store"),
}


def both_ways(db, search, halves, **columns):
    """The changes between fresh results, and between saved ones whose baskets are gone."""
    old, new = (search(db.baskets(half, **COLUMNS, **columns)) for half in halves)
    old.save("old", replace=True)
    new.save("new", replace=True)
    return new.changes(old), db.result("new").changes("old")


def halves_of(held):
    rows = lines(held, store=np.arange(len(held)) // 2 % 3)
    return rows[rows.basket % 2 == 0], rows[rows.basket % 2 == 1]


def pairs_of(changes):
    return {
        (*np.ravel(row.lhs), *np.ravel(row.rhs), row.change) for row in changes.df().itertuples()
    }


@pytest.mark.parametrize("name", SEARCHES)
def test_random_halves_differ_in_nothing(db, name):
    for found in both_ways(db, SEARCHES[name], halves_of(ticks(1)[0])):
        assert len(found) == 0
        assert "unjudged" not in noted(found)


@pytest.mark.parametrize("name", SEARCHES)
def test_a_doubling_and_a_new_pair_are_found(db, name):
    held, _ = ticks(2, baskets=12_000)
    held[1::10, :2] = True
    held[3::30, 20:22] = True
    halves = halves_of(held)
    for found in both_ways(db, SEARCHES[name], halves):
        assert {("i0", "i1", "new"), ("i0", "i1", "changed")} & pairs_of(found)
        assert {("i20", "i21", "new"), ("i20", "i21", "changed")} & pairs_of(found)
    for found in both_ways(db, SEARCHES[name], halves[::-1]):
        assert {("i20", "i21", "gone"), ("i20", "i21", "changed")} & pairs_of(found)


def test_halves_of_the_customers_differ_in_nothing(db):
    held, who = ticks(3, baskets=8000, customers=400)
    rows = lines(held, who=who)
    halves = rows[rows.who % 2 == 0], rows[rows.who % 2 == 1]
    assert len(both_ways(db, SEARCHES["support"], halves)[0]) > 50
    for found in both_ways(db, SEARCHES["support"], halves, customer="who"):
        assert len(found) == 0


def test_change_p_is_a_corrected_g_test(db):
    old, new = (
        db.baskets([["a", "b"]] * count + [["c"]] * (1000 - count)).pairs(
            "confidence", lhs="a", min_count=3
        )
        for count in (50, 51)
    )
    assert len(new.changes(old)) == 0
    old, new = (
        db.baskets(
            [["a", "b"]] * count + [["a"]] * (200 - count) + [["b"]] * 80 + [[]] * 900
        ).pairs(lhs="a")
        for count in (50, 110)
    )
    p = chi2_contingency([[50, 150], [110, 90]], lambda_="log-likelihood").pvalue
    assert new.changes(old).df()["change_p"].tolist() == [pytest.approx(3 * p)]
    assert "change_p" not in new.changes(old, alpha=None).df()
    with pytest.raises(corrsql.InputError, match="from 0 to 1"):
        new.changes(old, alpha=5)


def test_baskets_that_have_changed_are_not_taken_for_those_that_were_mined(db, connection):
    held, _ = ticks(4)
    connection.from_df(lines(held)).create("sales")
    baskets = db.baskets("sales", **COLUMNS)
    old = baskets.pairs(top=5).filter("lift > 1")
    connection.execute("UPDATE sales SET item = 'i20' WHERE item = 'i1' AND basket > 10")
    connection.execute("UPDATE sales SET item = 'i1' WHERE item = 'i29'")
    connection.execute("UPDATE sales SET item = 'i29' WHERE item = 'i28' AND basket > 3000")
    found = baskets.pairs(top=5).changes(old)
    assert ("i0", "i1", "gone") in pairs_of(found)
    assert noted(found)["unjudged"]["rules"] > 0
