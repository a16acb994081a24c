"""The main job, a long table to rules, beside rusket: to a table, and to a pandas frame."""

import argparse
import gc
import warnings
from typing import Any

from benchmarks import peers
from benchmarks.data import GROCER, database, in_memory
from benchmarks.harness import Clock, geometric_mean, print_row, race

CASES = [
    ("retail", 0.001, 0.5),
    ("T10I4D100K", 0.001, 0.5),
    ("online_retail", 0.01, 0.5),
    ("mushroom", 0.25, 0.8),
    ("chess", 0.8, 0.9),
    (GROCER, 0.0005, 0.1),
]


def fingerprint(connection: Any, lhs: str, rhs: str, support: str) -> Any:
    """The number of rules, and a hash of each one's sides and support."""
    sides = ", ".join(f"list_sort({side}::VARCHAR[])" for side in (lhs, rhs))
    count = f"round({support} * (SELECT count(DISTINCT basket) FROM lines))::BIGINT"
    return connection.sql(f"SELECT count(*), sum(hash({sides}, {count})) FROM found").fetchall()


def corrsql(clock: Clock, name: str, support: float, confidence: float, to_frame: bool) -> Any:
    from corrsql import DataWarning, connect

    warnings.simplefilter("ignore", DataWarning)
    connection = in_memory(name)
    with clock:
        baskets = connect(connection).baskets("lines", basket="basket", item="item")
        rules = baskets.rules(support, min_confidence=confidence)
        # A large result names its sides only when they are read, so they are read here.
        frame = rules.df() if to_frame else rules.relation.create("found")
    if to_frame:
        connection.from_df(frame).create("found")
    return fingerprint(connection, "lhs", "rhs", "support")


def rusket(clock: Clock, name: str, support: float, confidence: float, to_frame: bool) -> Any:
    from rusket import FPMiner, association_rules

    connection = in_memory(name)
    gc.disable()
    with clock:
        baskets, items, names, n = peers.coded(connection)
        miner = FPMiner(len(names)).add_chunk(baskets, items)
        least = (peers.least_count(support, n) - 0.5) / n
        found = miner.mine(least, column_names=names, method="fpgrowth")
        # It divides rounded supports, which would lose the rules that lie on the threshold.
        frame = association_rules(
            found,
            n,
            min_threshold=confidence - 1e-12,
            return_metrics=["support", "confidence", "lift", "leverage"],
        )
        if not to_frame:
            peers.store_rules(connection, frame)
    if to_frame:
        peers.store_rules(connection, frame)
    return fingerprint(connection, "antecedents", "consequents", "support")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    print_row("Data", "Support", "Confidence", "To a table", "To a frame", header=True)
    ratios: dict[bool, list[float]] = {False: [], True: []}
    for case in CASES:
        database(case[0])
        cells = []
        for to_frame, so_far in ratios.items():
            clocks = race({"corrsql": corrsql, "rusket": rusket}, *case, to_frame, rounds=rounds)
            ours, theirs = (clock.seconds for clock in clocks.values())
            so_far.append(theirs / ours)
            cells.append(f"{ours:.2f} s, {theirs:.2f} s: {so_far[-1]:.2f}x")
        print_row(*case, *cells)
    print_row("Geometric mean", "", "", *(f"{geometric_mean(r):.2f}x" for r in ratios.values()))
