"""corrsql_itemsets on the itemset suite, beside the Python path and the fastest peers."""

import argparse
from typing import Any

from benchmarks import itemsets, peers
from benchmarks.data import QUEST_20M, database, in_memory
from benchmarks.harness import Clock, geometric_mean, print_row, race

DENSE = ("mushroom", "chess", "connect")


def macro(clock: Clock, name: str, support: float, kind: str = "all") -> Any:
    import corrsql

    connection = in_memory(name)
    corrsql.connect(connection).install()
    with clock:
        connection.execute(
            f"""CREATE TABLE found AS FROM corrsql_itemsets(
                    'lines', basket := 'basket', item := 'item', min_support := {support},
                    kind := '{kind}'
                )"""
        )
    return peers.fingerprint(connection)


def main(cases: list[int], rounds: int) -> None:
    print("Seconds table to table, and peak memory.\n")
    titles = "Macro", "Python path", "Fastest peer", "Macro's time over Python's", "Over the peer's"
    print_row("Data", "Support", *titles, header=True)
    ratios: dict[str, list[tuple[float, float]]] = {"sparse": [], "dense": []}
    for name, support in (itemsets.CASES[number] for number in cases):
        database(name)
        rivals = itemsets.LARGE_PEERS if name == QUEST_20M else itemsets.PEERS
        # mlxtend and the one-hot frame are never the fastest.
        rivals = {peer: rivals[peer] for peer in itemsets.LARGE_PEERS}
        contenders = {"macro": macro, "python": itemsets.corrsql, **rivals}
        clocks = race(contenders, name, support, rounds=rounds, once_if_slower_than=2)
        ours, python = clocks.pop("macro"), clocks.pop("python")
        fastest = min(clocks, key=lambda peer: clocks[peer].seconds)
        over = ours.seconds / python.seconds, ours.seconds / clocks[fastest].seconds
        ratios["dense" if name in DENSE else "sparse"].append(over)
        print_row(
            name,
            f"{support * 100:g}%",
            itemsets.cell(ours),
            itemsets.cell(python),
            f"{clocks[fastest].seconds:.2f} ({fastest})",
            *(f"{ratio:.2f}" for ratio in over),
        )
    print()
    for kind, found in ratios.items():
        if found:
            python, peer = map(geometric_mean, zip(*found, strict=True))
            print(f"{len(found)} {kind} cases: {python:.2f} of Python's, {peer:.2f} of the peer's.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, nargs="*", default=range(len(itemsets.CASES)))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    main(options.cases, options.rounds)
