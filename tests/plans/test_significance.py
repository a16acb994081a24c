from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from statsmodels.stats.multitest import multipletests

from tests import oracle
from tests.plans import brute

METHODS = {"bonferroni": "bonferroni", "holm": "holm", "bh": "fdr_bh"}


def corrected(p_values, hypotheses, correction):
    """The hypotheses that were not reached count as having p = 1."""
    padded = [*p_values.values(), *[1] * (hypotheses - len(p_values))]
    return dict(zip(p_values, multipletests(padded, method=METHODS[correction])[1], strict=False))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("correction", METHODS)
def test_pairs_equal_statsmodels(db, correction, sign):
    random = np.random.default_rng(1)
    tastes = random.beta(0.6, 1.5, (3, 14))
    baskets = [np.flatnonzero(random.random(14) < tastes[k % 3]).tolist() for k in range(200)]
    p_values = {
        pair: brute.score("fisher_p", count, margins, len(baskets))
        for pair, (count, *margins) in brute.tables(baskets, sign).items()
        if pair[0] < pair[1]
    }
    items = len(set().union(*baskets))
    hypotheses = items * (items - 1) // 2
    expected = {p: v for p, v in corrected(p_values, hypotheses, correction).items() if v <= 0.05}
    options = {"alpha": 0.05, "correction": correction}
    options["direction"] = "positive" if sign > 0 else "negative"

    assert 3 <= len(expected) < len(p_values)
    for measure, top, rows in [("leverage", None, 1), ("conviction", None, 2), ("phi", 3, 0)]:
        result = db.baskets(baskets).pairs(measure, top=top, **options)
        assert len(result) == (top or rows * len(expected))
        assert result.summary.parameters["hypotheses"] == hypotheses
        for row in result.df().itertuples():
            assert row.corrected_p == pytest.approx(expected[tuple(sorted((row.lhs, row.rhs)))])


def possible_tables(items, length, left, right, max_rhs):
    return len(
        {
            frozenset((lhs, rhs))
            for itemset in combinations(items, length)
            for size in range(1, min(length - 1, max_rhs or length) + 1)
            for rhs in combinations(itemset, size)
            for lhs in [tuple(item for item in itemset if item not in rhs)]
            if set(lhs) <= set(left or items) and set(rhs) <= set(right or items)
        }
    )


@pytest.mark.parametrize(
    ("correction", "left", "right", "max_rhs"),
    [
        ("holm", None, None, None),
        ("bh", None, None, 1),
        ("bonferroni", "abcde", "cdefg", None),
        ("holm", None, "abc", 2),
    ],
)
def test_rules_share_alpha_by_length(db, correction, left, right, max_rhs):
    random, items = np.random.default_rng(2), list("abcdefg")
    baskets = [[i for i in items if random.random() < (0.2, 0.65)[k % 2]] for k in range(160)]
    baskets.append(["rare"])
    rules = {
        (lhs, rhs): hypergeom.sf(count - 1, len(baskets), *margins)
        for (lhs, rhs), (count, *margins) in oracle.rules(oracle.frequent(baskets, 5, 4)).items()
        if set(lhs) <= set(left or items) and set(rhs) <= set(right or items)
        if len(rhs) <= (max_rhs or 4)
    }
    expected, total = {}, 0
    for length in (2, 3, 4):
        family = {frozenset(rule): p for rule, p in rules.items() if len(sum(rule, ())) == length}
        hypotheses = possible_tables([*items, "rare"], length, left, right, max_rhs)
        adjusted = corrected(family, hypotheses, correction)
        total += hypotheses
        for rule in rules:
            if (value := adjusted.get(frozenset(rule), 1) * 2 ** (length - 1)) <= 0.05:
                expected[rule] = value

    sides = {"lhs": left and list(left), "rhs": right and list(right), "max_rhs": max_rhs}
    result = db.baskets(baskets).rules(min_count=5, max_len=4, correction=correction, **sides)
    found = {(tuple(r.lhs), tuple(r.rhs)): r.corrected_p for r in result.df().itertuples()}
    assert 0 < len(expected) < len(rules)
    assert found == pytest.approx(expected)
    assert result.summary.parameters["hypotheses"] == total


@pytest.mark.parametrize("correction", METHODS)
def test_independent_items_are_reported_in_at_most_alpha_of_the_runs(db, correction):
    runs, alpha = 300, 0.1
    holds = np.random.default_rng(3).random((runs, 200, 8)) < np.linspace(0.1, 0.6, 8)
    lines = pd.DataFrame(np.argwhere(holds), columns=["run", "basket", "item"])
    # A basket with no item still counts.
    empty = pd.DataFrame(np.argwhere(~holds.any(axis=2)), columns=["run", "basket"])
    opened = db.baskets(pd.concat([lines, empty]), basket=["run", "basket"], item="item")
    options = {"alpha": alpha, "by": "run"}

    assert opened.pairs(correction="none", **options).df().run.nunique() > runs / 2
    for found in (
        opened.pairs(correction=correction, **options),
        opened.pairs(correction=correction, direction="negative", **options),
        opened.rules(min_count=5, max_len=3, correction=correction, **options),
    ):
        assert 0 < found.df().run.nunique() <= alpha * runs
