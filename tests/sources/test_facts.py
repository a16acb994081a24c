"""Customers, times, conditions on items, and expressions."""

from datetime import datetime

import pandas
import pytest

from corrsql.errors import InputError

LONG = {"basket": "invoice", "item": "product"}
SALES = """invoice;product;shop;card;Sold On;price;till
1;tea;N;7;31/01/2024;2,5;007
1;bag;N;7;31/01/2024;0;007
2;bag;S;7;02/05/2024;0;7
3;jam;N;;03/05/2024;3,25;7
4;jam;N;7;04/05/2024;3,25;7
"""


def test_a_customer_is_all_its_columns_and_a_files_dates_are_times(opened, lines, save):
    found = lines(opened(save(SALES), **LONG, customer=["shop", "CARD"], time="sold on"))
    first, same, other, unknown, again = (line["customer"] for line in found)
    assert first == same == again != other
    assert unknown is None
    assert [line["time"] for line in found[1:3]] == [datetime(2024, 1, 31), datetime(2024, 5, 2)]


def test_a_time_is_a_date_in_any_form_or_a_whole_number(opened, lines):
    frame = pandas.DataFrame({"invoice": [1], "product": "tea", "day": 2, "text": "2024-01-03"})
    for time in ("text", "DATE '2024-01-01' + day::INTEGER"):
        assert lines(opened(frame, **LONG, time=time))[0]["time"] == datetime(2024, 1, 3)
    assert lines(opened(frame, **LONG, time="day"))[0]["time"] == 2
    for time in ("day / 4", "product"):
        with pytest.raises(InputError, match="must hold dates"):
            opened(frame, **LONG, time=time)


def test_a_row_that_fails_item_where_loses_only_its_item(read, save):
    assert read(save(SALES), **LONG, item_where="price > 0") == [{"tea"}, set(), {"jam"}, {"jam"}]
    frame = pandas.DataFrame({"a": [True, True], "b": [True, False]})
    for arguments in ({}, {"item": ["a", "b"]}):
        assert list(map(len, read(frame, **arguments, item_where="b"))) == [2, 0]


def test_an_expression_is_carried(engine, opened, lines, save):
    source = opened(save(SALES), **LONG, where="price > 0")
    carry = {"quarter": 'quarter("Sold On") -- by the calendar', "till": "till"}
    expected = [(1, "007"), (2, "7"), (2, "7")]
    assert [(line["quarter"], line["till"]) for line in lines(source, carry=carry)] == expected
    with engine.run() as run:
        rows = source.rows(run, {"quarter": carry["quarter"]})
        assert [row.quarter for row in run.rows("engine/rows", table=rows.table)] == [1, 2, 2]
    for text, message in [
        ("til", "Did you mean 'till'"),
        ("f(x)", "The columns"),
        ("1) + (1", "SQL"),
    ]:
        with pytest.raises(InputError, match=message):
            lines(source, carry={"grp": text})


def test_candidates_for_strata(engine, opened, lines, save):
    source = opened(save(SALES), **LONG, customer="card")
    with engine.run() as run:
        found = source.candidates(run)
    assert {"shop", "Sold On", "till", "price"} <= set(found.names) and "card" not in found.names
    assert {name: way.type for name, way in found.readings.items()} == {
        "Sold On": "DATE",
        "price": "DOUBLE",
    }


def test_other_baskets_take_over_what_they_have_the_columns_for(db, save):
    told = {"customer": "card", "time": "Sold On", "item_where": "price >= 0"}
    rules = db.baskets(save(SALES), **LONG, **told).rules(min_count=1)
    assert told.keys() <= rules.score(save(SALES)).summary.parameters.keys()
    bare = rules.score(pandas.DataFrame({"invoice": [1, 1], "product": ["tea", "bag"]}))
    assert list(bare.df()["count"]) == [1, 1]
    assert not told.keys() & bare.summary.parameters.keys()
