"""Five items for each of 100,000 baskets, table to table: python -m benchmarks.recommend

Every contender is handed the same rules, ranked by lift. rusket has two ways to recommend from
rules. `recommend_for_cart` gives the same answer as corrsql; it is timed on the first baskets, and
scaled. `RuleBasedRecommender` takes only rules between single items and adds up their scores, so
it is raced on those, and only its number of rows can be compared.
"""

import gc
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from benchmarks.data import in_memory
from benchmarks.harness import Clock, print_row, race

# The data, min_support and max_len.
CASES = (
    ("retail", 0.001, 2),
    ("T10I4D100K", 0.001, 2),
    ("retail", 0.001, None),
    ("T10I4D100K", 0.004, None),
)
BASKETS, SAMPLE, TOP = 100_000, 300, 5


def prepared(name: str, support: float, max_len: int | None) -> tuple[Any, Any, Any]:
    """A connection whose table `carts` has the baskets, reused as needed; a Database; the rules."""
    from corrsql import connect

    connection = in_memory(name)
    [(n,)] = connection.sql("SELECT count(DISTINCT basket) FROM lines").fetchall()
    connection.execute(
        f"""CREATE TABLE carts AS
        WITH numbered AS (SELECT dense_rank() OVER (ORDER BY basket) - 1 AS place, item FROM lines)
        SELECT basket, item
        FROM range({BASKETS}) AS wanted (basket)
        JOIN numbered ON place = basket % {n}
        ORDER BY basket"""
    )
    db = connect(connection)
    baskets = db.baskets("lines", basket="basket", item="item")
    # corrsql would pass over the others, and rusket would not.
    return connection, db, baskets.rules(support, max_len=max_len, sort="lift").filter("lift > 1")


def fingerprint(connection: duckdb.DuckDBPyConnection) -> dict[str, int]:
    [(rows, sample)] = connection.sql(
        f"""SELECT count(*), bit_xor(hash(basket::BIGINT, item, rank::BIGINT))
            FILTER (WHERE basket < {SAMPLE}) FROM found"""
    ).fetchall()
    return {"rows": rows, "sample": sample}


def ours(clock: Clock, *case: Any) -> Any:
    connection, _, rules = prepared(*case)
    with clock:
        found = rules.recommend("carts", top=TOP)
    clock.parts["rules"] = len(rules)
    found.relation.create("found")
    return fingerprint(connection)


def for_cart(clock: Clock, *case: Any) -> Any:
    from rusket.model import RuleMinerMixin

    connection, _, rules = prepared(*case)
    frame = rules.df().rename(columns={"lhs": "antecedents", "rhs": "consequents"})

    class Given(RuleMinerMixin):
        _rules_cache = None

        def association_rules(self, **_: Any) -> pd.DataFrame:
            return frame

    model = Given()
    carts = connection.sql(
        f"SELECT basket, list(item) FROM carts WHERE basket < {SAMPLE} GROUP BY 1"
    )
    gc.disable()
    with clock:
        rows = [
            (basket, item, rank)
            for basket, items in carts.fetchall()
            for rank, item in enumerate(model.recommend_for_cart(items, TOP), 1)
        ]
    clock.seconds *= BASKETS / SAMPLE
    connection.from_df(pd.DataFrame(rows, columns=["basket", "item", "rank"])).create("found")
    return {"sample": fingerprint(connection)["sample"]}


def rule_based(clock: Clock, *case: Any) -> Any:
    from rusket import RuleBasedRecommender
    from scipy import sparse

    connection, _, rules = prepared(*case)
    pairs = rules.relation.select("lhs[1] AS antecedent, rhs[1] AS consequent, lift AS score").df()
    gc.disable()
    with clock:
        # Only the rules' items are coded, which keeps its work for each basket short.
        names = pd.Index(pairs["antecedent"].unique())
        connection.register("names", pd.DataFrame({"item": names, "code": range(len(names))}))
        lines = connection.sql("SELECT basket, code FROM carts JOIN names USING (item)").df()
        ones = np.ones(len(lines), np.float32)
        matrix = sparse.csr_matrix((ones, (lines["basket"], lines["code"])), (BASKETS, len(names)))
        for side in ("antecedent", "consequent"):
            pairs[side] = names.get_indexer(pairs[side])
        model = RuleBasedRecommender(pairs).fit(matrix)
        with clock.part("recommending"):
            found = [model.recommend_items(basket, TOP) for basket in range(BASKETS)]
        codes, scores = (np.concatenate(part) for part in zip(*found, strict=True))
        baskets = np.arange(BASKETS).repeat([len(items) for items, _ in found])
        frame = pd.DataFrame({"basket": baskets, "item": names[codes], "score": scores})
        frame["rank"] = frame.groupby("basket").cumcount() + 1
        connection.from_df(frame[frame["score"] > 0]).create("found")
    return {"rows": fingerprint(connection)["rows"]}


def main() -> None:
    print_row("Data", "Rules", "corrsql", "RuleBasedRecommender", "recommend_for_cart", header=True)
    for case in CASES:
        peers = {"rule_based": rule_based, "for_cart": for_cart}
        clocks = race(
            {"ours": ours} | (peers if case[2] == 2 else {"for_cart": for_cart}),
            *case,
            agree=lambda ours, theirs: theirs.items() <= ours.items(),
        )
        seconds = clocks["ours"].seconds
        times = {
            name: f"{c.seconds:.2f} s ({c.seconds / seconds:.1f}x)" for name, c in clocks.items()
        }
        rules = f"{clocks['ours'].parts['rules']:,.0f}{', of single items' * (case[2] == 2)}"
        print_row(
            case[0], rules, f"{seconds:.2f} s", *(times.get(name, "cannot") for name in peers)
        )


if __name__ == "__main__":
    main()
