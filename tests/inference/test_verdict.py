"""A rule and a query get the same verdict from the same counts."""

import pandas as pd
import pytest

# For each value of the confounder: the rows with both, only t, only y, and neither.
COUNTS = {
    "holds": [(42_000, 18_000, 16_000, 24_000), (20_000, 20_000, 12_000, 48_000)],
    "reverses": [(56_000, 24_000, 17_000, 3_000), (3_000, 17_000, 24_000, 56_000)],
    "vanishes": [(64_000, 16_000, 16_000, 4_000), (4_000, 16_000, 16_000, 64_000)],
    "negligible": [(63_750, 61_250, 61_250, 63_750)] * 2,
}
CELLS = [(1, 1), (1, 0), (0, 1), (0, 0)]


@pytest.mark.parametrize("verdict", COUNTS)
def test_pairs_and_bias_agree_on_a_clear_case(db, connection, verdict):
    rows = [
        (z, t, y, n)
        for z, table in enumerate(COUNTS[verdict])
        for (t, y), n in zip(CELLS, table, strict=True)
    ]
    counts = pd.DataFrame(rows, columns=["z", "t", "y", "n"])
    connection.from_df(counts).create("counts")
    items = [["t"] * t + ["y"] * y for _, t, y, _ in rows]
    baskets = db.baskets(counts[["z", "n"]].assign(items=items), item="items", weight="n")

    pairs = baskets.pairs(stratify="z").df()
    report = db.bias("SELECT t, avg(y) FROM counts GROUP BY t", covariates="z", weight="n")
    assert pairs[["lhs", "rhs", "verdict"]].to_numpy().tolist() == [["t", "y", verdict]]
    assert [row.verdict for row in report._details.comparisons] == [verdict]
