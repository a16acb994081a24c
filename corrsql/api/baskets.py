"""A source read as baskets of items."""

from corrsql.verbs.comparison import ComparisonVerbs
from corrsql.verbs.frequent import FrequentVerbs


class Baskets(FrequentVerbs, ComparisonVerbs):
    """Made by `Database.baskets`. A table is read afresh by each verb; a file, once."""

    def __repr__(self) -> str:
        source = self._source
        return f"Baskets({source.source.label!r}, basket={source.basket}, item={source.item})"
