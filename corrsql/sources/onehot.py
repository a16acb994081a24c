"""Tells the item columns of a one-hot table from its id and its descriptions."""

import re
from typing import Any, NamedTuple

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.source import Source

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(t?id|no|nr|number|key|index|row)\.?|column\d+|unnamed: 0|#"
    r"|(transaction|trans|txn|basket|invoice|order|receipt|ticket|customer|user)s?(id|no)?)"
    r"|.*[a-z](ID|Id|No)"
)
_ROWS_TO_RECOGNISE = 2_000
# So many quantities are not all different by chance.
_ROWS_TO_PROVE_AN_ID = 10


class Columns(NamedTuple):
    ids: tuple[str, ...]
    items: tuple[str, ...]
    notes: tuple[str, ...]


def names_an_id(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def is_evident(run: Run, source: Source, names: tuple[str, ...], *, has_id: bool) -> bool:
    """Whether the first rows are ticks or sparse quantities throughout, but for an id."""
    columns = _profile(run, source, names, _ROWS_TO_RECOGNISE)
    if columns and not has_id and _is_id(columns[0], columns[1:]) and columns[0].all_differ:
        del columns[0]
    if len(columns) < 2 or any(column.stray is not None for column in columns):
        return False
    if any(column.quantities for column in columns):
        return all(column.ticked < column.rows for column in columns) and not any(
            names_an_id(column.name) for column in columns
        )
    return any(column.ticked for column in columns)


def split_columns(
    run: Run, source: Source, names: tuple[str, ...], *, given: bool, has_id: bool
) -> Columns:
    """Sort out the columns. Those that the user has `given` as items must all be items."""
    unsure = tuple(name for name in names if source.columns[name] != "BOOLEAN")
    columns = _profile(run, source, unsure) if unsure else []
    ids, described = [], []
    for column in columns:
        others = [other for other in columns if other is not column]
        first = column.name == names[0]
        if not given and _is_id(column, others) and (first or names_an_id(column.name)):
            if first and not has_id and not column.all_differ and column.stray is None:
                raise InputError(
                    f"The column {column.name!r} looks like an id, but repeats. Pass "
                    f"basket={column.name!r} to join its rows, or list the item columns in item=."
                )
            is_key = first and not has_id and column.all_differ and column.name[:6] != "column"
            (ids if is_key else described).append(column.name)
        elif column.stray is not None:
            if given or column.ticked:
                raise InputError(
                    f"The column {column.name!r} holds {column.stray!r}, which is neither a tick "
                    "(1/0, true/false, y/n, t/?) nor a quantity. Mend it, or list the item "
                    "columns in item=."
                )
            described.append(column.name)
    items = tuple(name for name in names if name not in (*ids, *described))
    if not items:
        raise InputError(
            f"No column of {source.label} holds ticks or quantities, as layout='onehot' needs. "
            f"Name the columns with basket= and item=. {source.choices}"
        )
    note = f"These columns are not items: {', '.join(map(repr, described))}."
    return Columns(tuple(ids), items, (note,) if described else ())


def _profile(
    run: Run, source: Source, names: tuple[str, ...], limit: int | None = None
) -> list[Any]:
    with run.engine.blame(f"Cannot read {source.label}"):
        return run.rows("sources/onehot_profile", source=source.table, names=names, limit=limit)


def _is_id(column: Any, others: list[Any]) -> bool:
    if names_an_id(column.name):
        return bool(column.all_differ or column.quantities or column.stray is not None)
    if column.stray is not None:
        return bool(column.all_differ and not column.ticked)
    only_ticks = not any(other.quantities for other in others) and column.ticked == column.rows
    return bool(
        column.all_differ
        and column.quantities
        and (only_ticks or column.rows >= _ROWS_TO_PROVE_AN_ID)
    )
