"""Agrawal and Srikant's comparison of their three algorithms, with `auto` beside them."""

from typing import Any

from benchmarks.data import database, in_memory
from benchmarks.harness import Clock, print_row, run_once
from corrsql.parameters import ALGORITHMS

DATA, SUPPORTS = "T10I4D100K", (0.02, 0.0075, 0.0025)


def mine(clock: Clock, support: float, algorithm: str) -> Any:
    from corrsql import connect

    connection = in_memory(DATA)
    with clock:
        baskets = connect(connection).baskets("lines", basket="basket", item="item")
        found = baskets.itemsets(support, algorithm=algorithm)
    return len(found), found.summary.levels


if __name__ == "__main__":
    database(DATA)
    print_row("Support", "Itemsets", *ALGORITHMS, header=True)
    for support in SUPPORTS:
        runs = [run_once(mine, (support, algorithm), timeout=600) for algorithm in ALGORITHMS]
        (size,) = {answer[0] for _, answer in runs}
        print_row(f"{support:.2%}", f"{size:,}", *(f"{clock.seconds:.2f}" for clock, _ in runs))
    print(f"\nEach pass at {SUPPORTS[-1]:.2%}:\n")
    print_row("Level", "Candidates", "Frequent", *ALGORITHMS[1:], header=True)
    for passes in zip(*(answer[1] for _, answer in runs[1:]), strict=True):
        sizes = (f"{count:,}" for count in (passes[0].candidates, passes[0].survivors))
        print_row(passes[0].length, *sizes, *(f"{level.seconds:.2f}" for level in passes))
