"""A file's numbers and dates work as such, its codes stay as typed, and nothing is guessed."""

from datetime import date, datetime, time

import pytest

from corrsql.errors import InputError

JANUARY = [date(2024, 1, 2), date(2024, 1, 31)]


@pytest.fixture
def column(save):
    """A file whose column `x` holds these cells, and whose `item` counts them."""

    def save_(*cells, separator=";"):
        rows = [f'{row}{separator}{row}{separator}"{cell}"\n' for row, cell in enumerate(cells)]
        return save(separator.join(["id", "item", "x\n"]) + "".join(rows))

    return save_


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "-20", "NA", "", "#N/A"], [1, -20, None, None, None]),
        (["2.5", "1e-3", "NaN"], [2.5, 0.001, None]),
        (["2,5", "1.234,75", "1\xa0000"], [2.5, 1234.75, 1000.0]),
        (["1,234.5", "$3", "(4.5)", "2-", "−1"], [1234.5, 3.0, -4.5, -2.0, -1.0]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["0.125", "1.234"], [0.125, 1.234]),
        (["2024-01-02", "2024/01/31"], JANUARY),
        (["02/01/2024", "31/01/2024"], JANUARY),
        (["1/2/24", "1/31/24"], JANUARY),
        (["2 Jan 2024", "31-Jan-24"], JANUARY),
        (["02.01.2024"], JANUARY[:1]),
        (["1/31/2024 8:26 PM"], [datetime(2024, 1, 31, 20, 26)]),
        (["9:58", "10:05:34"], [time(9, 58), time(10, 5, 34)]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_spellings(typed, column, cells, values):
    found = typed(column(*cells))["x"]
    assert found == values
    assert list(map(type, found)) == list(map(type, values))


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "7"],
        ["250.10", "250.1"],
        ["16120100160021008773", "16120100160021008774"],
        ["NA", "EU"],
        ["12E3", "7"],
        ["1.2.10", "1.2.11"],
        ["none", "10", "20"],
        ["01/02/2024", "03/02/2024"],
        ["1.234", "2.500"],
    ],
)
def test_codes_and_doubtful_values_stay_as_typed(typed, column, cells):
    assert typed(column(*cells))["x"] == cells


def test_a_label_keeps_its_zeros_and_an_amount_is_a_number(typed, column):
    path = column("250.10", "401.9")
    assert typed(path, labels=["X"])["x"] == ["250.10", "401.9"]
    assert typed(path, labels=["x"], where="x > 1")["x"] == [250.1, 401.9]
    assert typed(column("01", "10"), computed=["x"])["x"] == [1, 10]


@pytest.mark.parametrize(
    ("cells", "where", "kept"),
    [
        (["9", "10"], "x > 9", "1"),
        (["9,5", "10"], "x BETWEEN 9 AND 9.75", "0"),
        (["007", "7"], "x = '007'", "0"),
        (["007", "8"], "x < 8", "0"),
        (["250.10", "250.1"], "x IN ('250.1')", "1"),
        (["250.10", "401"], "x LIKE '250%'", "0"),
        (["250", "C251", "252"], "upper(left(x, 1)) = 'C'", "1"),
        (["16120100160021008773", "16120100160021008774"], "x = 16120100160021008774", "1"),
        (["3", "NA"], "x IS NOT NULL", "0"),
        (["EU", "NA"], "x = 'NA'", "1"),
        (["31/01/2024", "01/02/2024"], "x = '2024-02-01'", "1"),
        (["31/01/2024", "01/02/2024"], "x < '2024-02-01'", "0"),
        (["01/02/2024", "01/03/2024"], "month(strptime(x, '%d/%m/%Y')) = 3", "1"),
        (["01/02/2024", "1.234"], "item = 1", "1"),
    ],
)
def test_conditions(read, column, cells, where, kept):
    assert read(column(*cells), basket="id", item="item", where=where) == [{kept}]


def test_a_condition_leaves_the_items_as_typed(read, column):
    assert read(column("02,50", "1"), basket="id", item="x", where="x > 2") == [{"02,50"}]


@pytest.mark.parametrize(
    ("cells", "where", "option", "values"),
    [
        (["01/02/2024"], "x > '2024-01-15'", {"date_order": "dmy"}, [date(2024, 2, 1)]),
        (["01/02/2024"], "x = '2024-01-02'", {"date_order": "mdy"}, [date(2024, 1, 2)]),
        (["1.234", "5"], "x > 2", {"decimal": ","}, [1234, 5]),
        (["1.234", "5"], "x > 2", {"decimal": "."}, [1.234, 5]),
        (["1,234", "5"], "x > 2", {"decimal": ","}, [1.234, 5]),
    ],
)
def test_two_readings_need_an_option(typed, column, cells, where, option, values):
    with pytest.raises(InputError, match=f"'{cells[0]}'.*{next(iter(option))}="):
        typed(column(*cells), where=where)
    assert typed(column(*cells), where=where, **option)["x"] == values


def test_the_rest_of_the_file_can_settle_the_decimal_mark(typed, column, save):
    assert typed(column("1.234", separator=","), computed=["x"])["x"] == [1.234]
    assert typed(save("x;y\n1.234;2,5\n"), computed=["x"])["x"] == [1234]


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (["1", "2", "about 3"], "x > 1"),
        (["31-01-24"], "x > '2024-01-01'"),
        (["2024-01-01", "2024-01-02", "soon"], "x > '2024-01-01'"),
    ],
)
def test_a_stray_value_is_named_when_its_column_is_used(typed, column, cells, where):
    with pytest.raises(InputError, match=f"holds '{cells[-1]}'"):
        typed(column(*cells), where=where)
    assert typed(column(*cells))["x"] == cells
