"""Reads files as tables, however they were saved."""

from corrsql.sources.files.finding import find
from corrsql.sources.files.opening import open_files

__all__ = ["find", "open_files"]
