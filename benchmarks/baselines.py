"""What a user would otherwise run for a feature of features.py, on the same shop."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection


@dataclass(frozen=True)
class Baseline:
    name: str
    # Given the shop's database, its folder and a folder to write in. If it finds the same rows as
    # the feature, it returns their number. The saved rules are in the temporary table `rules`.
    work: Callable[[Connection, Path, Path], int | None]
    imports: tuple[str, ...] = ()


def _least_count(connection: Connection, asked: dict[str, Any]) -> tuple[int, int]:
    from benchmarks.peers import least_count

    connection.execute(
        "CREATE TEMP VIEW lines AS SELECT invoice AS basket, product AS item FROM sales"
    )
    [(n,)] = connection.sql("SELECT count(*) FROM visits").fetchall()
    return max(least_count(asked["min_support"], n), asked["min_count"]), n


def pyfim(target: str, asked: dict[str, Any]) -> Baseline:
    def work(connection: Connection, *_: Path) -> int:
        import fim

        from benchmarks import peers

        gc.disable()
        least, _ = _least_count(connection, asked)
        found = fim.fpgrowth(peers.basket_lists(connection), target=target, supp=-least)
        peers.store(connection, *zip(*found, strict=True))
        return len(found)

    return Baseline("pyfim", work, ("fim", "benchmarks.peers"))


def mlxtend(asked: dict[str, Any]) -> Baseline:
    def work(connection: Connection, *_: Path) -> int:
        from benchmarks import peers
        from benchmarks.harness import Clock

        gc.disable()
        least, n = _least_count(connection, asked)
        return peers.mlxtend_rules(connection, least / n, asked["min_confidence"], Clock())

    return Baseline("mlxtend", work, ("mlxtend.frequent_patterns", "benchmarks.peers"))


def _runs(name: str, statement: str) -> Baseline:
    def work(connection: Connection, folder: Path, scratch: Path) -> None:
        connection.execute(statement.format(folder=folder, scratch=scratch))

    return Baseline(name, work)


def _in_pandas(name: str, job: Callable[..., Any], *imports: str) -> Baseline:
    def work(connection: Connection, folder: Path, scratch: Path) -> None:
        import pandas

        job(pandas, connection, folder, scratch)

    return Baseline(name, work, ("pandas", *imports))


def copy_to(ending: str) -> Baseline:
    return _runs("DuckDB's COPY", f"COPY rules TO '{{scratch}}/rules.{ending}'")


def duckdb_counts(file: str) -> Baseline:
    select = f"SELECT product, count(DISTINCT invoice) FROM '{{folder}}/{file}' GROUP BY product"
    return _runs("a DuckDB query", f"CREATE TEMP TABLE counted AS {select}")


def _pandas_adjustment() -> Baseline:
    def adjust(_: Any, connection: Connection, *__: Path) -> Any:
        visits, blocks = connection.table("visits").df(), ["region", "member"]
        averages = visits.groupby([*blocks, "coupon"])["spend"].mean().unstack().dropna()
        sizes = visits.groupby(blocks).size().loc[averages.index]
        return averages.mul(sizes, axis=0).sum() / sizes.sum()

    return _in_pandas("pandas, the averages alone", adjust)


PANDAS_ADJUSTMENT = _pandas_adjustment()
SELF_JOIN = _runs(
    "a self-join, counts alone",
    """CREATE TEMP TABLE found AS
    WITH lines AS (SELECT DISTINCT invoice, product FROM sales)
    SELECT a.product, b.product, count(*) FROM lines a JOIN lines b USING (invoice)
    WHERE a.product < b.product GROUP BY ALL HAVING count(*) >= 3""",
)
CREATE_TABLE = _runs("DuckDB's CREATE TABLE", "CREATE TABLE copied AS FROM rules")
DUCKDB_DF = _in_pandas("DuckDB's df", lambda _, connection, *__: connection.table("rules").df())
PANDAS_TO_EXCEL = _in_pandas(
    "pandas",
    lambda _, connection, __, scratch: connection.table("rules").df().to_excel(scratch / "a.xlsx"),
    "xlsxwriter",
)
PANDAS_TO_HTML = _in_pandas(
    "pandas, with no charts",
    lambda _, connection, __, scratch: connection.table("rules").df().to_html(scratch / "a.html"),
)
PANDAS_COUNTS_WORKBOOK = _in_pandas(
    "pandas with calamine",
    lambda pandas, _, folder, __: (
        pandas.read_excel(folder / "sales.xlsx", engine="calamine").groupby("product").nunique()
    ),
    "python_calamine",
)
PANDAS_COUNTS_ONEHOT = _in_pandas(
    "pandas", lambda pandas, _, folder, __: pandas.read_csv(folder / "onehot.csv").sum()
)
