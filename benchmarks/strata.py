"""10,000 rules checked across 100 strata: python -m benchmarks.strata [DATA ...]

Each basket is dealt to one of 100 stores. corrsql's check is the time that `stratify` adds to
mining. A peer is handed the rules, counts each distinct side once, and gives each rule's tables to
statsmodels. One counts with pandas; the other, tuned, with sorted arrays in NumPy.
"""

import sys
import warnings
from collections.abc import Callable
from functools import cache, partial, reduce
from operator import and_
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.data import in_memory
from benchmarks.harness import Clock, print_row, race

# At these supports there are a little over 10,000 rules.
CASES = {"retail": 0.0014, "online_retail": 0.0062, "groceries": 0.0027}
RULES, STRATA = 10_000, 100

# An itemset's count in each store.
Counter = Callable[[frozenset[str]], Any]


def with_stores(name: str, stores: int) -> duckdb.DuckDBPyConnection:
    connection = in_memory(name)
    connection.execute(
        f"""CREATE OR REPLACE TABLE lines AS
        SELECT *, (hash(basket) % {stores})::INTEGER AS store FROM lines"""
    )
    return connection


def mined(connection: duckdb.DuckDBPyConnection, name: str, **more: Any) -> Any:
    from corrsql import connect

    baskets = connect(connection).baskets("lines", basket="basket", item="item")
    with warnings.catch_warnings(action="ignore"):
        return baskets.rules(CASES[name], top=RULES, **more)


def fingerprint(found: pd.DataFrame) -> list[float]:
    usable = found[found["adjusted_odds_ratio"].between(0, np.inf, inclusive="neither")]
    logarithms = np.log(usable[["adjusted_odds_ratio", "adjusted_odds_ratio_low"]]).sum()
    # In sparse tables our adjusted_p is not statsmodels' χ², so it is left out.
    return [len(found), *logarithms, usable["homogeneity_p"].sum()]


def ours(clock: Clock, name: str) -> Any:
    import corrsql.api.database  # noqa: F401

    connection = with_stores(name, STRATA)
    with clock:
        found = mined(connection, name, stratify="store")
    return fingerprint(found.df())


def mining_alone(clock: Clock, name: str) -> None:
    import corrsql.api.database  # noqa: F401

    connection = with_stores(name, STRATA)
    with clock:
        mined(connection, name)


def pandas_counter(lines: pd.DataFrame, wanted: set[str]) -> Counter:
    stores = lines.groupby("basket")["store"].first().astype("category")
    baskets = lines[lines["item"].isin(wanted)].groupby("item")["basket"]
    holds = {item: pd.Series(stores.index.isin(held), stores.index) for item, held in baskets}

    def count(itemset: frozenset[str]) -> Any:
        holders = stores[reduce(and_, map(holds.get, itemset))] if itemset else stores
        return holders.value_counts(sort=False).to_numpy()

    return count


def numpy_counter(lines: pd.DataFrame, _: set[str]) -> Counter:
    baskets, distinct = pd.factorize(lines["basket"])
    items, names = pd.factorize(lines["item"])
    stores = np.empty(len(distinct), int)
    stores[baskets] = lines["store"]
    matrix = sparse.csc_array((np.ones(len(items), bool), (baskets, items)))
    holders = dict(zip(names, np.split(matrix.indices, matrix.indptr[1:-1]), strict=True))

    def count(itemset: frozenset[str]) -> Any:
        held, *others = sorted(map(holders.get, itemset), key=len) or [slice(None)]
        for other in others:
            held = held[other.take(other.searchsorted(held), mode="clip") == held]
        return np.bincount(stores[held], minlength=STRATA)

    return count


def with_statsmodels(counter: Callable[..., Counter], clock: Clock, name: str) -> Any:
    from statsmodels.stats.contingency_tables import StratifiedTable

    connection = with_stores(name, STRATA)
    rules = mined(connection, name).relation.select("lhs", "rhs").fetchall()
    with clock, warnings.catch_warnings(action="ignore"):
        wanted = {item for lhs, rhs in rules for item in lhs + rhs}
        count = cache(counter(connection.sql("FROM lines").df(), wanted))
        rows = []
        for lhs, rhs in rules:
            both, left, right, n = (count(frozenset(side)) for side in (lhs + rhs, lhs, rhs, ()))
            tables = np.array([[both, left - both], [right - both, n - left - right + both]], float)
            informative = (left > 0) & (left < n) & (right > 0) & (right < n)
            model = StratifiedTable(tables[:, :, informative])
            tests = model.test_null_odds().pvalue, model.test_equal_odds().pvalue
            rows.append((model.oddsratio_pooled, *model.oddsratio_pooled_confint(), *tests))
        odds = [f"adjusted_odds_ratio{end}" for end in ("", "_low", "_high")]
        found = pd.DataFrame(rows, columns=[*odds, "adjusted_p", "homogeneity_p"])
        connection.from_df(found).create("found")
    return fingerprint(found)


def main() -> None:
    peers = {"pandas": pandas_counter, "NumPy": numpy_counter}
    contenders = {"checked": ours, "mined": mining_alone}
    contenders |= {peer: partial(with_statsmodels, counter) for peer, counter in peers.items()}
    print_row("Data", "Mining", "With the check", "The check", *peers, header=True)
    for name in sys.argv[1:] or CASES:
        clocks = race(
            contenders,
            name,
            once_if_slower_than=1,
            agree=lambda one, other: other is None or np.allclose(one, other, rtol=1e-6),
        )
        checked, alone, *others = (clocks[key].seconds for key in contenders)
        added = checked - alone
        print_row(
            name,
            *(f"{alone:.2f} s", f"{checked:.2f} s ({checked / alone:.2f}x)", f"{added:.2f} s"),
            *(f"{seconds:.1f} s ({seconds / added:.0f}x)" for seconds in others),
        )


if __name__ == "__main__":
    main()
