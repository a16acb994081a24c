"""Keeps results: in files, in a database's own tables, and in copies for dashboards."""
