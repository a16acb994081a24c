"""Composes the step templates into macros, which any DuckDB client can call without Python."""
