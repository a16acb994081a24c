"""Gives every line of a basket the fields that an export writes on only one of them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress

from corrsql.columns.kinds import is_nested
from corrsql.engine import Run
from corrsql.notes import Name, Note
from corrsql.sources.selecting import column_of
from corrsql.sources.source import Source

_STEP = "sources/fields"
_FIRST_ROWS = 5_000


def as_written(name: str) -> str:
    """Stands for a field's values on their own lines only, where they are to be added up."""
    return f"{name} as written"


def with_basket_fields(
    run: Run,
    source: Source,
    whole: Source,
    keys: Sequence[str],
    others: list[str],
    used: Collection[str],
) -> Source:
    """The source, with its `used` fields filled in. It may have only some columns of the `whole`.

    A field never has two values in a basket. So that a rare mark on one line is not taken for one,
    it must be an anchor, which most baskets have and which tells them apart, or stand beside one.
    """
    with run.engine.blame(f"Cannot read {source.label}"):
        # The first rows rule out most columns, at little cost.
        names = _sparse(run, source, keys, [name for name in others if name in used])
        names, anchors = _evidence(run, source, keys, names)
        if names != anchors:
            further = _sparse(run, whole.loaded(run, [*keys, *others], _FIRST_ROWS), keys, others)
            wide = whole.loaded(run, {*source.columns, *further})
            anchors = _evidence(run, wide, keys, further)[1]
            strays = run.row(f"{_STEP}.strays", source=wide.table, anchors=anchors, names=names)
            names = [name for name, lines in zip(names, strays, strict=True) if not lines]
    if not (fields := {name: column_of(as_written(name)) for name in names}):
        return source
    table = run.view(
        f"{_STEP}.filled", source=source.table, keys=keys, fields=fields, names=source.columns
    )
    return replace(
        source,
        table=table,
        columns=run.columns(table),
        repeatable=False,
        notes=(*source.notes, Note("basket_fields", columns=list(map(Name, fields)))),
        parts=(*source.parts, source.table),
    )


def _sparse(run: Run, source: Source, keys: Sequence[str], names: list[str]) -> list[str]:
    if not (names := [name for name in names if not is_nested(source.columns[name])]):
        return []
    first = run.view("sources/values.first", source=source.table, limit=_FIRST_ROWS)
    return list(compress(names, run.row(f"{_STEP}.sparse", source=first, keys=keys, names=names)))


def _evidence(
    run: Run, source: Source, keys: Sequence[str], names: list[str]
) -> tuple[list[str], list[str]]:
    """The columns that could be fields, and the anchors among them."""
    if not names:
        return [], []
    found = run.row(f"{_STEP}.evidence", source=source.table, keys=keys, names=names)
    partial = list(compress(names, map(min, found.is_single, found.is_partial)))
    return partial, list(compress(names, found.is_anchor))
