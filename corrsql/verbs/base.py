"""What the verbs of `Baskets` share."""

from corrsql.engine import Engine
from corrsql.sources import BasketSource


class Verbs:
    def __init__(self, engine: Engine, source: BasketSource) -> None:
        self._engine = engine
        self._source = source
