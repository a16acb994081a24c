"""A shop, from raw export to pages and published tables.

    python examples/shop.py online_retail.parquet OUTPUT_FOLDER

The data is Online Retail (Chen et al. 2012, from the UCI repository): a year of a gift shop's
invoice lines, with cancellations, stock corrections and repeated lines among them.
"""

import sys
from pathlib import Path

import corrsql

export, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)

with corrsql.connect() as db:
    # A cancellation's number starts with C. Codes that do not start with a digit are postage and
    # fees. The lines with no customer are days of the shop's own retail sales, booked as one.
    baskets = db.baskets(
        export,
        basket="InvoiceNo",
        item="StockCode",
        label="Description",
        customer="CustomerID",
        time="InvoiceDate",
        where="""InvoiceNo NOT LIKE 'C%' AND Quantity > 0 AND UnitPrice > 0
            AND regexp_matches(StockCode, '^[0-9]') AND CustomerID IS NOT NULL""",
    ).cache()

    # Wholesalers' huge orders make everything seem to go together, and so do Christmas and a
    # regular's habits. Rank by the sales that are left after all of them.
    best = baskets.findings(value="Quantity * UnitPrice", sort="excess_value", min_customers=25)
    print(best)
    best.save("findings")
    best.export(folder / "findings.html")

    print("\nWhat the same customers buy in different orders")
    substitutes = baskets.findings(direction="negative", value="Quantity * UnitPrice")
    print(substitutes)
    substitutes.save("substitutes")
    substitutes.export(folder / "substitutes.html")

    print("\nThe first finding, quarter by quarter")
    by_quarter = best.trend("quarter")
    print(by_quarter.top(5))
    by_quarter.save("trend")
    by_quarter.export(folder / "trend.html")

    print("\nWhat to show beside a green teacup")
    print(baskets.findings(per_item=3, lhs="GREEN REGENCY TEACUP AND SAUCER"))

    print("Published:", ", ".join(db.publish(folder / "dashboard.duckdb")))
