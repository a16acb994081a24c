"""What a SparkSession knows of the user's tables, frames and SQL, without reading any rows."""

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

# A smaller source is copied, so that each step on it runs as one task.
_BYTES_WORTH_SCANNING_AGAIN = 2**20
_PLAIN_STEPS = ("Project", "Filter", "Repartition", "RepartitionByExpression")


class Catalog:
    def __init__(self, session: SparkSession) -> None:
        self._session = session

    def has_table(self, name: str) -> bool:
        """The name is parsed, so what passes is nothing but a name."""
        try:
            return bool(self._session.catalog.tableExists(name))
        except AnalysisException:
            return False

    def table_names(self) -> list[str]:
        names = [table.tableName for table in self._session.sql("SHOW TABLES").collect()]
        return [name for name in names if not name.startswith("corrsql_")]

    def can_read(self, frame: DataFrame) -> bool:
        is_ours = frame.sparkSession._jsparkSession == self._session._jsparkSession
        return is_ours and not frame.isStreaming

    def parse_condition(self, condition: str) -> None:
        self._session._jsparkSession.sessionState().sqlParser().parseExpression(condition)

    def is_a_large_scan(self, name: str) -> bool:
        plan = self._session.table(name)._jdf.queryExecution().optimizedPlan()
        if not plan.deterministic():
            return False
        while plan.nodeName() in _PLAIN_STEPS:
            plan = plan.child()
        return bool(plan.children().isEmpty()) and (
            int(str(plan.stats().sizeInBytes())) > _BYTES_WORTH_SCANNING_AGAIN
        )
