"""A finished table, which stays in the database until it is asked for."""

from typing import TYPE_CHECKING

from corrsql.engine import Engine, Output, Summary

if TYPE_CHECKING:
    import duckdb
    import pandas


class Result:
    def __init__(self, engine: Engine, output: Output) -> None:
        self._engine = engine
        self._output = output

    def __len__(self) -> int:
        return self._output.table.rows

    @property
    def summary(self) -> Summary:
        """The baskets, items, rows left out, thresholds, notes and time."""
        return self._output.summary

    @property
    def relation(self) -> "duckdb.DuckDBPyRelation":
        """The rows as a DuckDB relation, for Arrow, Polars and further SQL."""
        return self._engine.relation(self._output.table)

    @property
    def sql(self) -> str:
        """The statements that made the result."""
        return "".join(f"{statement};\n\n" for statement in self._output.statements)

    def df(self) -> "pandas.DataFrame":
        """The rows as a pandas data frame."""
        return self._engine.df(self._engine.in_order(self._output.table))
