"""Works out, from a table's first rows, the call that would read it as baskets."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from corrsql.columns.kinds import is_nested
from corrsql.columns.names import names_a_basket, names_a_customer, names_an_item
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.baskets.head import ROWS, Columns, Head, is_id
from corrsql.sources.baskets.roles import completed
from corrsql.sources.source import Source
from corrsql.sources.values import profile

_COLUMNS = 100
_BRACKETED = re.compile(r"[\[{].*[\]}]")
_LEAST_VARIETY = 0.7

# What the table seems to be, and the arguments that read it so.
Hint = tuple[str, dict[str, Any]]


def certain_columns(
    run: Run, source: Source, basket: Columns, item: Columns, spare: Sequence[str]
) -> tuple[Columns, str]:
    """The basket's and the item's, if names and data leave no doubt. Else an error shows a call."""
    others = [n for n in spare if n not in (*basket, *item) and not is_nested(source.columns[n])]
    head = Head(run, source, [*basket, *item], others[:_COLUMNS])
    ids = [name for name in head.others if names_a_basket(name) and not head.has_gaps(name)]
    keys = [basket] if basket else list(zip(ids))
    items = item or [name for name in head.others if names_an_item(name)]
    named = [(key, name) for key, name in product(keys, items) if _may_be_long(head, key, name)]
    named.sort(key=lambda pair: head.has_gaps(pair[1]))
    if len(keys) == len(items) == len(named) == 1:
        return named[0]

    hint = _long(*named[0]) if named else None
    hint = hint or (None if item else _as_lists(head, head.words)) or _as_long(head, basket, item)
    if item and not hint:
        raise InputError(
            f"The column {item[0]!r} holds one item a row. Name the column that says which basket "
            f"the row is in, with basket=. {source.choices}"
        )
    cause, call = (
        hint
        or _as_onehot(run, head)
        or _as_reports(head)
        or _as_lists(head, head.plain)
        or _RECORDS
    )
    call |= {"basket": _one_or_all(basket)} if basket else {}
    if "basket" in call:
        call = completed(run, source, head, call, is_settled=bool(basket))
    raise InputError(
        f"Cannot tell the layout of {source.label}. It seems to {cause}: if so, pass "
        f"{written(call)}. If not, name the columns of the basket and the item, or set layout= to "
        f"lines, onehot or records. {source.choices}"
    )


def written(call: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in call.items())


_RECORDS: Hint = "be a table of records", {"layout": "records"}


def _long(key: Columns, item: str) -> Hint:
    return "have one row per basket and item", {"basket": _one_or_all(key), "item": item}


def _one_or_all(names: Columns) -> str | list[str]:
    return names[0] if len(names) == 1 else list(names)


def _may_be_long(head: Head, key: Columns, item: str) -> bool:
    """Whether the data agrees with what the two names say."""
    if head.different(*key) < head.size:
        return head.variety(key, item) >= _LEAST_VARIETY / 2
    # The rows of a large table may be in any order, and a cell may hold a whole list.
    holds_lists = any(re.search("[,;|]", cell or "") for cell in head.cells[item])
    return head.size in (0, ROWS) or holds_lists


def _as_long(head: Head, basket: Columns, item: Columns) -> Hint | None:
    """One column stays the same for some rows, while another varies."""
    # Where each row has a name of its own, such runs are what the table was sorted by.
    is_roll = head.size > 10 and any(head.different(n) == head.size for n in head.words)
    keys = [n for n in head.plain if head.groups_rows(n) and (is_id(n) or not is_roll)]
    keys = [name for name in keys if not names_an_item(name)]
    keys.sort(key=lambda name: (not names_a_basket(name), -head.different(name)))
    # Among many columns, numbers are quantities.
    items = [
        name
        for name in head.plain
        if names_an_item(name) or name in head.words or len(head.cells) < 3
        if head.different(name) < head.size or head.size < 10
    ]
    items.sort(key=lambda n: (not names_an_item(n), head.has_gaps(n), -head.different(n)))
    for key, name in product([basket] if basket else map(head.visit, keys), item or items):
        if name not in key and head.variety(key, name) >= _LEAST_VARIETY:
            return _long(key, name)
    return None


def _as_reports(head: Head) -> Hint | None:
    """As with drugs and events, an id's rows each pair one item with another."""
    for key in filter(is_id, head.others):
        varying = [name for name in head.words if head.variety((key,), name) > 0]
        is_sorted = head.groups_rows(key) and head.runs(key) == head.different(key)
        if is_sorted and head.variety((key,), *varying) > 0.9:
            return "have several items a row", {"basket": key, "item": varying}
    return None


def _as_lists(head: Head, names: list[str]) -> Hint | None:
    """Items move between the columns and, unlike a survey's answers, stand once in a row."""
    if len(names) == 1 and all(map(_BRACKETED.fullmatch, filter(None, head.cells[names[0]]))):
        return "hold a list of items in each row", {"item": names[0]}
    seen = {name: set(head.cells[name]) - {None} for name in names}
    moving = all(any(seen[a] & seen[b] for b in names if b != a) for a in names)
    rows = [list(filter(None, row)) for row in head.rows(*names)]
    if len(names) < 2 or not moving or 20 * sum(len({*r}) < len(r) for r in rows) > len(rows):
        return None
    is_bare = head.source.lacks_header and len(names) == len(head.source.columns)
    call = {"layout": "lines"} | ({} if is_bare else {"item": names})
    # A basket with more items than the row has room for goes on in the next.
    ids = [n for n in head.others if n not in names and is_id(n) and not names_a_customer(n)]
    if ids and not head.has_gaps(ids[0]) and head.runs(ids[0]) == head.different(ids[0]):
        is_named = names_a_basket(ids[0]) or ids[0] == head.others[0]
        call = {"basket": ids[0]} | call if is_named and head.different(ids[0]) > 1 else call
    return "list a basket's items in each row", call


def _as_onehot(run: Run, head: Head) -> Hint | None:
    columns = profile(run, head.source, head.others, ROWS)
    ticks = [c.name for c in columns if c.stray is None and c.ticked and not c.quantities]
    if len(ticks) < 2 or 3 * len(ticks) < 2 * len(columns):
        return None
    listed = {"item": ticks} if len(columns) < _COLUMNS else {}
    return "have one column per item", {"layout": "onehot", **listed}
