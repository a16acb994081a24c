"""Turns whatever holds the user's data into rows, and rows into basket lines."""

from corrsql.sources.layouts import BasketSource, Lines, open_baskets
from corrsql.sources.tables import Source, open_source

__all__ = ["BasketSource", "Lines", "Source", "open_baskets", "open_source"]
