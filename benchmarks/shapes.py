"""Itemsets on other shapes of data than the main suite has, beside the fastest peers."""

import argparse
from functools import partial

from benchmarks import itemsets, peers
from benchmarks.data import SHAPES, database
from benchmarks.harness import geometric_mean, print_row, race

PEERS = {
    "pyfim, Eclat": partial(peers.pyfim, method="eclat"),
    "pyfim, FP-growth": partial(peers.pyfim, method="fpgrowth"),
    "rusket, Eclat": partial(peers.rusket, method="eclat"),
    "rusket, FP-growth": partial(peers.rusket, method="fpgrowth"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    print_row("Shape", "Support", "corrsql", "The fastest peer", "Speed against it", header=True)
    ratios = []
    for name, shape in SHAPES.items():
        database(name)
        contenders = {"corrsql": itemsets.corrsql, **PEERS}
        clocks = race(
            contenders, name, shape.support, rounds=rounds, timeout=15, once_if_slower_than=1
        )
        ours = clocks.pop("corrsql").seconds
        peer, theirs = min(
            ((key, each.seconds) for key, each in clocks.items()), key=lambda x: x[1]
        )
        ratios.append(theirs / ours)
        figures = f"{ours:.2f}", f"{theirs:.2f} ({peer})", f"{ratios[-1]:.2f}x"
        print_row(name, f"{shape.support:.1%}", *figures)
    print(f"\nGeometric mean: {geometric_mean(ratios):.2f}x.")


if __name__ == "__main__":
    main()
