"""Keeps results: in files, in a database's own tables, and in copies for dashboards."""

from corrsql.storage.loading import load
from corrsql.storage.publishing import publish
from corrsql.storage.saving import check_name, save

__all__ = ["check_name", "load", "publish", "save"]
