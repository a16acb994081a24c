"""What a SparkSession knows of the user's tables, frames and SQL, without reading any rows."""

import re
from collections.abc import Callable
from secrets import token_hex
from typing import Any

from pyspark.errors import AnalysisException, ParseException
from pyspark.sql import DataFrame, SparkSession

from corrsql.engine.steps import Table
from corrsql.errors import InputError

# An optimised plan that only filters and projects a table of 1,000 KiB or more. A smaller source is
# copied, so that each step on it runs as one task.
_LARGE_SCAN = re.compile(
    r"== Optimized Logical Plan ==\n"
    r"([ +-]*(Project|Filter|Repartition\w*) .*\n)*"
    r"[ +-]*(\w*Relation\w*|LogicalRDD|Range)\b.*sizeInBytes=(\d{4}\.\d K|[\d.]+ [MGTPE])iB"
)
# Text cannot hold every value, so Parquet stands in for it.
_SAVED_AS_PARQUET = {"parquet", "csv", "json", "text", "xml"}


class Catalog:
    def __init__(self, session: SparkSession, view: Callable[[Any], Table]) -> None:
        self._session, self._view = session, view

    def view(self, rows: Any) -> Table:
        return self._view(rows)

    def is_its_frame(self, source: object) -> bool:
        if isinstance(source, DataFrame) and not self._can_read(source):
            raise InputError(
                "The data frame must be a batch frame of the SparkSession given to connect()."
            )
        return isinstance(source, DataFrame)

    def has_table(self, name: str) -> bool:
        """The name is parsed, so what passes is nothing but a name."""
        try:
            return bool(self._session.catalog.tableExists(name))
        except AnalysisException:
            return False

    def table_names(self) -> list[str]:
        names = [table.tableName for table in self._session.sql("SHOW TABLES").collect()]
        return [name for name in names if not name.startswith("corrsql_")]

    def saves_as_parquet(self) -> bool:
        """Whether new tables are plain Parquet files. Otherwise the catalogue has its own way."""
        settings = self._session.conf
        return (
            str(settings.get("spark.sql.sources.default")).lower() in _SAVED_AS_PARQUET
            and self._session.catalog.currentCatalog() == "spark_catalog"
            and settings.get("spark.sql.catalog.spark_catalog", None) in (None, "builtin")
        )

    def _can_read(self, frame: DataFrame) -> bool:
        """Several Python objects can stand for one session, whose temporary views they share."""
        theirs, probe = frame.sparkSession, f"corrsql_probe_{token_hex(6)}"
        theirs.range(0).createTempView(probe)
        try:
            return self.has_table(probe) and not frame.isStreaming
        finally:
            theirs.catalog.dropTempView(probe)

    def parse_condition(self, condition: str) -> None:
        try:
            _analyse(self._session.range(0).where(condition))
        except AnalysisException as error:
            if isinstance(error, ParseException):
                raise

    def is_worth_rereading(self, view: Table) -> bool:
        name = view.sql
        ((plan,),) = self._session.sql(f"EXPLAIN COST TABLE {name}").collect()
        return bool(_LARGE_SCAN.match(plan)) and self._is_deterministic(name)

    def _is_deterministic(self, name: str) -> bool:
        """Spark refuses anything random as the argument of an aggregate."""
        try:
            _analyse(self._session.range(0).selectExpr(f"max(EXISTS (TABLE {name}))"))
        except AnalysisException:
            return False
        return True


def _analyse(frame: DataFrame) -> None:
    """Over Spark Connect, a frame is not checked until something is asked of it."""
    _ = frame.schema
