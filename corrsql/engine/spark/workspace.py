"""The working tables in a SparkSession, and the settings under which statements read them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame, SparkSession, functions

# A table of no more rows is read by one task, or sent to all of them.
SMALL_ROWS = 100_000
_ROWS_WORTH_COMPILING = 20_000
_PARTITIONS_A_LOCAL_CORE = 2
_PARTITIONS = "spark.sql.shuffle.partitions"
# Where it is on, no quote or backslash can be escaped. Setting it at all logs a warning.
_RAW_TEXT = "spark.sql.parser.escapedStringLiterals"

_ALWAYS = {
    # Users' text stays text: '${name}' is not a variable.
    "spark.sql.variable.substitute": "false",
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
    "spark.sql.codegen.wholeStage": "false",
}
_INTERPRETED = {"spark.sql.codegen.factoryMode": "NO_CODEGEN"}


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
        self._context = session._jsparkSession.sparkContext()
        self._local_cores = self._context.isLocal() and self._context.defaultParallelism()
        self._count = functions.count("*")._jc
        java: Any = session.sparkContext._jvm
        self._no_more_columns = java.PythonUtils.toSeq([])
        self._in_force: dict[str, str] = {}
        self._users: dict[str, str | None] = {}

    def store(self, name: str, frame: DataFrame) -> int:
        """Compute the frame, and keep its rows without the plan that made them."""
        counted = frame._jdf.observe("corrsql", self._count, self._no_more_columns)
        reliable = self._context.getCheckpointDir().isDefined()
        saved = counted.checkpoint() if reliable else counted.localCheckpoint()
        rows = int(counted.queryExecution().observedMetrics().apply("corrsql").getLong(0))
        blocks = saved.logicalPlan().rdd()
        # Spark's estimate of the size goes too: after a join or an explode it is far out.
        stored = self.session._jsparkSession.internalCreateDataFrame(blocks, saved.schema(), False)
        if rows <= SMALL_ROWS:
            # The limit cuts nothing. It tells the optimiser how small the table is.
            stored = stored.coalesce(1).limit(rows)
        self._register(name, stored, View(frame.columns, rows, blocks))
        return rows

    def share(self, name: str, frame: DataFrame) -> None:
        """Give a frame a name, without computing it."""
        self._register(name, frame._jdf, View(frame.columns))

    def share_catalog(self, name: str) -> None:
        """Give a name to the list of the current schema's tables, which Spark's SQL lacks."""
        self.share(
            name, DataFrame(self.session._jsparkSession.catalog().listTables(), self.session)
        )

    def drop(self, name: str) -> None:
        # The public way would also evict a frame that the user has cached.
        self._catalog.dropTempView(name)
        view = self.views.pop(name, None)
        if view and view.blocks is not None:
            # RDD.unpersist would warn that each one cannot be recomputed.
            self._context.unpersistRDD(view.blocks.id(), False)

    def rows(self, name: str) -> int | None:
        return self.views[name].rows if name in self.views else None

    def are_small(self, names: Collection[str]) -> bool:
        return all(rows is not None and rows <= SMALL_ROWS for rows in map(self.rows, names))

    def prepare_to_read(self, names: Collection[str]) -> None:
        """Change the settings to suit a statement that reads these tables."""
        settings = dict(_ALWAYS)
        if self._users_setting(_RAW_TEXT):
            settings[_RAW_TEXT] = "false"
        if self.are_small(names):
            settings |= _IN_ONE_TASK
            if sum(self.rows(name) or 0 for name in names) < _ROWS_WORTH_COMPILING:
                settings |= _INTERPRETED
        elif self._local_cores and not self._users_setting(_PARTITIONS):
            settings[_PARTITIONS] = str(_PARTITIONS_A_LOCAL_CORE * self._local_cores)
        self._change_to(settings)

    def restore_settings(self) -> None:
        self._change_to({})
        self._users.clear()

    def _users_setting(self, name: str) -> str | None:
        if name not in self._users:
            self._users[name] = self._conf.getConfString(name, None)
        return self._users[name]

    def _change_to(self, settings: dict[str, str]) -> None:
        for name in {name for name, _ in settings.items() ^ self._in_force.items()}:
            value = settings.get(name, self._users_setting(name))
            if value is None:
                self._conf.unsetConf(name)
            else:
                self._conf.setConfString(name, value)
        self._in_force = settings

    def _register(self, name: str, dataset: Any, view: View) -> None:
        self.views[name] = view
        dataset.createTempView(name)
