"""Refuses the ids that an old DuckDB would count apart, though their collation makes them one."""

from collections.abc import Iterable

import duckdb

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.source import Source


def check_one_spelling(run: Run, source: Source, names: Iterable[str]) -> None:
    if not duckdb.__version__.startswith("1.") or run.engine.own_sql or source.remote:
        return
    for name in names:
        if source.columns.get(name) != "VARCHAR" or name in source.spelled:
            continue
        is_loose = any(run.row("sources/databases.looseness", rows=source.table, name=name))
        if is_loose and run.row("sources/databases.two_spellings", rows=source.table, name=name):
            raise InputError(
                f"The collation of {name!r} takes several spellings for one id, which DuckDB "
                f"{duckdb.__version__} would count apart. Select lower({name}), or use DuckDB 2."
            )
