"""A field on one line of its basket gives what it would on all of them."""

import random
import sqlite3

import pandas
import pytest

from corrsql.errors import InputError
from tests.notes import noted

LONG = {"basket": "invoice", "item": "product"}
FIELDS = ["status", "coupon", "card", "day"]


def export(seed):
    """The same orders twice: with their fields on every line, and on one."""
    choose, whole, sparse = random.Random(seed), [], []
    for invoice in range(150):
        fields = {
            "status": choose.choice(["paid", "refunded"]),
            "coupon": choose.choice(["spring", None, None, None, None]),
            "card": choose.choice([None, *(f"c{n}" for n in range(30))]),
            "day": f"2024-0{choose.randint(1, 3)}-1{choose.randint(0, 9)}",
        }
        products = choose.sample("abcdef", choose.randint(1, 4))
        carrier = choose.choice(products) if seed else products[0]
        for product in products:
            line = {"invoice": invoice, "product": product, "price": choose.randint(1, 9)}
            whole.append(line | fields)
            sparse.append(line | (fields if product == carrier else {}))
    frames = [pandas.DataFrame(rows, columns=list(whole[0])) for rows in (whole, sparse)]
    return [frame.sample(frac=1, random_state=1) if seed else frame for frame in frames]


@pytest.fixture(params=["frame", "file", "connection", "cached"])
def baskets(request, db, save):
    def open_(frame, **reading):
        if request.param == "connection":
            connection = sqlite3.connect(":memory:")
            request.addfinalizer(connection.close)
            frame.to_sql("sales", connection, index=False)
            return db.baskets(connection, table="sales", **LONG, **reading)
        source = save(frame.to_csv(index=False)) if request.param == "file" else frame
        opened = db.baskets(source, **LONG, **reading)
        return opened.cache() if request.param == "cached" else opened

    return open_


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("reading", "mining"),
    [
        ({}, {"by": "status"}),
        ({}, {"by": "coupon IS NULL"}),
        ({"where": "status = 'paid' AND price > 2"}, {}),
        ({"where": "coupon IS NULL"}, {"stratify": "status", "value": "price"}),
        ({"customer": "card", "time": "day"}, {"stratify": "auto"}),
    ],
)
def test_it_is_the_whole_baskets(baskets, seed, reading, mining):
    expected, found = (
        baskets(frame, **reading).rules(min_count=3, min_confidence=0, max_len=2, **mining)
        for frame in export(seed)
    )
    assert len(found) > 5
    pandas.testing.assert_frame_equal(found.df(), expected.df())
    assert "basket_fields" in noted(found)
    assert "basket_fields" not in noted(expected)


def test_a_mark_on_one_line_stays_that_lines(db):
    whole, sparse = export(0)
    for frame in (whole, sparse):
        frame["returned"] = frame["product"].map({"a": "yes"})
        frame["main"] = frame["invoice"].duplicated(keep="last").map({False: "yes"})
        kept = db.baskets(frame, **LONG, where="returned IS NULL").itemsets(max_len=1)
        assert kept.df()["count"].sum() == (frame["product"] != "a").sum()
        mains = db.baskets(frame, **LONG, where="main = 'yes'").itemsets(min_count=1)
        assert set(mains.df()["length"]) == {1}


def test_a_total_is_not_counted_on_each_line(db):
    _, sparse = export(0)
    sparse["total"] = sparse["price"].where(sparse["status"].notna())
    for baskets in (db.baskets(sparse, **LONG), db.baskets(sparse, **LONG).cache()):
        with pytest.raises(InputError, match="whole basket's"):
            baskets.itemsets(value="total")
