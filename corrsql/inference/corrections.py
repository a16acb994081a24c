"""The level of every test, and its correction for many. sql/inference/corrections.sql has more."""

from collections.abc import Iterable

from corrsql.engine import macros

ALPHA: float = macros("inference/corrections").alpha


def bonferroni(ps: Iterable[float]) -> float:
    """The p of the best of several tests."""
    found = list(ps)
    return min(1.0, len(found) * min(found)) if found else 1.0
