"""The macros give Python's verdicts, where each of the guards has a say."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import kinds
from tests.macros.calls import call

CASES = {
    "till": (lambda rng: kinds.at_a_till(kinds.by_store(rng, 5000, 8)), {"stratify": "store"}),
    "errands": (lambda rng: kinds.by_errands(rng, errands=3), {"stratify": "basket_size"}),
    "customers": (lambda rng: kinds.regulars(rng, 200, items=12), {"stratify": "store"}),
}


@pytest.mark.parametrize("name", CASES)
def test_the_same_verdicts(connection, db, name):
    draw, asked = CASES[name]
    rng, asked = (
        np.random.default_rng(0),
        asked | {"min_count": 20, "max_len": 3, "min_effect": 1.2},
    )
    connection.from_df(kinds.lines([kinds.planted(rng, draw(rng), 4)])).create("sales")
    columns = {"basket": "basket", "item": "item"}
    if name == "customers":
        columns["customer"] = "customer"
    db.install()
    expected = db.baskets("sales", **columns).rules(**asked).df()
    found = connection.sql(call("rules", "sales", **columns, **asked)).df()
    assert expected.verdict.nunique() > 1
    names = ["count", "adjusted_lift", "adjusted_p", "verdict"]
    pd.testing.assert_frame_equal(found[names], expected[names], check_dtype=False)
