"""The itemset suite beside pyfim, rusket and mlxtend."""

import argparse
import warnings
from functools import partial
from typing import Any

from benchmarks import peers
from benchmarks.data import QUEST_20M, database, in_memory
from benchmarks.harness import Clock, geometric_mean, print_row, race

CASES = [
    ("retail", 0.001),
    ("retail", 0.0002),
    ("T10I4D100K", 0.001),
    ("T10I4D100K", 0.0002),
    ("online_retail", 0.01),
    ("mushroom", 0.1),
    ("chess", 0.6),
    ("connect", 0.9),
    (QUEST_20M, 0.001),
]


def _baskets(name: str) -> tuple[Any, Any]:
    """A connection with `lines`, and a call that reads them as baskets."""
    from corrsql import DataWarning, connect

    warnings.simplefilter("ignore", DataWarning)
    connection = in_memory(name)
    return connection, lambda: connect(connection).baskets("lines", basket="basket", item="item")


def corrsql(
    clock: Clock, name: str, support: float, algorithm: str = "auto", kind: str = "all"
) -> Any:
    connection, baskets = _baskets(name)
    with clock:
        found = baskets().itemsets(support, algorithm=algorithm, kind=kind)
    # The result is already a table, with names and in order. This only names it for the check.
    found.relation.create("found")
    return peers.fingerprint(connection)


PEERS = {
    "pyfim": partial(peers.pyfim, method="eclat"),
    "rusket, streamed": partial(peers.rusket, method="fpgrowth"),
    "rusket, one-hot": peers.rusket_one_hot,
    "mlxtend": peers.mlxtend,
}
# At 20M rows mlxtend and the one-hot frame do not fit, and pyfim's FP-growth beats its Eclat.
LARGE_PEERS = {
    "pyfim": partial(peers.pyfim, method="fpgrowth"),
    "rusket, streamed": PEERS["rusket, streamed"],
}


def cell(clock: Clock | None) -> str:
    if clock is None:
        return "not run"
    mining = f" ({clock.parts['mining']:.2f})" if clock.parts else ""
    return f"{clock.seconds:.2f}{mining}, {clock.megabytes:,.0f} MB"


def itemsets(cases: list[int], rounds: int, wanted: list[str]) -> None:
    print("Seconds table to table (mining alone), and peak memory.\n")
    print_row("Data", "Support", "corrsql", *PEERS, "Against the fastest", header=True)
    ratios: dict[str, list[float]] = {name: [] for name in [*PEERS, "the fastest"]}
    for name, support in (CASES[number] for number in cases):
        database(name)
        rivals = LARGE_PEERS if name == QUEST_20M else PEERS
        rivals = {peer: rival for peer, rival in rivals.items() if peer in wanted}
        clocks = race({"corrsql": corrsql, **rivals}, name, support, rounds=rounds)
        ours = clocks.pop("corrsql")
        clocks["the fastest"] = min(clocks.values(), key=lambda clock: clock.seconds)
        for peer, clock in clocks.items():
            ratios[peer].append(clock.seconds / ours.seconds)
        cells = (cell(clocks.get(peer)) for peer in PEERS)
        print_row(
            name, f"{support * 100:g}%", cell(ours), *cells, f"{ratios['the fastest'][-1]:.2f}x"
        )
    print()
    for peer, values in ratios.items():
        if values:
            print(f"Against {peer}: {geometric_mean(values):.2f}x over {len(values)} cases.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, nargs="*", default=range(len(CASES)))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=list(PEERS))
    options = parser.parse_args()
    itemsets(options.cases, options.rounds, options.peers)
