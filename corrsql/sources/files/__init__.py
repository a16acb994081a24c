"""Reads files as tables, however they were saved."""

from corrsql.sources.files.opening import find, open_files

__all__ = ["find", "open_files"]
