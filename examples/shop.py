"""A shop, from raw export to published tables.

    python examples/shop.py online_retail.parquet OUTPUT_FOLDER

The data is Online Retail (Chen et al. 2012, from the UCI repository): a year of a gift shop's
invoice lines, with cancellations, stock corrections and repeated lines among them.
"""

import sys
from pathlib import Path

import duckdb

import corrsql

export, folder = Path(sys.argv[1]), Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)

with duckdb.connect() as connection, corrsql.connect(connection) as db:
    connection.read_parquet(str(export)).create("export")
    # A cancellation's number starts with C. Codes that do not start with a digit are postage and
    # fees. A product has several descriptions, so each gets its commonest.
    connection.execute("""
        CREATE VIEW sales AS
        SELECT InvoiceNo AS invoice, product, Quantity AS quantity, UnitPrice AS price,
            CustomerID AS customer, InvoiceDate AS sold, Country AS country
        FROM export
        JOIN (
            SELECT upper(StockCode) AS code, mode(trim(Description)) AS product
            FROM export GROUP BY code
        ) ON code = upper(StockCode)
        WHERE InvoiceNo NOT LIKE 'C%' AND Quantity > 0 AND UnitPrice > 0
            AND regexp_matches(StockCode, '^[0-9]')
    """)
    baskets = db.baskets(
        "sales", basket="invoice", item="product", customer="customer", time="sold"
    )

    # Wholesalers' huge orders make everything seem to go together, and so do Christmas and a
    # regular's habits. What is left after all of them is worth money, so rank it by that.
    found = baskets.findings(top=200, min_customers=50, value=["quantity", "price"])
    best = found.filter("adjusted_lift > 5").sort("value").top(20)
    print(best)
    best.save("findings")
    best.export(folder / "findings.html")

    print("\nThe first of them, quarter by quarter")
    by_quarter = best.trend("quarter")
    print(by_quarter.top(5))
    by_quarter.save("trend")

    print("\nWhat to offer with a green teacup")
    rules = baskets.rules(max_len=2, alpha=0.05)
    print(rules.recommend([["GREEN REGENCY TEACUP AND SAUCER"]], top=3))

    print("\nWhat a customer orders next, other than the same again")
    later = baskets.pairs(then="next", across="product", min_customers=25, top=5)
    print(later)
    later.save("next_orders")

    print("Published:", ", ".join(db.publish(folder / "dashboard.duckdb")))
