"""The working tables in a SparkSession, and the settings under which statements read them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame, SparkSession

# A table of no more rows is read by one task, or sent to all of them.
SMALL_ROWS = 20_000
_ROWS_WORTH_COMPILING = 5_000
_PARTITIONS_A_LOCAL_CORE = 2
_PARTITIONS = "spark.sql.shuffle.partitions"

_ALWAYS = {
    # Users' text stays text: '${name}' is not a variable, and a backslash is escaped.
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.analyzer.allowSubqueryExpressionsInLambdasOrHigherOrderFunctions": "true",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
}
# Small tables are joined and grouped where they lie, in one job of one task.
_IN_ONE_TASK = {
    _PARTITIONS: "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    "spark.sql.constraintPropagation.enabled": "false",
}
_INTERPRETED = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}


@dataclass(frozen=True)
class View:
    columns: list[str]
    # Known for a working table that is not to be spread over the cluster.
    rows: int | None = None
    # A working table's checkpoint.
    blocks: Any = None


class Workspace:
    def __init__(self, session: SparkSession) -> None:
        self.session = session
        self.views: dict[str, View] = {}
        self._catalog = session._jsparkSession.sessionState().catalog()
        self._conf = session._jsparkSession.sessionState().conf()

    def store(self, name: str, frame: DataFrame) -> int:
        """Compute the frame, and keep its rows without the plan that made them."""
        reliable = self.session.sparkContext.getCheckpointDir()
        saved = frame.checkpoint() if reliable else frame.localCheckpoint(eager=False)
        blocks = saved._jdf.logicalPlan().rdd()
        try:
            rows = int(blocks.count())
        except BaseException:
            blocks.unpersist(False)
            raise
        # Spark's estimate of the size goes too: after a join or an explode it is far out.
        stored = self.session._jsparkSession.internalCreateDataFrame(
            blocks, saved._jdf.schema(), False
        )
        if rows <= SMALL_ROWS:
            # The limit cuts nothing. It tells the optimiser how small the table is.
            stored = stored.coalesce(1).limit(rows)
        self._register(name, stored, View(saved.columns, rows, blocks))
        return rows

    def share(self, name: str, frame: DataFrame) -> None:
        """Give a frame a name, without computing it."""
        self._register(name, frame._jdf, View(frame.columns))

    def drop(self, name: str) -> None:
        # The public way would also evict a frame that the user has cached.
        self._catalog.dropTempView(name)
        view = self.views.pop(name, None)
        if view and view.blocks is not None:
            view.blocks.unpersist(False)

    def rows(self, name: str) -> int | None:
        return self.views[name].rows if name in self.views else None

    def are_small(self, names: Collection[str]) -> bool:
        return all(rows is not None and rows <= SMALL_ROWS for rows in map(self.rows, names))

    @contextmanager
    def reading(self, names: Collection[str]) -> Iterator[None]:
        """The settings for one statement that reads these tables. The user's come back after it."""
        settings = dict(_ALWAYS)
        context = self.session.sparkContext
        if self.are_small(names):
            settings |= _IN_ONE_TASK
            if sum(self.rows(name) or 0 for name in names) < _ROWS_WORTH_COMPILING:
                settings |= _INTERPRETED
        elif context.master.startswith("local") and not self._conf.contains(_PARTITIONS):
            settings[_PARTITIONS] = str(_PARTITIONS_A_LOCAL_CORE * context.defaultParallelism)
        found = {name: self._conf.getConfString(name, None) for name in settings}
        try:
            for name, value in settings.items():
                self._conf.setConfString(name, value)
            yield
        finally:
            for name, before in found.items():
                if before is None:
                    self._conf.unsetConf(name)
                else:
                    self._conf.setConfString(name, before)

    def _register(self, name: str, dataset: Any, view: View) -> None:
        self.views[name] = view
        dataset.createTempView(name)
