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
            strftime(InvoiceDate, '%Y-%m') AS month
        FROM export
        JOIN (
            SELECT upper(StockCode) AS code, mode(trim(Description)) AS product
            FROM export GROUP BY code
        ) ON code = upper(StockCode)
        WHERE InvoiceNo NOT LIKE 'C%' AND Quantity > 0 AND UnitPrice > 0
            AND regexp_matches(StockCode, '^[0-9]')
    """)
    baskets = db.baskets("sales", basket="invoice", item="product")

    # Wholesalers' huge orders make everything seem to go together, so check within basket sizes.
    rules = baskets.rules(
        min_support=0.01,
        min_confidence=0.3,
        max_rhs=1,
        nonredundant=True,
        stratify="basket_size",
        value=["quantity", "price"],
    )
    print(rules)
    rules.save("rules")
    rules.export(folder / "rules.html")

    favourite = rules.df().iloc[0]
    print(rules.recommend([favourite.lhs], top=3))

    baskets.pairs(by="month", top=5).save("monthly_pairs")
    print("Published:", ", ".join(db.publish(folder / "dashboard.duckdb")))
