"""Streams the columns that a job needs out of another database."""

from corrsql.sources.databases.opening import find_database, open_table

__all__ = ["find_database", "open_table"]
