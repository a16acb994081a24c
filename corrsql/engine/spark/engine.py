"""The SparkSession, with its errors turned into corrsql's."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from secrets import token_hex
from typing import TYPE_CHECKING, Any, ClassVar

from pyspark.errors import AnalysisException, PySparkException
from pyspark.logger import PySparkLogger
from pyspark.sql import DataFrame, SparkSession, types
from sqlglot import exp
from sqlglot.errors import SqlglotError

from corrsql.engine.abilities import Ability
from corrsql.engine.base import CLOSED, LEAST_WORK_TO_SPREAD, Engine, Trace
from corrsql.engine.spark.catalog import Catalog
from corrsql.engine.spark.dialect import parse, to_spark
from corrsql.engine.spark.rewrites import parse_query
from corrsql.engine.spark.statement import Statement
from corrsql.engine.spark.workspace import View, Workspace
from corrsql.engine.steps import Table
from corrsql.errors import InputError

if TYPE_CHECKING:
    import pandas

_FAILURES: tuple[type[Exception], ...] = (PySparkException, SqlglotError)
# The client of Spark Connect can be installed without py4j.
with suppress(ImportError):
    from py4j.protocol import Py4JJavaError

    _FAILURES += (Py4JJavaError,)

# Spark spills to disk what does not fit, so the searches need not hold back.
_MEMORY = 2**40
_TYPE_NAMES = {
    "string": "VARCHAR",
    "int": "INTEGER",
    "binary": "BLOB",
    "timestamp_ntz": "TIMESTAMP",
    "void": "INTEGER",
}
# A run changes its session's settings, so all engines take turns.
_LOCK = threading.RLock()
# PySpark logs a page of Java frames for each error that it also raises.
_QUERY_LOG = PySparkLogger.getLogger("SQLQueryContextLogger")


class SparkEngine(Engine):
    dialect = overrides = "spark"
    lacks: ClassVar = {
        Ability.FILES: (
            "On Spark, corrsql reads no files. Read the file with spark.read, and pass the frame."
        ),
        Ability.OTHER_DATABASES: (
            "On Spark, read another database with spark.read, and pass the frame."
        ),
        Ability.MACROS: "The macros are DuckDB's. Connect to a DuckDB file to install them.",
        Ability.PUBLISHING: "publish is for DuckDB. Spark's saved tables can be read as they are.",
        Ability.TRANSACTIONS: "Spark has no transactions.",
        Ability.RECURSION: "Spark has no recursive queries.",
        Ability.LONG_LISTS: "On Spark, a long list would travel with every row.",
        Ability.WIDE_INTEGERS: "Spark has no unsigned or 128-bit integers.",
        Ability.WIDE_CHARACTERS: "Spark's chr knows only Latin-1.",
        Ability.STEADY_ROW_NUMBERS: "Spark may number the rows anew in each scan.",
    }

    def __init__(self, session: SparkSession) -> None:
        super().__init__()
        self.lock = _LOCK
        self._depth = 0
        self._pinned: list[Table] = []
        self._opened: Workspace | None = Workspace(session)

    @property
    def session(self) -> SparkSession:
        return self._workspace.session

    @property
    def own_sql(self) -> Catalog:
        return Catalog(self.session, self._view)

    def quoted(self, name: str) -> str:
        return f"`{name.replace('`', '``')}`"

    @property
    def saves_in_order(self) -> bool:
        return self.own_sql.saves_as_parquet()

    @contextmanager
    def running(self) -> Iterator[None]:
        """The user's settings come back at the end. PySpark itself sees to Ctrl-C."""
        with self.lock:
            self._depth += 1
            was_silent, _QUERY_LOG.disabled = _QUERY_LOG.disabled, True
            try:
                yield
            except (AnalysisException, SqlglotError) as error:
                if self._depth > 1:
                    raise
                raise InputError(
                    f"Spark cannot run this, though DuckDB may: {_reason(error)}"
                ) from error
            finally:
                self._depth -= 1
                _QUERY_LOG.disabled = was_silent
                if not self._depth and self._opened:
                    self._opened.restore_settings()

    def store(self, name: str, select: str, trace: Trace = None) -> int:
        with self._statement(trace) as statement:
            return statement.store(name, statement.planned(parse_query(select)))

    def fetch(self, statement: str, trace: Trace = None) -> tuple[tuple[str, ...], list[Any]]:
        names: tuple[str, ...] = ()
        rows = []
        for tree in parse(statement):
            with self._frame(tree, trace) as frame:
                names, rows = tuple(frame.columns), list(map(tuple, frame.collect()))
        return names, rows

    def df(self, select: str, trace: Trace = None) -> "pandas.DataFrame":
        with self._frame(parse_query(select), trace) as frame:
            rows = frame.toArrow()
        found = rows.to_pandas(date_as_object=False)
        for name, column in zip(rows.column_names, rows.columns, strict=True):
            # As from DuckDB, whole numbers and truth values keep their type beside a NULL.
            if column.null_count and str(column.type).startswith(("int", "bool")):
                found[name] = found[name].convert_dtypes()
            elif column.null_count == len(column) and str(column.type).endswith("string"):
                found[name] = None
        return found

    def columns(self, select: str) -> dict[str, str]:
        with self._statement(None) as statement:
            frame = statement.frame(statement.portable(parse_query(select)))
            return {field.name: _type_name(field.dataType) for field in frame.schema}

    def native(self, select: str) -> str:
        with self._statement(None) as statement:
            query = statement.portable(parse_query(select))
        for cte in query.find_all(exp.CTE):
            cte.set("materialized", None)
        for table in query.find_all(exp.Table):
            if view := self._workspace.views.get(table.name):
                table.set("this", exp.Var(this=f"({view.select})"))
        return to_spark(query, pretty=True)

    def relation(self, table: Table) -> DataFrame:
        self._pinned.append(table)
        return self.session.table(table.sql)

    def spread(self, table: Table, work: int) -> Table:
        workspace, name = self._workspace, f"{table.sql}_spread"
        if work <= LEAST_WORK_TO_SPREAD or not workspace.are_small([table.sql]):
            return table
        if name not in workspace.views:
            tasks = workspace.cluster.cores
            workspace.share(name, self.session.table(table.sql).repartition(tasks))
        return Table(name)

    def memory(self) -> int:
        return _MEMORY

    def is_an_instant(self, sql_type: str) -> bool:
        return sql_type == "TIMESTAMP"

    def use_time_zone(self, zone: str | None) -> str:
        with self.blame("time_zone must name a zone, as in 'Europe/Paris'"):
            return self._workspace.use_time_zone(zone)

    def _view(self, rows: DataFrame | str) -> Table:
        """A name for a frame, or for a query in Spark's own SQL, which is then read afresh."""
        workspace, table = self._workspace, Table(f"corrsql_source_{token_hex(6)}")
        self.drop_when_unused(table)
        with self.running():
            workspace.prepare_to_read([table.sql], rows if isinstance(rows, str) else "")
            if isinstance(rows, str):
                self.session.sql(self.render("engine/view", name=table.sql, select=rows))
                workspace.views[table.sql] = View(
                    self.session.table(table.sql).columns, select=rows
                )
            else:
                workspace.share(table.sql, rows)
        return table

    @contextmanager
    def blame(self, cause: str) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            raise InputError(f"{cause}: {_reason(error)}") from error

    @contextmanager
    def registered(self, frame: Any, name: str) -> Iterator[str]:
        with self.running():
            self._workspace.prepare_to_read([name])
            self._workspace.share(name, self.session.createDataFrame(frame))
        try:
            yield name
        finally:
            self._drop([name])

    def close(self) -> None:
        with self.lock:
            if self._opened:
                self._drop(list(self._opened.views))
            self._opened = None

    def _drop(self, names: list[str]) -> None:
        # The caller may have stopped the session.
        if self._opened and not self._opened.cluster.is_stopped:
            for name in names:
                self._opened.drop(name)
                if f"{name}_spread" in self._opened.views:
                    self._opened.drop(f"{name}_spread")

    @property
    def _workspace(self) -> Workspace:
        if self._opened is None or self._opened.cluster.is_stopped:
            raise InputError(CLOSED)
        return self._opened

    @contextmanager
    def _statement(self, trace: Trace) -> Iterator[Statement]:
        with self.running(), closing(Statement(self._workspace, trace)) as statement:
            yield statement

    @contextmanager
    def _frame(self, tree: exp.Expr, trace: Trace) -> Iterator[DataFrame]:
        with self._statement(trace) as statement:
            if isinstance(tree, exp.Query):
                tree = statement.planned(tree)
            elif isinstance(query := tree.args.get("expression"), exp.Query):
                tree.set("expression", statement.planned(query.pop()))
            if isinstance(tree, exp.Create) and self.own_sql.saves_as_parquet():
                parquet = exp.FileFormatProperty(this=exp.var("parquet"))
                tree.set("properties", exp.Properties(expressions=[parquet]))
            yield statement.frame(tree)


def _reason(error: Exception) -> str:
    text = str(getattr(error, "java_exception", error))
    return text.strip().partition("\n")[0].partition(" SQLSTATE")[0]


def _type_name(kind: types.DataType) -> str:
    if isinstance(kind, types.ArrayType):
        return f"{_type_name(kind.elementType)}[]"
    name = "string" if isinstance(kind, types.StringType) else kind.simpleString()
    return _TYPE_NAMES.get(name, name.upper())
