import pytest

from corrsql.columns.kinds import Kind, is_free_text, kind_of
from corrsql.columns.names import names_a_code, names_an_id
from corrsql.columns.people import is_impersonal


@pytest.mark.parametrize("name", ["invoice", "InvoiceNo", "order_id", "TID", "Unnamed: 0", "row"])
def test_an_id_is_a_code_too(name):
    assert names_an_id(name)
    assert names_a_code(name)


@pytest.mark.parametrize("name", ["sku", "zip", "StockCode", "store", "s.clinic", "post_code"])
def test_a_shared_code_is_no_id(name):
    assert names_a_code(name)
    assert not names_an_id(name)


@pytest.mark.parametrize("name", ["paid", "orders", "price_index", "birth_order", "casino", "age"])
def test_a_quantity_is_not_taken_for_a_code(name):
    assert not names_a_code(name)


@pytest.mark.parametrize(
    ("name", "sql_type", "facts", "kind"),
    [
        ("sku", "DOUBLE", {}, Kind.CODE),
        ("sku", "DOUBLE", {"is_whole": False}, Kind.QUANTITY),
        ("sku", "BIGINT", {"distinct": 900}, Kind.KEY),
        ("age", "BIGINT", {"distinct": 900}, Kind.QUANTITY),
        ("day", "DATE", {"distinct": 900}, Kind.TIME),
        ("town", "VARCHAR", {}, Kind.CODE),
        ("remark", "VARCHAR", {"length": 200}, Kind.TEXT),
    ],
)
def test_kinds(name, sql_type, facts, kind):
    usual = {"distinct": 50, "filled": 1000, "is_whole": True}
    assert kind_of(name, sql_type, **usual | facts) is kind


@pytest.mark.parametrize(
    ("name", "values", "impersonal"),
    [
        ("store", ["North", "South"], True),
        ("day", ["2025-01-31"], True),
        ("Telefon", ["+44 7700 900011"], False),
        ("who", ["ann@example.org"], False),
        ("sold_to", ["A", "B"], False),
        ("store", range(21), False),
    ],
)
def test_values_that_may_be_handed_on(name, values, impersonal):
    assert is_impersonal(name, values) is impersonal


def test_long_text_is_prose_unless_it_seldom_repeats():
    assert is_free_text("link", distinct=90, filled=1_700, length=65)
    assert not is_free_text("link", distinct=940, filled=1_700, length=65)
