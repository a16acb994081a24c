"""Drug safety: which products are reported with which events more than chance allows?

    python examples/drug_safety.py caers.parquet OUTPUT_FOLDER

The data is the FDA's CAERS reports of 2012, as the R package openEBGM ships them. A signal is a
reason to look, not proof that the product caused the event.
"""

import sys
from pathlib import Path

import corrsql

reports, folder = Path(sys.argv[1]), Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)

with corrsql.connect() as db:
    cases = db.baskets(reports, basket="id", item=["var1", "var2"])
    # BCPNN suits rare patterns. The check by sex catches a product and an event that are both
    # simply commoner in women's reports, or in men's.
    signals = cases.pairs(
        "bcpnn",
        lhs="var1",
        rhs="var2",
        min_count=3,
        measures=["ic025", "odds_ratio", "odds_ratio_low", "odds_ratio_high"],
        alpha=0.05,
        correction="bh",
        stratify="strat1",
    )
    print(signals)
    signals.export(folder / "signals.xlsx")

    strongest = signals.df().iloc[0]
    print(signals.strata(strongest.lhs, strongest.rhs))
    signals.supporting(strongest.lhs, strongest.rhs).export(folder / "cases.csv")
