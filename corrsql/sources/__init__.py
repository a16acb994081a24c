"""Turns whatever holds the user's data into rows, and rows into basket lines."""

from corrsql.sources.baskets.lines import BasketSource, Lines, Rows
from corrsql.sources.baskets.opening import open_baskets
from corrsql.sources.baskets.records import Bins
from corrsql.sources.opening import open_source
from corrsql.sources.source import FileOptions, Source

__all__ = [
    "BasketSource",
    "Bins",
    "FileOptions",
    "Lines",
    "Rows",
    "Source",
    "open_baskets",
    "open_source",
]
