"""Gives every line of a basket the fields that an export writes on only one of them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress

from corrsql.columns.kinds import is_nested
from corrsql.engine import Run, Table
from corrsql.notes import Name, Note
from corrsql.sources.source import Source

_STEP = "sources/fields"
_FIRST_ROWS = 5_000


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
    it must be an anchor, which nearly all baskets have, such as an id; or stand beside one.
    """
    with run.engine.blame(f"Cannot read {source.label}"):
        # The first rows rule out most columns, at little cost.
        names = _possible(run, source, keys, [name for name in others if name in used])
        names = passing(run, source.table, keys, names, "partial")
        if names != passing(run, source.table, keys, names, "anchor"):
            further = _possible(run, whole.loaded(run, [*keys, *others], _FIRST_ROWS), keys, others)
            wide = whole.loaded(run, {*source.columns, *further})
            anchors = passing(run, wide.table, keys, further, "anchor")
            strays = run.row(f"{_STEP}.strays", source=wide.table, anchors=anchors, names=names)
            names = [name for name, lines in zip(names, strays, strict=True) if not lines]
    if not names:
        return source
    return replace(
        source,
        table=run.view(
            f"{_STEP}.filled", source=source.table, keys=keys, fields=names, names=source.columns
        ),
        filled=tuple(names),
        repeatable=False,
        notes=(*source.notes, Note("basket_fields", columns=list(map(Name, names)))),
        parts=(*source.parts, source.table),
    )


def passing(run: Run, rows: Table, keys: Sequence[str], names: list[str], test: str) -> list[str]:
    """The columns that pass one of the tests of sql/sources/fields.sql."""
    found = names and run.row(f"{_STEP}.passing", source=rows, keys=keys, names=names, test=test)
    return list(compress(names, found))


def _possible(run: Run, source: Source, keys: Sequence[str], names: list[str]) -> list[str]:
    first = run.view("sources/values.first", source=source.table, limit=_FIRST_ROWS)
    plain = [name for name in names if not is_nested(source.columns[name])]
    return passing(run, first, keys, plain, "possible")
