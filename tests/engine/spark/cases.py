"""Calls that must give the same rows, in the same order, on every engine."""

import warnings

import numpy as np
import pandas as pd

from benchmarks.whole_shop import whole_shop
from corrsql.engine.strategies import forcing


def shop(db, **options):
    return db.baskets("sales", basket="invoice", item="product", **options)


def with_strata(rules):
    return [rules, rules.strata(top=2)]


def bias(db, query, **options):
    report = db.bias(query, **options)
    return [report.covariates, report.averages, report.effects, report.responsibility]


def in_use(db):
    """All that is done with rules once they are found, in one case since they share the mining."""
    rules = shop(db, where="season = 'dry'").rules(0.1, max_len=2, min_confidence=0.5)
    wet = shop(db, where="season = 'wet'")
    scored = rules.score(wet)
    return [
        rules.recommend(wet, top=2),
        scored,
        scored.changes(rules),
        rules.supporting("p0", "p1").df().sort_values(["invoice", "product"], ignore_index=True),
        rules.plot("matrix").data,
    ]


def refined(db):
    baskets = shop(db, time="make_date(2024, 1 + CAST(invoice % 5 AS INT), 9)")
    pairs = baskets.pairs("eb05", top=5, measures="ic025")
    few = pairs.filter("lift > 1").sort("count").top(3)
    return [few, few.trend("month").df().astype({"period": str})]


def accounted(db):
    """Every kind of cause. The shop is so small that nothing is sampled, which engines do apart."""
    made = whole_shop(1, baskets=2500, items=40)
    columns = ["basket", "item", "store", "temperature", "total", made.customer, made.time]
    baskets = db.baskets(
        made.lines[columns], basket="basket", item="item", customer=made.customer, time=made.time
    )
    pairs = baskets.pairs(top=25, stratify="auto")
    trend = pairs.top(2).trend("year").df().astype({"period": str})
    return [pairs, pairs.breakdown(), pairs.strata(top=1).df().drop(columns="stratum"), trend]


def findings(db):
    """Items 0 to 2 are a family, 4 stands in for 3, and 6 follows 5."""
    chance = np.random.default_rng(0)
    held = chance.random((3000, 9)) < 0.25
    held[:, :3] |= chance.random((len(held), 1)) < 0.2
    held[:, 4] &= ~held[:, 3]
    held[100:, 6] |= held[:-100, 5]
    basket, item = np.nonzero(held)
    lines = pd.DataFrame({"basket": basket, "item": item, "who": basket % 100, "price": item + 1.0})
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(basket // 100, "D")
    named = {"basket": "basket", "item": "item", "label": "name", "customer": "who", "time": "day"}
    baskets = db.baskets(lines.assign(day=day, name="no. " + lines["item"].astype(str)), **named)
    asked = {"stratify": None, "max_len": 2}
    found = [
        baskets.findings(value="price", sort="value", **asked),
        baskets.findings(direction="negative", **asked),
        baskets.findings(then="next", **asked),
    ]
    assert [list(each.df()["family"]) for each in found] == [[[0, 1, 2]], [[3, 4]], [[5, 6]]]
    return found


def by_fp_growth(db):
    with forcing(miner="fp_growth"):
        return [shop(db, weight="times").itemsets(0.03, by="season", kind="maximal")]


AISLES = {"p0": "fresh", "p1": "fresh", "p2": "frozen", "p3": "frozen"}

TICKS = pd.DataFrame({"tea": [1, 0, 1, 1, 0], "jam": [1, 1, 0, 1, 0], "a b": [0, 1, 1, 1, 0]})
ONEHOTS = [TICKS.assign(id=range(5)), TICKS > 0, TICKS.replace({0: "n", 1: "y"}).astype(str)]

CASES = {
    "fp_growth": by_fp_growth,
    "closed": lambda db: shop(db).itemsets(0.15, kind="closed", contains="p0", measures="all"),
    "classic": lambda db: shop(db).itemsets(0.1, algorithm="apriori_tid", contains=["p0"]),
    "nothing_frequent": lambda db: shop(db).itemsets(0.99).summary.notes,
    "records": lambda db: db.baskets(
        "sales", layout="records", item=["season", "price", "invoice"], bins={"invoice": 3}
    ).itemsets(min_count=5, max_len=1),
    "rules_by_group": lambda db: shop(db, weight="times", where="price > 0").rules(
        0.1, min_confidence=0.3, by="store", top=5, max_len=3
    ),
    "significant_rules": lambda db: shop(db).rules(
        0.1, rhs=["p1"], max_len=3, nonredundant=True, alpha=0.05
    ),
    "pairs": lambda db: shop(db).pairs(top=10, measures="all"),
    "negative_pairs": lambda db: db.baskets("sales", item=["store", "season"]).pairs(
        direction="negative"
    ),
    "stratify": lambda db: with_strata(shop(db).pairs(top=10, stratify="store", value="price")),
    "basket_size": lambda db: shop(db).pairs(top=5, stratify="basket_size"),
    "auto": accounted,
    "findings": findings,
    "then": lambda db: shop(
        db, customer="times", time="DATE '2024-01-01' + CAST(invoice % 50 AS INT)"
    ).rules(0.1, max_len=2, then="next", within="store", top=9),
    "sequences": lambda db: [
        shop(db, customer="times", time=time, label="product")
        .sequences(min_count=2, max_len=3, max_gap=gap, by="season", top=40)
        .filter("count > 1")
        for time, gap in (("DATE '2024-01-01' + CAST(invoice AS INT)", "9 days"), ("invoice", 9))
    ],
    "taxonomy": lambda db: shop(db).itemsets(0.2, taxonomy=AISLES, max_len=3, measures="bond"),
    "onehot": lambda db: [db.baskets(frame).itemsets(max_len=1) for frame in ONEHOTS],
    "in_use": in_use,
    "refined": refined,
    "compare_measures": lambda db: shop(db).compare_measures(
        ["leverage", "bcpnn"], top=5, max_len=2, truth=[["p0", "p1"], ["p2", "p3"]]
    ),
    "bias": lambda db: bias(
        db,
        "SELECT store, avg(CASE WHEN product = 'p1' THEN 1 ELSE 0 END) AS share "
        "FROM sales WHERE price > 0 GROUP BY store",
        covariates=["season"],
        exclude=["invoice", "product", "times"],
    ),
}


def assert_conforms(call, on_duckdb, on_spark):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected, found = call(on_duckdb), call(on_spark)
    assert len(expected)
    _assert_same(expected, found)


def _assert_same(expected, found):
    if hasattr(expected, "df"):
        assert found.summary.notes == expected.summary.notes
        expected, found = expected.df(), found.df()
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-7)
    elif isinstance(expected, list):
        for one, other in zip(expected, found, strict=True):
            _assert_same(one, other)
    else:
        assert found == expected
