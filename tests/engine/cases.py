"""One set of cases, each with its answer by brute force, for DuckDB, the macros and Spark.

A case takes `call(verb, **arguments)`, which mines the table `sales` and gives the rows as dicts.
"""

from collections import Counter

import pytest
from scipy.stats import hypergeom

from tests import oracle
from tests.plans import brute
from tests.shops import baskets_of, items_of, random_shop

SHOP = random_shop(1)


def baskets(by=None, weight=None):
    """Each group's baskets as sets, with each repeated by its weight."""
    groups = baskets_of(SHOP, by, weight).items()
    return {key: [one.items for one in held for _ in range(one.weight)] for key, held in groups}


ALL = baskets()[()]


def itemsets_in(rows):
    return {tuple(row["itemset"]): row["count"] for row in rows}


def tables_in(rows):
    return {
        tuple(tuple(sorted(items_of(row[side]))) for side in ("lhs", "rhs")): (
            row["count"],
            row["lhs_count"],
            row["rhs_count"],
        )
        for row in rows
    }


def frequent_itemsets(call):
    expected = sorted(oracle.frequent(ALL, 25).items(), key=lambda row: (-row[1], row[0]))
    assert list(itemsets_in(call("itemsets", min_support=0.05)).items()) == expected


def closed_itemsets_with_an_item(call):
    rows = call("itemsets", min_count=40, kind="closed", contains="p0", measures="bond")
    closed = oracle.of_kind(oracle.frequent(ALL, 40), "closed")
    assert itemsets_in(rows) == {items: count for items, count in closed.items() if "p0" in items}
    for row in rows:
        assert row["bond"] == row["count"] / sum(not one.isdisjoint(row["itemset"]) for one in ALL)


def weighted_rules_by_group(call):
    asked = {"min_support": 0.1, "min_confidence": 0.6, "max_len": 3}
    rows = call("rules", by="store", weight="times", **asked)
    for (store,), held in baskets("store", "times").items():
        frequent = oracle.frequent(held, 1, 3)
        frequent = {items: count for items, count in frequent.items() if count / len(held) >= 0.1}
        found = tables_in(row for row in rows if row["store"] == store)
        assert found == oracle.rules(frequent, 0.6)


def significant_rules_for_one_item(call):
    rows = call("rules", min_count=30, max_len=3, rhs="p1", alpha=1e-12, correction="none")
    assert tables_in(rows) == {
        sides: table
        for sides, table in oracle.rules(oracle.frequent(ALL, 30, 3)).items()
        if sides[1] == ("p1",) and hypergeom.sf(table[0] - 1, len(ALL), *table[1:]) <= 1e-12
    }


def best_pairs(call):
    for sign, direction in (1, "positive"), (-1, "negative"):
        scores = [
            sign * brute.score("leverage", count, margins, len(ALL))
            for (one, other), (count, *margins) in brute.tables(ALL, sign).items()
            if one < other
        ]
        rows = call("pairs", measure="leverage", top=7, direction=direction)
        assert [sign * row["leverage"] for row in rows] == pytest.approx(sorted(scores)[:-8:-1])


def pairs_within_strata(call):
    strata = baskets("season").values()
    for row in call("pairs", top=6, stratify="season"):
        agreeing = differing = 0
        for held in strata:
            cells = Counter((row["lhs"] in one, row["rhs"] in one) for one in held)
            agreeing += cells[True, True] * cells[False, False] / len(held)
            differing += cells[True, False] * cells[False, True] / len(held)
        assert row["adjusted_odds_ratio"] == pytest.approx(agreeing / differing)


def pairs_within_sizes(call):
    for row in call("pairs", top=6, stratify="basket_size"):
        common, rare = sorted(("lhs", "rhs"), key=lambda side: -row[f"{side}_count"])
        cells = Counter(
            (len(one - {row[common]}), row[common] in one, row[rare] in one) for one in ALL
        )
        leans = [
            cells[size, True, True] * cells[size, False, False]
            - cells[size, True, False] * cells[size, False, True]
            for size in range(10)
        ]
        assert row["strata_positive"] == sum(lean > 0 for lean in leans)
        assert row["strata_negative"] == sum(lean < 0 for lean in leans)


def correlated_itemsets(call):
    scores = brute.scored_itemsets(ALL, "likelihood_ratio", 20, 3)
    rows = call("correlated", top=10, max_len=3, min_count=20)
    best = sorted(scores, key=scores.get, reverse=True)[:10]
    assert list(itemsets_in(rows)) == best


def fully_correlated_itemsets(call):
    kept = brute.fully_correlated(brute.scored_itemsets(ALL, "likelihood_ratio", 3, 4), 2)
    maximal = {one for one in kept if not any(set(one) < set(other) for other in kept)}
    assert set(itemsets_in(call("fully_correlated", threshold=2, max_len=4))) == maximal
    assert max(map(len, maximal)) > 2


CLAIMS = ("holds", "weakens", "appears")


def findings_are_productive_rules(call):
    rules = call("rules", min_count=5, max_len=3, max_rhs=1, productive=True, stratify="season")
    passed = [frozenset([*row["lhs"], *row["rhs"]]) for row in rules if row["verdict"] in CLAIMS]
    held = {items for items in passed if passed.count(items) == len(items)}
    rows = call("findings", stratify="season", top=None)
    found = {frozenset([*row["lhs"], *row["rhs"]]) for row in rows}
    assert {items for items in held if len(items) == 2} < found <= held and len(found) == len(rows)


CASES = [
    findings_are_productive_rules,
    frequent_itemsets,
    closed_itemsets_with_an_item,
    weighted_rules_by_group,
    significant_rules_for_one_item,
    best_pairs,
    pairs_within_strata,
    pairs_within_sizes,
    correlated_itemsets,
    fully_correlated_itemsets,
]


def through_python(db):
    def call(verb, weight=None, **arguments):
        opened = db.baskets("sales", basket="invoice", item="product", weight=weight)
        frame = getattr(opened, verb)(**arguments).df()
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
        assert rows
        return rows

    return call
