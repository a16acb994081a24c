"""Decides which columns hold the baskets and the items, and in what form."""

from dataclasses import dataclass
from typing import Literal

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources import onehot
from corrsql.sources.source import Source, is_list

LAYOUTS = ("lines", "onehot")


@dataclass(frozen=True)
class Layout:
    # An item is: the value of one column; `column=value`; an element of one column's list; the
    # value of any column; or the name of a column that is ticked.
    form: Literal["value", "named", "list", "fields", "onehot"]
    basket: tuple[str, ...]
    item: tuple[str, ...]
    notes: tuple[str, ...] = ()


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

    if layout == "onehot" or not (layout or item or lists):
        if not layout and not onehot.is_evident(run, source, columns, has_id=bool(basket)):
            raise _call_to_make(source, basket, f"Cannot tell the layout of {source.label}.")
        found = onehot.split_columns(run, source, columns, given=bool(item), has_id=bool(basket))
        return Layout("onehot", basket or found.ids, found.items, found.notes)
    if len(lists) == 1 and len(item) < 2:
        return Layout("list", basket, lists)
    if lists and not item:
        raise InputError(f"Several columns hold lists. Choose one, as in item={lists[0]!r}.")
    if layout == "lines":
        return Layout("fields", basket, columns)
    if len(item) > 1:
        _check_prefixes(item)
        return Layout("named", basket, item)
    if not basket:
        raise _call_to_make(source, basket, f"The column {item[0]!r} holds one item a row.", item)
    return Layout("value", basket, item)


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
