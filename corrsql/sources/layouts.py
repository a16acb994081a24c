"""Decides which columns hold the baskets and the items, and in what form."""

from dataclasses import dataclass
from typing import Literal

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources import onehot
from corrsql.sources.source import Source, is_list

LAYOUTS = ("lines", "onehot")
_ROWS_TO_RULE_OUT_LISTS = 10_000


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


def choose_layout(
    run: Run,
    source: Source,
    layout: str | None,
    basket: tuple[str, ...],
    item: tuple[str, ...],
    weight: str | None,
) -> Layout:
    if both := set(basket) & set(item):
        raise InputError(f"The column {both.pop()!r} cannot be both the basket and the item.")
    columns = item or tuple(name for name in source.columns if name not in (*basket, weight))
    if not columns:
        raise InputError(f"No column of {source.label} is left to hold the items.")
    lists = tuple(name for name in columns if is_list(source.columns[name]))

    if layout == "onehot" or not (layout or item or lists or len(columns) == 1):
        if not layout and not onehot.is_evident(run, source, columns, has_id=bool(basket)):
            raise _call_to_make(source, basket, f"Cannot tell the layout of {source.label}.")
        found = onehot.split_columns(run, source, columns, given=bool(item), has_id=bool(basket))
        return Layout("onehot", basket or found.ids, found.items, found.notes)
    if len(lists) == 1 and len(item) < 2:
        return Layout("list", basket, lists)
    if lists and not item:
        raise InputError(f"Several columns hold lists. Choose one, as in item={lists[0]!r}.")
    if len(columns) == 1 and (separator := _list_separator(run, source, basket, columns[0])):
        note = f"Each cell of {columns[0]!r} was read as a list of items."
        return Layout("list", basket, columns, (note,), separator)
    if layout == "lines":
        return Layout("fields", basket, columns)
    if len(item) > 1:
        _check_prefixes(item)
        return Layout("named", basket, item)
    if not basket:
        cause = f"The column {columns[0]!r} holds one item a row."
        raise _call_to_make(source, basket, cause, columns)
    return Layout("value", basket, columns)


def _list_separator(run: Run, source: Source, basket: tuple[str, ...], name: str) -> str | None:
    """What parts the lists in a column of text, if each basket has one row and cells hold lists."""
    # Beside a basket id, a database's text is taken at its word.
    if source.columns[name] != "VARCHAR" or (basket and name not in source.spelled):
        return None
    found = None
    # The first rows settle it for a table with one item a row, however long it is.
    for limit in (_ROWS_TO_RULE_OUT_LISTS, None):
        with run.engine.blame(f"Cannot read {source.label}"):
            found = run.row(
                "sources/list_separator", source=source.table, basket=basket, name=name, limit=limit
            )
        if not found:
            return None
    return found and str(found.separator)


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
    key = basket[0] if basket else next(filter(onehot.names_an_id, spare), next(iter(spare), "id"))
    spare = [name for name in spare if name != key]
    likely = [n for n in spare if any(word in n.lower() for word in ("item", "product", "desc"))]
    value = next(iter([*item, *likely, *spare]), "product")
    return InputError(
        f"{cause} For one row per basket and item, name the columns, as in basket={key!r}, "
        f"item={value!r}. For one basket a line, pass layout='lines', and for one column per "
        f"item, layout='onehot'. {source.choices}"
    )
