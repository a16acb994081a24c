"""Makes each choice of strategy by its estimated cost, in the open."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("corrsql.strategy")
_forced: ContextVar[Mapping[str, str]] = ContextVar("forced")


def choose(choice: str, **costs: float) -> str:
    """The cheapest of the ways that are open. The choice is logged, and never changes a row."""
    forced = _forced.get({}).get(choice)
    way = forced if forced in costs else min(costs, key=costs.__getitem__)
    log.debug("%s: %s", choice, way)
    return way


@contextmanager
def forcing(**ways: str) -> Iterator[None]:
    """Take these ways wherever they are open, whatever they cost: for tests and benchmarks."""
    token = _forced.set(ways)
    try:
        yield
    finally:
        _forced.reset(token)
