"""The working tables in a SparkSession, and the settings under which statements read them."""

from collections.abc import Collection
from dataclasses import dataclass

import pyarrow
from pyspark.sql import DataFrame, SparkSession

from corrsql.engine.spark.clusters import Cluster

# A table of no more rows is read by one task, or sent to all of them.
SMALL_ROWS = 100_000
_ROWS_WORTH_COMPILING = 20_000
_PARTITIONS_A_LOCAL_CORE = 2
_PARTITIONS = "spark.sql.shuffle.partitions"
_TIME_ZONE = "spark.sql.session.timeZone"
# Where it is on, no quote or backslash can be escaped. Setting it at all logs a warning.
_RAW_TEXT = "spark.sql.parser.escapedStringLiterals"

_ALWAYS = {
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
    # ICU's tables take over a second to load.
    "spark.sql.icu.caseMappings.enabled": "false",
}
_INTERPRETED = {"spark.sql.codegen.factoryMode": "NO_CODEGEN"}
_CATALOG_COLUMNS = pyarrow.schema(
    {"name": "string", "description": "string", "tableType": "string"}
)


@dataclass(frozen=True)
class View:
    columns: list[str]
    # Known for a working table that is not to be spread over the cluster.
    rows: int | None = None
    checkpoint: DataFrame | None = None
    # The query, for a view of one in Spark's own SQL.
    select: str | None = None


class Workspace:
    def __init__(self, session: SparkSession) -> None:
        self.session = session
        self.views: dict[str, View] = {}
        self.cluster = Cluster.of(session)
        self._in_force: dict[str, str] = {}
        self._of_the_run: dict[str, str] = {}
        self._users: dict[str, str | None] = {}

    def store(self, name: str, frame: DataFrame) -> int:
        """Compute the frame, and keep its rows without the plan that made them."""
        # A checkpoint keeps its plan's estimate of the size, which after an explode is far too
        # low to broadcast by. A union with no rows makes it unknown.
        unsized = frame.unionByName(self.cluster.vast_nothing, allowMissingColumns=True)
        saved, rows = self.cluster.checkpoint(unsized)
        # The limit cuts nothing. It tells the optimiser how small the table is.
        (saved.coalesce(1).limit(rows) if rows <= SMALL_ROWS else saved).createTempView(name)
        self.views[name] = View(saved.columns, rows, saved)
        return rows

    def share(self, name: str, frame: DataFrame) -> None:
        """Give a frame a name, without computing it."""
        # Dropping a view evicts any cached frame with the same plan, so this one's must differ.
        frame.where("TRUE").createTempView(name)
        self.views[name] = View(frame.columns)

    def share_catalog(self, name: str) -> None:
        """Give a name to the list of the current schema's tables, which Spark's SQL lacks."""
        self.prepare_to_read([name])
        tables = [
            {"name": each.name, "description": each.description, "tableType": each.tableType}
            for each in self.session.catalog.listTables()
            if not each.isTemporary
        ]
        rows = pyarrow.Table.from_pylist(tables, _CATALOG_COLUMNS)
        self.share(name, self.session.createDataFrame(rows))

    def drop(self, name: str) -> None:
        self.session.catalog.dropTempView(name)
        view = self.views.pop(name, None)
        if view and view.checkpoint is not None:
            self.cluster.free(view.checkpoint)

    def rows(self, name: str) -> int | None:
        return self.views[name].rows if name in self.views else None

    def are_small(self, names: Collection[str]) -> bool:
        return all(rows is not None and rows <= SMALL_ROWS for rows in map(self.rows, names))

    def prepare_to_read(self, names: Collection[str], text: str = "") -> None:
        """Change the settings to suit a statement that reads these tables."""
        settings = _ALWAYS | self._of_the_run
        # Users' text stays text: '${name}' is not a variable.
        if "${" in text:
            settings["spark.sql.variable.substitute"] = "false"
        if self._users_setting(_RAW_TEXT):
            settings[_RAW_TEXT] = "false"
        if self.are_small(names):
            settings |= _IN_ONE_TASK
            if sum(self.rows(name) or 0 for name in names) < _ROWS_WORTH_COMPILING:
                settings |= _INTERPRETED
        elif self.cluster.is_local and not self._users_setting(_PARTITIONS):
            settings[_PARTITIONS] = str(_PARTITIONS_A_LOCAL_CORE * self.cluster.cores)
        self._change_to(settings)

    def use_time_zone(self, zone: str | None) -> str:
        if zone:
            self._change_to(self._in_force | {_TIME_ZONE: zone})
            self._of_the_run[_TIME_ZONE] = zone
        return str(self.session.conf.get(_TIME_ZONE))

    def restore_settings(self) -> None:
        self._of_the_run.clear()
        self._change_to({})
        self._users.clear()

    def _users_setting(self, name: str) -> str | None:
        if name not in self._users:
            self._users[name] = self.session.conf.get(name, None)
        return self._users[name]

    def _change_to(self, settings: dict[str, str]) -> None:
        for name in {name for name, _ in settings.items() ^ self._in_force.items()}:
            value = settings.get(name, self._users_setting(name))
            if value is None:
                self.session.conf.unset(name)
            else:
                self.session.conf.set(name, value)
        self._in_force = settings
