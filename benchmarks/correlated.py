"""The top 100 itemsets by likelihood ratio: python -m benchmarks.correlated [DATA ...]

The peer lists every itemset of 2 to 4 items with pyfim, which also works out each one's lift, and
scores them with NumPy. `fully_correlated` is then timed beside `pairs`.
"""

import gc
import sys
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.data import QUEST_20M, in_memory
from benchmarks.harness import Clock, print_row, race, run_once
from benchmarks.pairs import TOP, best, fingerprint
from benchmarks.peers import basket_lists

# The aim is the lowest at which the peer finishes in a minute. The last can go lower.
MIN_COUNTS = {"retail": 2, "online_retail": 24, "movielens": 6, QUEST_20M: 10}
MAX_LEN = 4


def search(clock: Clock, name: str, verb: str, options: dict[str, Any]) -> Any:
    from corrsql import connect

    connection = in_memory(name)
    with clock:
        baskets = connect(connection).baskets("lines", basket="basket", item="item")
        found = getattr(baskets, verb)(**options)
    found.relation.create("found")
    return fingerprint(connection, "[lhs, rhs]" if verb == "pairs" else "itemset")


def ours(clock: Clock, name: str, min_count: int) -> Any:
    return search(
        clock, name, "correlated", {"min_count": min_count, "max_len": MAX_LEN, "top": TOP}
    )


def pyfim(clock: Clock, name: str, min_count: int) -> Any:
    import fim

    connection = in_memory(name)
    gc.disable()
    with clock:
        baskets = basket_lists(connection)
        with clock.part("mining"):
            listed = fim.fpgrowth(
                baskets, supp=-min_count, zmin=2, zmax=MAX_LEN, report="ae", eval="b", thresh=-1e9
            )
        count = np.fromiter((row[1] for row in listed), float, len(listed))
        log2_lift = np.fromiter((row[2] for row in listed), float, len(listed))
        places, scores = best(count, count / 2**log2_lift, len(baskets))
        itemsets = [sorted(listed[place][0]) for place in places]
        found = pd.DataFrame({"itemset": itemsets, "likelihood_ratio": scores})
        connection.from_df(found).create("found")
    clock.parts["itemsets"] = len(listed)
    return fingerprint(connection, "itemset")


def fully_correlated(clock: Clock, name: str) -> None:
    search(clock, name, "fully_correlated", {})


def pairs(clock: Clock, name: str) -> None:
    search(clock, name, "pairs", {})


def main(names: list[str]) -> None:
    heads = (
        "min_count",
        "Itemsets",
        "corrsql",
        "pyfim",
        "Its mining alone",
        "Ratio",
        "With defaults",
    )
    print_row("Data", *heads, header=True)
    for name in names or MIN_COUNTS:
        in_memory(name).close()
        least = MIN_COUNTS[name]
        clocks = race({"corrsql": ours, "pyfim": pyfim}, name, least, rounds=1, timeout=90)
        default = run_once(search, (name, "correlated", {}), timeout=120)
        if "pyfim" not in clocks:
            continue
        mine, peer = clocks["corrsql"], clocks["pyfim"]
        print_row(
            *(name, least, f"{peer.parts['itemsets']:,.0f}"),
            *(f"{clock.seconds:.1f} s, {clock.megabytes:,.0f} MB" for clock in (mine, peer)),
            *(f"{peer.parts['mining']:.1f} s", f"{peer.seconds / mine.seconds:.1f}x"),
            f"{default[0].seconds:.1f} s" if default else "failed",
        )
    if not names or "movielens" in names:
        clocks = race({"pairs": pairs, "fully_correlated": fully_correlated}, "movielens")
        short, full = (clock.seconds for clock in clocks.values())
        print(
            f"\nMovieLens: fully_correlated {full:.2f} s, pairs {short:.2f} s, {full / short:.1f}x"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
