"""What the verbs of `Baskets` share."""

from corrsql.analysis.enriched import EnrichedSource
from corrsql.analysis.taxonomy import Levels, read_taxonomy
from corrsql.arguments import Names
from corrsql.engine import Engine, Run
from corrsql.sources import BasketSource


class Verbs:
    def __init__(self, engine: Engine, source: BasketSource) -> None:
        self._engine = engine
        self._source = source

    def _enriched(
        self, run: Run, *, taxonomy: object, level: Levels, value: Names, stratify: Names = None
    ) -> EnrichedSource:
        categories = read_taxonomy(run, self._source, taxonomy, level)
        return EnrichedSource.of(self._source, categories, stratify, value)
