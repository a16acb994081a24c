"""Decides which columns hold the baskets and the items, and in what form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from corrsql.columns.kinds import is_list, is_number
from corrsql.columns.names import names_an_id
from corrsql.engine import Run, identifier, literal
from corrsql.errors import InputError
from corrsql.notes import Name, Note
from corrsql.sources.baskets import hints, onehot
from corrsql.sources.baskets.records import Records
from corrsql.sources.files.structure import is_unnamed, numbered_columns
from corrsql.sources.source import Source
from corrsql.sources.values import profile

LAYOUTS = ("lines", "onehot", "records")
_FIRST_ROWS = 10_000


@dataclass(frozen=True)
class Layout:
    # An item is: the value of one column; `column=value`; an element of one column's list; the
    # value of any column; the name of a column that is ticked; or what `records` makes of a value.
    form: Literal["value", "named", "list", "fields", "onehot", "records"]
    basket: tuple[str, ...]
    item: tuple[str, ...]
    notes: tuple[Note, ...] = ()
    # What parts the items of a list that is written as text; or "json".
    separator: str | None = None
    # Whether a one-hot table has no 0 or `no`, so that a row of empty cells is an empty basket.
    leaves_absence_blank: bool = False
    # The type that fields of several types are given.
    field_type: str | None = None
    records: Records | None = None
    # Whether the user listed the item columns.
    is_listed: bool = False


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
    if _holds_json_lists(run, source, item or columns[: len(columns) == 1]):
        return Layout("list", basket, columns, separator="json")
    if source.holds_records and not layout and len(item) != 1:
        if set(columns) <= set(source.ticks):
            return Layout("onehot", basket, columns)
        layout = "records"
    if layout == "records":
        _check_prefixes(columns)
        return Layout("records", basket, columns, is_listed=bool(item))
    undecided = not (layout or item or lists) and len(columns) > 1
    if layout == "onehot" or (undecided and onehot.is_evident(run, source, columns)):
        found = onehot.split_columns(run, source, columns, given=bool(item), has_id=bool(basket))
        unannounced = [name for name in found.ids if not names_an_id(name)]
        notes = _skipped([*unannounced, *found.others])
        return Layout(
            "onehot",
            basket or found.ids,
            found.items,
            notes,
            leaves_absence_blank=found.blank,
            is_listed=bool(item),
        )
    places = [] if item else numbered_columns(columns)
    # Bare numbers may as well head a table that had no header, or be its first row.
    if places and (layout or source.numbered or not places[0].isdigit()):
        # Rows may run on beyond the header.
        places += filter(is_unnamed, columns[columns.index(places[-1]) :])
        others = [name for name in columns if name not in places]
        return Layout(
            "fields",
            basket,
            tuple(places),
            _skipped(others),
            field_type=_field_type(run, source, places),
        )
    if undecided:
        return _by_names(run, source, basket, (), facts)
    if len(lists) == 1 and len(item) < 2:
        return Layout("list", basket, lists)
    if lists and (layout or not item):
        raise InputError(f"Several columns hold lists. Choose one, as in item={lists[0]!r}.")
    if len(columns) == 1 and (mark := _list_separator(run, source, basket, columns[0], layout)):
        note = Note("cells_are_lists", column=Name(columns[0]))
        return Layout("list", basket, columns, (note,), mark)
    if layout == "lines":
        return Layout(
            "fields",
            basket,
            columns,
            field_type=_field_type(run, source, columns),
            is_listed=bool(item),
        )
    if len(item) > 1:
        _check_prefixes(item)
        return Layout("named", basket, item)
    if not basket:
        return _by_names(run, source, basket, columns, facts)
    return Layout("value", basket, columns)


def _by_names(
    run: Run,
    source: Source,
    basket: tuple[str, ...],
    item: tuple[str, ...],
    facts: tuple[str | None, ...],
) -> Layout:
    spare = [name for name in source.columns if name not in facts]
    key, name = hints.certain_columns(run, source, basket, item, spare)
    layout = choose_layout(run, source, None, key, (name,), facts)
    taken = ({} if basket else {"basket": key[0]}) | ({} if item else {"item": name})
    note = Note("columns_by_name", arguments={role: Name(taken[role]) for role in taken})
    return replace(layout, notes=(note, *layout.notes))


def _skipped(names: Sequence[str]) -> tuple[Note, ...]:
    return (Note("not_items", columns=list(map(Name, names))),) if names else ()


def _holds_json_lists(run: Run, source: Source, item: tuple[str, ...]) -> bool:
    for name in (name for name in item if source.columns[name] == "JSON"):
        with run.engine.blame(f"Cannot read {source.label}"):
            rows = source.loaded(run, [name]).table
            found = run.row("sources/layouts.json_shape", source=rows, name=name)
        if found.objects or (found.lists and len(item) > 1):
            raise InputError(
                f"The JSON in {name!r} holds {'objects' if found.objects else 'lists'}. Pick the "
                "items out of it as a list, in a SELECT."
            )
        if found.lists:
            return True
    return False


def _list_separator(
    run: Run, source: Source, basket: tuple[str, ...], name: str, layout: str | None
) -> str | None:
    """What parts the lists in a column of text, if its cells hold lists."""
    expected = bool(layout) or not basket
    # Beside a basket id, a database's text is taken at its word.
    if source.columns[name] != "VARCHAR" or not (expected or name in source.spelled):
        return None
    source = source.loaded(run, [*basket, name])
    # The first rows settle it for a table with one item a row, however long it is.
    for limit in (None,) if expected else (_FIRST_ROWS, None):
        with run.engine.blame(f"Cannot read {source.label}"):
            found = run.row(
                "sources/layouts.list_separator",
                source=source.table,
                basket=basket,
                name=name,
                expected=expected,
                limit=limit,
            )
        if not found:
            return None
    return str(found.separator)


def _check_prefixes(item: tuple[str, ...]) -> None:
    for name in item:
        for other in item:
            if other.startswith(f"{name}="):
                raise InputError(
                    f"The items of the columns {name!r} and {other!r} could not be told apart, "
                    "as each is written column=value. Rename one of them in a SELECT."
                )


def _field_type(run: Run, source: Source, names: Sequence[str]) -> str | None:
    """The one type in which the columns' values are items, if they have several."""
    types = {source.columns[name] for name in names}
    if len(types) == 1:
        return None
    if not all(map(is_number, types)):
        return "VARCHAR"
    return "DOUBLE" if any(column.fractions for column in profile(run, source, names)) else "BIGINT"
