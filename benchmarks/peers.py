"""Other miners, table to table: from `lines` to a DuckDB table of named itemsets and counts.

Each is given its cheapest ordinary conversion in and out, and Python's cyclic garbage collector
is paused for it, since it would otherwise spend much of its time there.
"""

import gc
import math
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

from benchmarks.data import in_memory
from benchmarks.harness import Clock


def fingerprint(connection: duckdb.DuckDBPyConnection, table: str = "found") -> Any:
    """The number of itemsets of two or more items, their counts' sum and a hash of them all.

    Single items are left out because pyfim omits one that is in every basket.
    """
    return connection.sql(
        f"""SELECT count(*), sum(count)::BIGINT,
                bit_xor(hash(list_sort(itemset::VARCHAR[]), count::BIGINT))
            FROM {table} WHERE len(itemset) > 1"""
    ).fetchall()[0]


def least_count(support: float, n: int) -> int:
    guess = math.ceil(support * n)
    return next(count for count in (guess - 1, guess, guess + 1) if count / n >= support)


def basket_lists(connection: duckdb.DuckDBPyConnection) -> list[list[str]]:
    rows = connection.sql("SELECT list(item) FROM lines GROUP BY basket").fetchall()
    return [row[0] for row in rows]


def store(connection: duckdb.DuckDBPyConnection, itemsets: Any, counts: Any) -> None:
    table = pa.table({"itemset": pa.array(itemsets, pa.list_(pa.string())), "count": counts})
    connection.from_arrow(table).create("found")


def pyfim(clock: Clock, name: str, support: float, method: str, kind: str = "all") -> Any:
    import fim

    connection = in_memory(name)
    gc.disable()
    with clock:
        baskets = basket_lists(connection)
        with clock.part("mining"):
            least = least_count(support, len(baskets))
            target = {"all": "s", "closed": "c", "maximal": "m"}[kind]
            found = getattr(fim, method)(baskets, target=target, supp=-least, report="a")
        store(connection, [row[0] for row in found], [row[1] for row in found])
    return fingerprint(connection)


def coded(connection: duckdb.DuckDBPyConnection) -> tuple[Any, Any, list[str], int]:
    """Basket and item numbers as arrays, the items' names, and the number of baskets."""
    connection.execute(
        """CREATE TEMP TABLE names AS SELECT item, (row_number() OVER () - 1)::INTEGER AS code
           FROM (SELECT DISTINCT item FROM lines)"""
    )
    names = [row[0] for row in connection.sql("SELECT item FROM names ORDER BY code").fetchall()]
    rows = connection.sql("SELECT basket, code FROM lines JOIN names USING (item)").fetchnumpy()
    baskets, distinct = pd.factorize(rows["basket"])
    return baskets, rows["code"], names, len(distinct)


def rusket(clock: Clock, name: str, support: float, method: str) -> Any:
    from rusket import FPMiner

    connection = in_memory(name)
    gc.disable()
    with clock:
        baskets, items, names, n = coded(connection)
        miner = FPMiner(len(names)).add_chunk(baskets, items)
        with clock.part("mining"):
            least = least_count(support, n)
            found = miner.mine((least - 0.5) / n, column_names=names, method=method)
        store(connection, found["itemsets"], (found["support"] * n).round())
    return fingerprint(connection)


def mlxtend_itemsets(connection: duckdb.DuckDBPyConnection, support: float, clock: Clock) -> Any:
    from mlxtend.frequent_patterns import fpgrowth
    from scipy.sparse import csc_matrix

    baskets, items, names, n = coded(connection)
    matrix = csc_matrix((items >= 0, (baskets, items)), shape=(n, len(names)))
    onehot = pd.DataFrame.sparse.from_spmatrix(matrix, columns=names)
    with clock.part("mining"):
        return fpgrowth(onehot, (least_count(support, n) - 0.5) / n, use_colnames=True), n


def mlxtend(clock: Clock, name: str, support: float) -> Any:
    import mlxtend.frequent_patterns  # noqa: F401

    connection = in_memory(name)
    gc.disable()
    with clock:
        found, n = mlxtend_itemsets(connection, support, clock)
        store(connection, list(map(list, found["itemsets"])), (found["support"] * n).round())
    return fingerprint(connection)


def mlxtend_rules(
    connection: duckdb.DuckDBPyConnection, support: float, confidence: float, clock: Clock
) -> int:
    from mlxtend.frequent_patterns import association_rules

    found, n = mlxtend_itemsets(connection, support, clock)
    # mlxtend divides rounded supports, which loses rules that lie exactly on the threshold.
    rules = association_rules(found, n, min_threshold=confidence - 1e-12)
    for side in ("antecedents", "consequents"):
        rules[side] = list(map(list, rules[side]))
    store_rules(connection, rules)
    return len(rules)


def store_rules(connection: duckdb.DuckDBPyConnection, rules: pd.DataFrame) -> None:
    sides = ("antecedents", "consequents")
    columns = {name: rules[name] for name in rules if name not in sides}
    columns |= {side: pa.array(rules[side].to_list(), pa.list_(pa.string())) for side in sides}
    connection.from_arrow(pa.table(columns)).create("found")


def rusket_one_hot(clock: Clock, name: str, support: float) -> Any:
    """rusket as its own examples call it, by way of a one-hot frame."""
    import rusket

    connection = in_memory(name)
    gc.disable()
    with clock:
        onehot = rusket.from_transactions(connection.table("lines").df(), "basket", "item")
        n = len(onehot)
        with clock.part("mining"):
            found = rusket.mine(onehot, (least_count(support, n) - 0.5) / n, use_colnames=True)
        store(connection, found["itemsets"], (found["support"] * n).round())
    return fingerprint(connection)
