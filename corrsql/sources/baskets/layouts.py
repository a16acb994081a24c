"""Decides which columns hold the baskets and the items, and in what form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from corrsql.arguments import listing
from corrsql.engine import Run, identifier, literal
from corrsql.errors import InputError
from corrsql.sources.baskets import onehot
from corrsql.sources.files.structure import is_unnamed, numbered_columns
from corrsql.sources.source import Source, is_list

LAYOUTS = ("lines", "onehot")
_FIRST_ROWS = 10_000


@dataclass(frozen=True)
class Layout:
    # An item is: the value of one column; `column=value`; an element of one column's list; the
    # value of any column; or the name of a column that is ticked.
    form: Literal["value", "named", "list", "fields", "onehot"]
    basket: tuple[str, ...]
    item: tuple[str, ...]
    notes: tuple[str, ...] = ()
    # What parts the items of a list that is written as text.
    separator: str | None = None
    # Whether a one-hot table has no 0 or `no`, so that a row of empty cells is an empty basket.
    leaves_absence_blank: bool = False


def choose_layout(
    run: Run,
    source: Source,
    layout: str | None,
    basket: tuple[str, ...],
    item: tuple[str, ...],
    facts: tuple[str | None, ...],
) -> Layout:
    """The `facts` are the columns that say something else of a basket, such as its weight."""
    if both := set(basket) & set(item):
        raise InputError(f"The column {both.pop()!r} cannot be both the basket and the item.")
    columns = item or tuple(name for name in source.columns if name not in (*basket, *facts))
    if not columns:
        raise InputError(f"No column of {source.label} is left to hold the items.")
    lists = tuple(name for name in columns if is_list(source.columns[name]))

    if nested := [name for name in lists if name in source.nested]:
        raise InputError(
            f"The lists in {nested[0]!r} hold objects, not items. Pick a field of theirs in a "
            f"SELECT, such as: SELECT [x.name FOR x IN {identifier(nested[0])}] FROM "
            f"read_json({literal(source.label)})."
        )
    undecided = not (layout or item or lists) and len(columns) > 1
    if layout == "onehot" or (undecided and onehot.is_evident(run, source, columns)):
        found = onehot.split_columns(run, source, columns, given=bool(item), has_id=bool(basket))
        unannounced = [name for name in found.ids if not onehot.names_an_id(name)]
        notes = _skipped([*unannounced, *found.others])
        return Layout(
            "onehot", basket or found.ids, found.items, notes, leaves_absence_blank=found.blank
        )
    places = [] if item else numbered_columns(columns)
    # Bare numbers may as well head a table that had no header, or be its first row.
    if places and (layout or source.numbered or not places[0].isdigit()):
        # Rows may run on beyond the header.
        places += filter(is_unnamed, columns[columns.index(places[-1]) :])
        others = [name for name in columns if name not in places]
        return Layout("fields", basket, tuple(places), _skipped(others))
    if undecided:
        raise _call_to_make(source, basket, f"Cannot tell the layout of {source.label}.")
    if len(lists) == 1 and len(item) < 2:
        return Layout("list", basket, lists)
    if lists and (layout or not item):
        raise InputError(f"Several columns hold lists. Choose one, as in item={lists[0]!r}.")
    if len(columns) == 1 and (mark := _list_separator(run, source, basket, columns[0], layout)):
        note = f"Each cell of {columns[0]!r} was read as a list of items."
        return Layout("list", basket, columns, (note,), mark)
    if layout == "lines":
        return Layout("fields", basket, columns)
    if len(item) > 1:
        _check_prefixes(item)
        return Layout("named", basket, item)
    if not basket:
        cause = f"The column {columns[0]!r} holds one item a row."
        raise _call_to_make(source, basket, cause, columns)
    return Layout("value", basket, columns)


def _skipped(names: Sequence[str]) -> tuple[str, ...]:
    return (f"These columns are not items: {listing(names)}.",) if names else ()


def _list_separator(
    run: Run, source: Source, basket: tuple[str, ...], name: str, layout: str | None
) -> str | None:
    """What parts the lists in a column of text, if its cells hold lists."""
    expected = bool(layout) or not basket
    # Beside a basket id, a database's text is taken at its word.
    if source.columns[name] != "VARCHAR" or not (expected or name in source.spelled):
        return None
    source = source.loaded(run, [*basket, name])
    step = {"source": source.table, "basket": basket, "name": name, "expected": expected}
    with run.engine.blame(f"Cannot read {source.label}"):
        # The first rows settle it for a table with one item a row, however long it is.
        if not expected and not run.row(
            "sources/layouts.list_separator", **step, limit=_FIRST_ROWS
        ):
            return None
        found = run.row("sources/layouts.list_separator", **step, limit=None)
    return str(found.separator) if found else None


def _check_prefixes(item: tuple[str, ...]) -> None:
    for name in item:
        for other in item:
            if other.startswith(f"{name}="):
                raise InputError(
                    f"The items of the columns {name!r} and {other!r} could not be told apart, "
                    "as each is written column=value. Rename one of them in a SELECT."
                )


def _call_to_make(
    source: Source, basket: tuple[str, ...], cause: str, item: tuple[str, ...] = ()
) -> InputError:
    spare = [name for name in source.columns if name not in (*basket, *item)]
    key = next(iter([*basket, *filter(onehot.names_an_id, spare), *spare]), "id")
    spare = [name for name in spare if name != key]
    likely = [name for name in spare if re.search("(?i)item|product|desc", name)]
    texts = [name for name in spare if source.columns[name] == "VARCHAR"]
    value = next(iter([*item, *likely, *texts, *spare]), "product")
    return InputError(
        f"{cause} For one row per basket and item, name the columns, as in basket={key!r}, "
        f"item={value!r}. For one basket a line, pass layout='lines', and for one column per "
        f"item, layout='onehot'. {source.choices}"
    )
