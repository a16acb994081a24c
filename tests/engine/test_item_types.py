"""An item that is taken from a result is found again, whatever its type."""

import pytest

from tests.macros.calls import call

ITEMS = {
    "FLOAT": "CAST(code / 10 AS FLOAT)",
    "DOUBLE": "CAST(code AS DOUBLE)",
    "DECIMAL": "CAST(code / 4 AS DECIMAL(6, 3))",
    "BOOLEAN": "code = 1",
    "BLOB": "CAST('\\xFF''' AS BLOB) || encode(code::VARCHAR)",
    "DATE": "DATE '2024-01-01' + code",
    "TIMESTAMPTZ": "TIMESTAMPTZ '2024-01-01 10:00:00+02' + to_days(code)",
    "INTERVAL": "to_hours(30 * code)",
    "STRUCT": "{'code': code, 'name': 'it''s, \\ {' || code}",
    "UUID": "CAST('00000000-0000-0000-0000-00000000000' || code AS UUID)",
}


def fill(connection, item):
    connection.execute(
        f"""CREATE TABLE sales AS SELECT invoice, invoice % 2 AS store, {item} AS product
            FROM range(12) AS baskets (invoice), (VALUES (1), (2)) AS codes (code)
            WHERE invoice < 8 OR (code = 1 AND invoice = 8)
            UNION ALL SELECT range + 20, range % 2, NULL FROM range(6)"""
    )


@pytest.mark.parametrize("kind", ITEMS)
def test_in_python(db, connection, kind):
    fill(connection, ITEMS[kind])
    baskets = db.baskets("sales", basket="invoice", item="product")
    rules = baskets.rules(stratify="store")
    best = next(rule for rule in rules.df().itertuples() if rule.lhs_count == 9)
    assert baskets.rules(lhs=best.lhs).df()["lhs_count"].tolist() == [9]
    assert len(baskets.itemsets(contains=best.rhs[0])) == 2
    assert len(rules.strata(best.lhs, best.rhs)) == 2
    assert len(rules.supporting(best.lhs, best.rhs)) == 16
    assert rules.recommend([best.lhs]).df()["rhs"].tolist() == [best.rhs]


@pytest.mark.parametrize(("kind", "item"), [("DOUBLE", 1), ("FLOAT", 0.1), ("DECIMAL", 0.25)])
def test_in_a_macro(db, connection, kind, item):
    fill(connection, ITEMS[kind])
    db.install()
    rules = connection.sql(call("rules", "sales", basket="invoice", item="product", lhs=item))
    assert rules.select("lhs_count").fetchall() == [(9,)]
