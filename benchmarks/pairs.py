"""The top 100 pairs by likelihood ratio, table to table: python -m benchmarks.pairs [DATA ...]

Every contender is told no least count, counts a repeated line once, and stores named pairs.
"""

import sys
import warnings
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from benchmarks.data import QUEST_20M, in_memory
from benchmarks.harness import Clock, geometric_mean, print_row, race
from benchmarks.peers import coded

CASES = ("retail", "online_retail", "movielens", QUEST_20M)
TOP = 100


def fingerprint(connection: duckdb.DuckDBPyConnection, items: str = "[lhs, rhs]") -> Any:
    """Each row's score; and its items, unless it ties at the cut."""
    return connection.sql(
        f"""SELECT round(likelihood_ratio, 4),
            CASE WHEN likelihood_ratio > min(likelihood_ratio) OVER () + 1e-6
                THEN list_sort({items}) END
        FROM found ORDER BY ALL"""
    ).fetchall()


def likelihood_ratio(count: Any, expected: Any, n: int) -> Any:
    rest = n - count
    return np.sign(count - expected) * (
        count * np.log(count / expected) + rest * np.log(np.maximum(rest, 1) / (n - expected))
    )


def best(count: Any, expected: Any, n: int) -> tuple[Any, Any]:
    """The places and the scores of the top rows, best first."""
    scores = likelihood_ratio(count, expected, n)
    places = np.argpartition(-scores, TOP)[:TOP]
    places = places[np.argsort(-scores[places])]
    return places, scores[places]


def ours(clock: Clock, name: str) -> Any:
    from corrsql import DataWarning, connect

    warnings.simplefilter("ignore", DataWarning)
    connection = in_memory(name)
    with clock:
        found = connect(connection).baskets("lines", basket="basket", item="item").pairs(top=TOP)
    found.relation.create("found")
    return fingerprint(connection)


def scipy_product(clock: Clock, name: str) -> Any:
    from scipy import sparse

    connection = in_memory(name)
    with clock:
        baskets, items, names, n = coded(connection)
        with clock.part("mining"):
            matrix = sparse.csr_array((np.ones(len(items), np.int32), (baskets, items)))
            matrix.data[:] = 1
            product = (matrix.T @ matrix).tocoo(copy=False)
            upper = product.row < product.col
            lhs, rhs, count = product.row[upper], product.col[upper], product.data[upper]
            counts = matrix.sum(axis=0).astype(float)
            places, scores = best(count, counts[lhs] * counts[rhs] / n, n)
        labels = np.array(names, dtype=object)
        sides = {"lhs": labels[lhs[places]], "rhs": labels[rhs[places]]}
        found = pd.DataFrame({**sides, "count": count[places], "likelihood_ratio": scores})
        connection.from_df(found).create("found")
    return fingerprint(connection)


def fastapriori(clock: Clock, name: str) -> Any:
    from fastapriori import find_associations

    connection = in_memory(name)
    with clock:
        baskets, items, names, n = coded(connection)
        lines = pd.DataFrame({"basket": baskets, "item": items})
        with clock.part("mining"):
            pairs = find_associations(lines, "basket", "item", sorted_by=None)
            pairs = pairs[pairs.item_A < pairs.item_B]
            counts = np.bincount(lines.drop_duplicates().item).astype(float)
            lhs, rhs = pairs.item_A.to_numpy(int), pairs.item_B.to_numpy(int)
            count = pairs.instances.to_numpy()
            places, scores = best(count, counts[lhs] * counts[rhs] / n, n)
        labels = np.array(names, dtype=object)
        sides = {"lhs": labels[lhs[places]], "rhs": labels[rhs[places]]}
        found = pd.DataFrame({**sides, "count": count[places], "likelihood_ratio": scores})
        connection.from_df(found).create("found")
    return fingerprint(connection)


def self_join(clock: Clock, name: str) -> Any:
    connection = in_memory(name)
    with clock:
        connection.execute(
            f"""CREATE TABLE found AS
            WITH names AS MATERIALIZED (
                SELECT item, (row_number() OVER ())::INTEGER AS code
                FROM (SELECT DISTINCT item FROM lines)
            ),
            held AS MATERIALIZED (SELECT DISTINCT basket, code FROM lines JOIN names USING (item)),
            items AS MATERIALIZED (SELECT code, count(*)::DOUBLE AS count FROM held GROUP BY code),
            pairs AS (
                SELECT a.code AS lhs, b.code AS rhs, count(*) AS count
                FROM held a JOIN held b ON a.basket = b.basket AND a.code < b.code
                GROUP BY ALL
            ),
            top AS (
                SELECT lhs, rhs, p.count, a.count * b.count / n AS expected,
                    p.count * ln(p.count / expected)
                        + (n - p.count) * ln((n - p.count) / (n - expected)) AS likelihood_ratio
                FROM pairs p JOIN items a ON a.code = lhs JOIN items b ON b.code = rhs,
                    (SELECT count(DISTINCT basket) AS n FROM lines)
                WHERE p.count > expected
                ORDER BY likelihood_ratio DESC
                LIMIT {TOP}
            )
            SELECT a.item AS lhs, b.item AS rhs, count, likelihood_ratio
            FROM top JOIN names a ON a.code = lhs JOIN names b ON b.code = rhs
            ORDER BY likelihood_ratio DESC"""
        )
    return fingerprint(connection)


PEERS = {"SciPy": scipy_product, "fastapriori": fastapriori, "self-join": self_join}


def main(names: list[str]) -> None:
    print_row("Data", "corrsql", *PEERS, "Against the fastest", header=True)
    ratios = []
    for name in names or CASES:
        in_memory(name).close()
        clocks = race({"corrsql": ours, **PEERS}, name, timeout=120, once_if_slower_than=3)
        ratios.append(
            min(clocks[peer].seconds for peer in PEERS if peer in clocks)
            / clocks["corrsql"].seconds
        )
        cells = (
            f"{clocks[one].seconds:.2f} s, {clocks[one].megabytes:,.0f} MB"
            if one in clocks
            else "–"
            for one in ("corrsql", *PEERS)
        )
        print_row(name, *cells, f"{ratios[-1]:.1f}x")
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
