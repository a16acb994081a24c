"""Where the layout is in doubt, the call that the error shows gives the right baskets."""

import random
import re
from ast import literal_eval
from datetime import date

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
    found = re.findall(
        rf"(basket|item|layout|customer|time|label)=({_VALUE})", message := str(refusal.value)
    )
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
    "R's row names": text(["", "what"], *([at, *sorted(b)] for at, b in enumerate(BASKETS, 1))),
    "R's transactions": text(
        ["", "items"], *([at, f'"{{{",".join(b)}}}"'] for at, b in enumerate(BASKETS, 1))
    ),
    "an empty column named as a basket": text(
        ["Name", "Receipt Number", "Lineitem name"], *([f"#{n}", "", item] for n, item in LINES)
    ),
    "a header over ragged lines": text(
        ["no", "what"], *([at, *sorted(b)] for at, b in enumerate(BASKETS, 1))
    ),
    "a basket over two rows": text(
        ["REPORT_ID", "SIGN1", "VERSION1", "SIGN2", "VERSION2"],
        *(
            [at, *(cell for item in [*pair, ""][:2] for cell in (item, item and 8.1))]
            for at, basket in enumerate(BASKETS)
            for pair in filter(None, (sorted(basket)[:2], sorted(basket)[2:]))
        ),
    ),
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


def test_rows_of_items_are_joined_to_the_row_of_their_sale(read, save):
    rows = [["Sale", "Day", "Total", "Till"], ["", "Code", "Product"]]
    for sale, basket in enumerate([*BASKETS[:2], set(), *BASKETS[2:], set()]):
        rows += [[sale, "2024-05-01", 5, "A"], *(["", 11, item] for item in sorted(basket))]
    assert read(save(text(*rows)), time="Day") == [*BASKETS[:2], set(), *BASKETS[2:], set()]


def till(seed):
    """An export whose features are drawn together; the call for it; and its baskets."""
    choose = random.Random(seed)
    has_id, has_codes, is_sparse, is_shuffled = (choose.random() < 0.6 for _ in range(4))
    order, member = (
        choose.choice(["order_id", "Name", "POS Txn"]),
        choose.choice(["Email", "cust_no"]),
    )
    spelling = choose.choice(["%Y-%m-%d", "%d/%m/%Y", "%Y-%m-%d 10:30:00"])
    visits = choose.sample([(who, day) for who in range(12) for day in range(1, 29)], 60)
    rows, baskets = [], []
    for number, (who, day) in enumerate(visits, 1001):
        baskets.append(set())
        for place, code in enumerate(choose.sample(range(100, 125), choose.randint(2, 5))):
            row = {member: f"c{who}", "Created": date(2024, 3, day).strftime(spelling)}
            if has_id:
                row = {order: f"#{number}"} | ({} if is_sparse and place else row)
            row |= {"sku": code} if has_codes else {}
            rows.append(row | {"product": f"{'abcde'[code % 5]} tin {'vwxyz'[code // 5 % 5]}"})
            baskets[-1].add(str(code) if has_codes else rows[-1]["product"])
    columns = list(rows[0])
    if is_shuffled and (order == "order_id" or not has_id):
        choose.shuffle(rows)
    call = {"basket": order if has_id else [member, "Created"], "customer": member}
    call |= {"time": "Created", "item": "sku" if has_codes else "product"}
    frame = pandas.DataFrame(rows, columns=columns)
    return frame.to_csv(index=False), call | ({"label": "product"} if has_codes else {}), baskets


@pytest.mark.parametrize("seed", range(24))
def test_a_hint_has_the_customer_the_time_and_the_label(db, read, save, seed):
    content, expected, baskets = till(seed)
    path = save(content)
    is_plain = expected["basket"] == "order_id" and "label" not in expected
    call = expected if is_plain else hinted(read, path)[0]
    assert call == expected
    assert sorted(map(sorted, read(path, **call))) == sorted(map(sorted, baskets))
    assert db.baskets(path, **call).findings().summary.baskets == len(baskets)


def test_a_hint_leaves_out_what_would_be_refused(read, save):
    rows = [[n, "01/02/2024", f"u{at}", item] for at, (n, item) in enumerate(LINES)]
    call, _ = hinted(read, save(text(["bon", "day", "user", "vara"], *rows)), item="vara")
    assert call == {"basket": "bon", "item": "vara"}


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("as-saved/gbk.csv", (9835, 169)),
        ("as-saved/long_ids.csv", (2064, 160)),
        ("baskets/online_retail.parquet", (25900, 4070)),
        ("as-saved/exports/member_and_date.csv", (4, 3)),
        ("as-saved/exports/order_fields_on_first_line.csv", (3, 3)),
        ("as-saved/exports/r_row_names.csv", (6, 4)),
        ("as-saved/exports/report_over_two_rows.csv", (4, 3)),
        ("as-saved/small/sale_and_item_rows.csv", (2, 2)),
        ("confounding/ucb_admissions.csv", (4526, 10)),
    ],
)
def test_hints_on_public_files(read, data, name, figures):
    baskets = read(data / name, **hinted(read, data / name)[0])
    assert (len(baskets), len(set().union(*baskets))) == figures
