"""Drug safety: which products are reported with which events more than chance allows?

    python examples/drug_safety.py [caers.parquet [OUTPUT_FOLDER]]

The data is the FDA's CAERS reports of 2012, as the R package openEBGM ships them. With no argument,
it is baskets/caers.parquet in the folder CORRSQL_DATA. A signal is a reason to read the reports,
not proof that the product caused the event.
"""

import os
import sys
from pathlib import Path

import corrsql

SCREENS = {
    "the reporting odds ratio": "odds_ratio_low > 1",
    "Evans's rule": "relative_risk >= 2 AND chi_square_yates >= 4",
    "the information component": "ic025 > 0",
    "EBGM": "eb05 >= 2",
}

if len(sys.argv) < 2 and "CORRSQL_DATA" not in os.environ:
    sys.exit(__doc__)
reports = sys.argv[1] if sys.argv[1:] else Path(os.environ["CORRSQL_DATA"], "baskets/caers.parquet")
folder = Path(sys.argv[2] if sys.argv[2:] else "drug_safety")
folder.mkdir(parents=True, exist_ok=True)

with corrsql.connect(folder / "signals.duckdb") as db:
    path = str(reports).replace("'", "''")
    cases = db.baskets(
        f"SELECT id, var1 AS product, var2 AS event, strat1 AS sex FROM '{path}'",
        basket="id",
        item=["product", "event"],
    )
    # Within each sex, so that a product and an event that are both simply commoner in women's
    # reports make no signal.
    screened = cases.pairs(
        "eb05",
        lhs="product",
        rhs="event",
        min_count=3,
        top=None,
        stratify="sex",
        measures=[
            *("ebgm", "eb95", "ic025", "relative_risk", "chi_square_yates"),
            *("odds_ratio", "odds_ratio_low", "odds_ratio_high"),
        ],
    )
    screened.export(folder / "screened.xlsx")
    print(f"Of {len(screened):,} pairs with 3 or more reports, and more than expected:")
    for name, condition in SCREENS.items():
        print(f"{len(screened.filter(condition)):5,} are signals by {name} ({condition})")

    signals = screened
    for condition in SCREENS.values():
        signals = signals.filter(condition)
    print("\nThe signals by all four, the surest first:\n")
    signals.show(15)
    signals.save("signals", replace=True)
    signals.export(folder / "signals.xlsx")
    signals.export(folder / "signals.html")

    print("\nThe signals by Evans's rule whose lift is at least halved once sex is allowed for:\n")
    screened.filter(SCREENS["Evans's rule"]).filter("adjusted_lift <= lift / 2").show(5)

    product, event = signals.relation.select("lhs, rhs").fetchall()[0]
    print("\nThe strongest signal, in each sex:\n")
    print(signals.strata(product, event))
    signals.supporting(product, event).export(folder / "cases.csv")
    print(f"\nIts reports are in {folder / 'cases.csv'}, and the lists beside it.")
