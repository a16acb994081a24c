"""Where the layout is in doubt, the call that the error shows gives the right baskets."""

import random
import re
from ast import literal_eval

import pandas
import pytest

from corrsql.errors import InputError
from tests.notes import noted

BASKETS = [{"tea", "jam"}, {"jam"}, {"rye", "tea", "jam"}, {"tea", "rye"}, {"rye"}]
LINES = [(number, item) for number, basket in enumerate(BASKETS, 7) for item in sorted(basket)]
_VALUE = r"'[^']*'|\[[^\]]*\]"


def hinted(read, source, **arguments):
    """The arguments in the error's one call, and the error."""
    with pytest.raises(InputError) as refusal:
        read(source, **arguments)
    found = re.findall(rf"(basket|item|layout)=({_VALUE})", message := str(refusal.value))
    assert len(dict(found)) == len(found) > 0
    return {name: literal_eval(value) for name, value in found}, message


def text(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def padded(basket):
    return [*sorted(basket), "", ""][:3]


FILES = {
    "a date before the item": text(
        ["bon", "datum", "vara"], *([f"B{n}", f"2024-05-{n:02}", item] for n, item in LINES)
    ),
    "no header": text(*(["2024-05-01", f"09:{n:02}:00", n, item] for n, item in LINES)),
    "no header, and two columns": text(*LINES),
    "a line number and a price": text(
        ["line", "visit", "till", "what", "price"],
        *([at, n, "A", item, 1.25 + at] for at, (n, item) in enumerate(LINES)),
    ),
    "two names for the item": text(
        ["order_id", "product_name", "sku"], *([n, item, item] for n, item in LINES)
    ),
    "row numbers": text(*([at, *padded(basket)] for at, basket in enumerate(BASKETS))),
    "items beside their prices": text(
        ["vara a", "pris a", "vara b", "pris b", "vara c", "pris c"],
        *([cell for item in padded(b) for cell in (item, item and 2.5)] for b in BASKETS),
    ),
    "facts among quantities": text(
        ["order_id", "hour", "tea", "jam", "rye"],
        *(
            [at, at * 5, *((item in basket) * (1 + at % 2) for item in ("tea", "jam", "rye"))]
            for at, basket in enumerate(BASKETS)
        ),
    ),
    "ticks beside a word": text(
        ["shop", "tea", "jam", "rye"],
        *(["North", *(int(item in b) for item in ("tea", "jam", "rye"))] for b in BASKETS),
    ),
}


@pytest.mark.parametrize("case", FILES)
def test_each_hint_gives_the_baskets(read, save, case):
    call, _ = hinted(read, path := save(FILES[case]))
    assert read(path, **call) == BASKETS


def test_a_first_row_of_data_is_never_taken_for_a_header(read, save):
    path = save(FILES["no header"])
    assert "no header" in hinted(read, path)[1]
    with pytest.raises(InputError, match=r"no header.*column4"):
        read(path, basket="7", item="jam")
    assert read(save("who,101,7\nAnn,1,0\nBo,7,1\n"), layout="onehot") == [{"101"}, {"101", "7"}]


def test_reports_with_several_items_a_row(read):
    rows = [(n, d, e, "F") for n in range(9) for d in "ab"[: 1 + n % 2] for e in "xyz"[: 1 + n % 3]]
    frame = pandas.DataFrame(rows, columns=["id", "drug", "event", "sex"])
    assert hinted(read, frame)[0] == {"basket": "id", "item": ["drug", "event"]}


@pytest.mark.parametrize("seed", range(6))
def test_a_table_of_records_is_offered_that_layout(read, seed):
    choose = random.Random(seed)
    people = pandas.DataFrame(
        {
            "PassengerId": row,
            "age": choose.randint(1, 70),
            "Name": f"Person {row}",
            "sex": choose.choice("FM"),
            "Ticket": f"T{choose.randrange(400)}",
            "port": choose.choice("CQS"),
            "saved": choose.randint(0, 1),
        }
        for row in range(300)
    )
    frame = people.sort_values(["PassengerId", "port", "age"][seed % 3])
    assert hinted(read, frame)[0] == {"layout": "records"}


def test_plain_names_need_no_arguments(opened, read, save):
    path = save(text(["Date", "Transaction", "Item"], *(["2024-05-01", *line] for line in LINES)))
    for arguments in ({}, {"item": "item"}, {"basket": "transaction"}):
        assert read(path, **arguments) == BASKETS
    taken = noted(opened(path))["columns_by_name"]["arguments"]
    assert taken == {"basket": "Transaction", "item": "Item"}
    # The same names, but each order has one product.
    orders = pandas.DataFrame({"order_id": range(6), "product": ["a", "b"] * 3, "size": "L"})
    assert hinted(read, orders)[0] == {"layout": "records"}


def test_two_kinds_of_row_are_named_as_the_cause(read, save):
    rows = [["Sale", "Day", "Total", "Till", "Clerk"], ["", "Code", "Product", "Of"]]
    for sale, basket in enumerate(BASKETS):
        rows += [[sale, "2024-05-01", 5, "A", "K"], *(["", 11, item, sale] for item in basket)]
    for arguments in ({}, {"basket": "Of", "item": "Product"}):
        with pytest.raises(InputError, match="two kinds of row"):
            read(save(text(*rows)), **arguments)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("as-saved/gbk.csv", (9835, 169)),
        ("as-saved/long_ids.csv", (2064, 160)),
        ("baskets/online_retail.parquet", (25900, 4070)),
        ("confounding/ucb_admissions.csv", (4526, 10)),
    ],
)
def test_hints_on_public_files(read, data, name, figures):
    baskets = read(data / name, **hinted(read, data / name)[0])
    assert (len(baskets), len(set().union(*baskets))) == figures
