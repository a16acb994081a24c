"""Duan et al.'s mean average precision of each measure's pairs, on their simulated data.

A pair is true if one of its items leads to the other by a chain of causes. The overall figure ranks
all the pairs in one list. The one per item, their "mean personal MAP", ranks each item's partners,
and takes the mean over the items that have a true one. A true pair that is not listed scores 0.
"""

import statistics
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable

import corrsql
from benchmarks.harness import print_row
from corrsql.synthetic.causal import CauseAndEffect

MEASURES = (
    *(
        "support",
        "any_confidence",
        "all_confidence",
        "bond",
        "simplified_chi_square",
        "probability_ratio",
    ),
    *(
        "leverage",
        "likelihood_ratio",
        "bcpnn",
        "scwcc",
        "is_measure",
        "two_way_support",
        "scws",
        "phi",
    ),
    *("relative_risk", "odds_ratio", "conviction", "added_value"),
)
SEEDS = range(5)


def average_precision(ranked: Iterable[object], true: Collection[object]) -> float:
    places = [place for place, each in enumerate(ranked, 1) if each in true]
    return sum(hits / place for hits, place in enumerate(places, 1)) / len(true)


def precisions(
    baskets: corrsql.Baskets, measure: str, true: set[frozenset[int]]
) -> tuple[float, float]:
    found = baskets.pairs(measure, min_count=1, per_item=100).relation.select("lhs, rhs").fetchall()
    lists, partners = defaultdict(list), defaultdict(set)
    for item, partner in found:
        lists[item].append(partner)
    for pair in true:
        for item in pair:
            partners[item] |= pair - {item}
    per_item = statistics.fmean(average_precision(lists[item], partners[item]) for item in partners)
    return average_precision(dict.fromkeys(map(frozenset, found)), true), per_item


def main() -> None:
    warnings.simplefilter("ignore", corrsql.DataWarning)
    figures = defaultdict(list)
    for seed in SEEDS:
        simulated = CauseAndEffect(seed=seed)
        true = {frozenset(each) for each in simulated.truth()["itemset"] if len(each) == 2}
        with corrsql.connect() as db:
            baskets = db.baskets(simulated.lines(), basket="basket", item="item")
            for measure in MEASURES:
                figures[measure].append(precisions(baskets, measure, true))
    print_row("Measure", "Overall", "Per item", header=True)
    for measure, found in figures.items():
        print_row(measure, *(f"{statistics.fmean(each):.3f}" for each in zip(*found, strict=True)))


if __name__ == "__main__":
    main()
