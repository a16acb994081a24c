"""What the verbs of `Baskets` share."""

from corrsql.analysis.enriched import EnrichedSource
from corrsql.arguments import Names
from corrsql.engine import Engine, Run
from corrsql.mining.census import Census, Threshold, take_census
from corrsql.sources import BasketSource
from corrsql.transactions.taxonomy import Levels, read_taxonomy


class Verbs:
    def __init__(self, engine: Engine, source: BasketSource) -> None:
        self._engine = engine
        self._source = source

    def _census(
        self,
        run: Run,
        threshold: Threshold,
        by: Names,
        taxonomy: object,
        level: Levels,
        value: Names,
        stratify: Names = None,
    ) -> Census:
        categories = read_taxonomy(run, self._source, taxonomy, level)
        source = EnrichedSource.of(self._source, categories, stratify, value)
        return take_census(run, source, threshold, by)
