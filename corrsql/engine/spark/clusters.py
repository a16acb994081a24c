"""What a session with its own JVM does otherwise than one over Spark Connect."""

from abc import ABC, abstractmethod
from functools import cached_property

from pyspark.sql import Column, DataFrame, Observation, SparkSession, functions, types


class Cluster(ABC):
    def __init__(self, session: SparkSession) -> None:
        self._session = session
        master = session.conf.get("spark.master", None) or ""
        self.is_local = master.partition("[")[0] == "local"

    @staticmethod
    def of(session: SparkSession) -> "Cluster":
        return (_Classic if hasattr(session, "sparkContext") else _Connect)(session)

    @property
    @abstractmethod
    def is_stopped(self) -> bool: ...

    @property
    @abstractmethod
    def cores(self) -> int: ...

    @property
    @abstractmethod
    def vast_nothing(self) -> DataFrame:
        """No rows and no columns, which the optimiser takes for too large to broadcast."""

    @abstractmethod
    def checkpoint(self, frame: DataFrame) -> tuple[DataFrame, int]:
        """The frame's rows without the plan that made them, and their number."""

    @abstractmethod
    def free(self, checkpoint: DataFrame) -> None: ...


class _Classic(Cluster):
    @property
    def is_stopped(self) -> bool:
        return not hasattr(self._session.sparkContext, "applicationId")

    @property
    def cores(self) -> int:
        return int(self._session.sparkContext.defaultParallelism)

    @cached_property
    def vast_nothing(self) -> DataFrame:
        rows = self._session.sparkContext.emptyRDD()
        return self._session.createDataFrame(rows, types.StructType())

    @cached_property
    def _count(self) -> Column:
        return functions.count("*").alias("rows")

    def checkpoint(self, frame: DataFrame) -> tuple[DataFrame, int]:
        counted = frame.observe(observation := Observation(), self._count)
        is_reliable = self._session.sparkContext.getCheckpointDir()
        saved = counted.checkpoint() if is_reliable else counted.localCheckpoint()
        return saved, int(observation.get["rows"])

    def free(self, checkpoint: DataFrame) -> None:
        """Release the blocks now, not whenever the driver next collects its garbage.

        They belong to an RDD that PySpark does not hand out: `DataFrame.unpersist` knows only
        cached plans, and `DataFrame.rdd` is a new RDD on top of it.
        """
        blocks = checkpoint._jdf.logicalPlan().rdd()  # noqa: SLF001
        blocks.context().unpersistRDD(blocks.id(), False)


class _Connect(Cluster):
    @property
    def is_stopped(self) -> bool:
        return bool(self._session.is_stopped)  # type: ignore[attr-defined, unused-ignore]

    @cached_property
    def cores(self) -> int:
        """A range has one partition for each."""
        tasks = self._session.range(100_000).selectExpr("spark_partition_id()")
        return len(tasks.distinct().collect())

    @cached_property
    def vast_nothing(self) -> DataFrame:
        # A join's estimate is the product of its sides', and a filter does not lower theirs.
        none = self._session.range(0, 10_000, numPartitions=1).where("id < 0")
        return self.checkpoint(none.crossJoin(none).crossJoin(none).select().coalesce(1))[0]

    def checkpoint(self, frame: DataFrame) -> tuple[DataFrame, int]:
        # The client is told of no observation on a checkpoint.
        is_reliable = self._session.conf.get("spark.checkpoint.dir", None)
        saved = frame.checkpoint() if is_reliable else frame.localCheckpoint()
        return saved, saved.count()

    def free(self, checkpoint: DataFrame) -> None:
        """The client releases a checkpoint to the server's cleaner when nothing refers to it."""
