"""Repeats the experiment behind Table XII of Duan et al. (2014), on simulated causes and effects.

    python examples/choosing_a_measure.py [SEED ...]

Each measure ranks the itemsets of 100,000 baskets, and is marked on its top k, where k is the
number of itemsets that are truly correlated. benchmarks/README.md has the outcome.
"""

import sys
import warnings

import pandas as pd

import corrsql
from corrsql.synthetic.causal import CauseAndEffect

# The paper's precision at k, in the order of its table.
PAPER = {
    "support": 0.2131,
    "simplified_chi_square": 0.0,
    "probability_ratio": 0.0,
    "is_measure": 0.0,
    "scws": 0.0,
    "leverage": 0.3572,
    "two_way_support": 0.3311,
    "likelihood_ratio": 0.3074,
    "scwcc": 0.1914,
    "bcpnn": 0.0810,
}
SHOWN = ["mean_count", "mean_length", "precision_at_k", "mean_average_precision"]


def experiment(simulation: CauseAndEffect) -> pd.DataFrame:
    with (
        corrsql.connect() as db,
        warnings.catch_warnings(action="ignore", category=corrsql.DataWarning),
    ):
        baskets = db.baskets(simulation.lines(), basket="basket", item="item")
        # As in the paper, an itemset may be of any length, and seen only once.
        marks = baskets.compare_measures(
            list(PAPER), truth=simulation.truth(), min_count=1, max_len=None
        )
        for note in marks.summary.notes:
            print(note)
        return marks.df().set_index("measure")[SHOWN]


def main(seeds: list[int]) -> None:
    runs = pd.concat([experiment(CauseAndEffect(seed=seed)) for seed in seeds])
    table = runs.groupby("measure", sort=False).mean().assign(papers_precision=pd.Series(PAPER))
    print(table.round(3).to_string())

    sound = table.loc[["leverage", "two_way_support", "likelihood_ratio", "scwcc", "bcpnn"]]
    unbounded = table.loc[["simplified_chi_square", "probability_ratio", "is_measure", "scws"]]
    findings = {
        "Measures without P4 find no true itemset": unbounded.precision_at_k.max() == 0,
        "They choose long itemsets that are seen once": unbounded.mean_count.max() == 1
        and unbounded.mean_length.min() > sound.mean_length.max(),
        "From leverage to BCPNN, the itemsets get rarer": sound.mean_count.is_monotonic_decreasing,
        "They also get longer": sound.mean_length.is_monotonic_increasing,
        "Precision falls in the same order": sound.precision_at_k.is_monotonic_decreasing,
        "Leverage beats support": table.precision_at_k["leverage"]
        > table.precision_at_k["support"],
    }
    print()
    for finding, holds in findings.items():
        print(f"{finding}: {'as in the paper' if holds else 'NOT so here'}.")


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [0])
