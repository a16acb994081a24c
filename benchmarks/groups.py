"""Itemsets of 500 groups, table to table: python -m benchmarks.groups [DATA ...]

Each basket is dealt to one of 500 stores. The ungrouped run is given the least count at which it
finds about as many itemsets. The peers mine one store after another.
"""

import gc
import sys
import warnings
from itertools import chain
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from benchmarks.harness import Clock, print_row, race
from benchmarks.peers import least_count
from benchmarks.strata import with_stores

# A store's min_support, and the min_count of the ungrouped run.
CASES = {"retail": (0.02, 25), "T10I4D100K": (0.02, 23)}
STORES = 500


def fingerprint(connection: duckdb.DuckDBPyConnection) -> Any:
    """Single items are left out because pyfim omits one that is in every basket."""
    return connection.sql(
        """SELECT count(*), bit_xor(hash(store::INTEGER, list_sort(itemset), count::BIGINT))
           FROM found WHERE len(itemset) > 1"""
    ).fetchall()


def _mine(clock: Clock, connection: duckdb.DuckDBPyConnection, **arguments: Any) -> Any:
    from corrsql import connect

    with clock, warnings.catch_warnings(action="ignore"):
        baskets = connect(connection).baskets("lines", basket="basket", item="item")
        found = baskets.itemsets(**arguments)
    clock.parts["itemsets"] = len(found)
    return found


def grouped(clock: Clock, name: str) -> Any:
    connection = with_stores(name, STORES)
    _mine(clock, connection, min_support=CASES[name][0], by="store").relation.create("found")
    return fingerprint(connection)


def ungrouped(clock: Clock, name: str) -> None:
    _mine(clock, with_stores(name, STORES), min_count=CASES[name][1])


def _store(connection: duckdb.DuckDBPyConnection, found: dict[int, tuple[Any, Any]]) -> None:
    itemsets, counts = zip(*found.values(), strict=True)
    columns = {
        "store": np.repeat(list(found), list(map(len, counts))),
        "itemset": pa.array(chain.from_iterable(itemsets), pa.list_(pa.string())),
        "count": np.concatenate(counts),
    }
    connection.from_arrow(pa.table(columns)).create("found")


def pyfim(clock: Clock, name: str) -> Any:
    import fim

    connection = with_stores(name, STORES)
    gc.disable()
    with clock:
        stores: dict[int, list[list[str]]] = {}
        lists = connection.sql("SELECT store, list(item) FROM lines GROUP BY store, basket")
        for store, items in lists.fetchall():
            stores.setdefault(store, []).append(items)
        with clock.part("mining"):
            found = {
                store: fim.fpgrowth(baskets, supp=-least_count(CASES[name][0], len(baskets)))
                for store, baskets in stores.items()
            }
        _store(connection, {store: tuple(zip(*rows, strict=True)) for store, rows in found.items()})
    return fingerprint(connection)


def rusket(clock: Clock, name: str) -> Any:
    import pandas as pd
    from rusket import FPMiner

    connection = with_stores(name, STORES)
    gc.disable()
    with clock:
        lines, found = connection.sql("FROM lines").df(), {}
        for store, rows in lines.groupby("store"):
            (baskets, distinct), (items, names) = map(pd.factorize, (rows["basket"], rows["item"]))
            n, miner = len(distinct), FPMiner(len(names)).add_chunk(baskets, items.astype(np.int32))
            support = (least_count(CASES[name][0], n) - 0.5) / n
            mined = miner.mine(support, column_names=list(names), method="fpgrowth")
            found[store] = mined["itemsets"], (mined["support"] * n).round()
        _store(connection, found)
    return fingerprint(connection)


def main() -> None:
    contenders = {"grouped": grouped, "ungrouped": ungrouped, "pyfim": pyfim, "rusket": rusket}
    headings = ("500 groups", "Ungrouped", "Times as long", "pyfim", "rusket")
    print_row("Data", *headings, header=True)
    for name in sys.argv[1:] or CASES:
        clocks = race(
            contenders, name, once_if_slower_than=2, agree=lambda one, other: other in (None, one)
        )
        ours, whole, *peers = (clocks[key] for key in contenders)
        print_row(
            name,
            *(f"{c.seconds:.2f} s, {c.parts['itemsets']:,.0f} itemsets" for c in (ours, whole)),
            f"{ours.seconds / whole.seconds:.2f}x",
            *(f"{peer.seconds:.2f} s ({peer.seconds / ours.seconds:.1f}x)" for peer in peers),
        )


if __name__ == "__main__":
    main()
