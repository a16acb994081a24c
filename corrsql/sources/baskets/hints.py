"""Works out, from a table's first rows, the call that would read it as baskets."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby, product
from typing import Any

from corrsql.columns.kinds import is_nested
from corrsql.columns.names import names_an_id
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.files.structure import is_figure, is_unnamed
from corrsql.sources.source import Source
from corrsql.sources.values import profile

_ROWS, _COLUMNS = 2_000, 60
_BASKET = re.compile(
    r"(?i)tid|(basket|cart|transaction|txn|invoice|order|receipt|ticket|bill)[\W_]?(id|no|number)?"
)
_ITEM = re.compile(
    r"(?i)(item|product|article|sku|goods|stock|description)s?[\W_]?(id|no|name|code|description)?"
)
_DATE_OR_FRACTION = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+:\d\d.*|-?\d*[.,]\d*[1-9]\d*")
_LEAST_VARIETY = 0.7

Columns = tuple[str, ...]
# What the table seems to be, and the arguments that read it so.
Hint = tuple[str, dict[str, Any]]


def certain_columns(
    run: Run, source: Source, basket: Columns, item: Columns, spare: Sequence[str]
) -> tuple[Columns, str]:
    """The basket's and the item's, if names and data leave no doubt. Else an error shows a call."""
    others = [n for n in spare if n not in (*basket, *item) and not is_nested(source.columns[n])]
    head = _Head(run, source, [*basket, *item], others[:_COLUMNS])
    keys = [basket] if basket else [(name,) for name in head.others if _BASKET.fullmatch(name)]
    items = item or [name for name in head.others if _ITEM.fullmatch(name)]
    named = [(key, name) for key, name in product(keys, items) if head.may_be_long(key, name)]
    if len(keys) == len(items) == len(named) == 1:
        return named[0]

    hint = _long(*named[0]) if named else None
    hint = hint or (None if item else head.lists(head.words)) or head.long(basket, item)
    if item and not hint:
        raise InputError(
            f"The column {item[0]!r} holds one item a row. Name the column that says which basket "
            f"the row is in, with basket=. {source.choices}"
        )
    cause, call = hint or head.onehot() or head.reports() or head.lists(head.plain) or _RECORDS
    call = ({"basket": _one_or_all(basket)} if basket else {}) | call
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


class _Head:
    """A table's first rows, as text. A method named after a layout gives its hint, if it fits."""

    def __init__(self, run: Run, source: Source, given: list[str], others: list[str]) -> None:
        names = [*given, *others]
        self._run, self._source = run, source.loaded(run, names, _ROWS)
        with run.engine.blame(f"Cannot read {source.label}"):
            rows = run.rows(
                "sources/layouts.texts", source=self._source.table, names=names, limit=_ROWS
            )
        self._cells = {name: [row[at] for row in rows] for at, name in enumerate(names)}
        self._size = len(rows)
        self.others = others
        self.plain = [n for n in others if not self._mostly(_DATE_OR_FRACTION.fullmatch, n)]
        self.words = [name for name in others if not self._mostly(is_figure, name)]

    def may_be_long(self, key: Columns, item: str) -> bool:
        """Whether the data agrees with what the two names say."""
        if self._different(*key) < self._size:
            return self._variety(key, item) >= _LEAST_VARIETY / 2
        # The rows of a large table may be in any order, and a cell may hold a whole list.
        holds_lists = any(re.search("[,;|]", cell or "") for cell in self._cells[item])
        return self._size in (0, _ROWS) or holds_lists

    def long(self, basket: Columns, item: Columns) -> Hint | None:
        """One column stays the same for some rows, while another varies."""
        # Where each row has a name of its own, such runs are what the table was sorted by.
        is_roll = self._size > 10 and any(self._different(n) == self._size for n in self.words)
        keys = [n for n in self.plain if self._groups_rows(n) and (_is_id(n) or not is_roll)]
        keys.sort(key=lambda name: (not _BASKET.fullmatch(name), -self._different(name)))
        # Among many columns, numbers are quantities.
        items = [
            name
            for name in self.plain
            if _ITEM.fullmatch(name) or name in self.words or len(self._cells) < 3
            if self._different(name) < self._size or self._size < 10
        ]
        items.sort(key=lambda name: (not _ITEM.fullmatch(name), -self._different(name)))
        for key, name in product([basket] if basket else zip(keys), item or items):
            if name not in key and self._variety(key, name) >= _LEAST_VARIETY:
                return _long(key, name)
        return None

    def reports(self) -> Hint | None:
        """As with drugs and events, an id's rows each pair one item with another."""
        for key in filter(_is_id, self.others):
            varying = [name for name in self.words if self._variety((key,), name) > 0]
            is_sorted = self._groups_rows(key) and self._runs(key) == self._different(key)
            if is_sorted and self._variety((key,), *varying) > 0.9:
                return "have several items a row", {"basket": key, "item": varying}
        return None

    def lists(self, names: list[str]) -> Hint | None:
        """Items move between the columns and, unlike a survey's answers, stand once in a row."""
        seen = {name: set(self._cells[name]) - {None} for name in names}
        moving = all(any(seen[a] & seen[b] for b in names if b != a) for a in names)
        rows = [list(filter(None, row)) for row in self._rows(*names)]
        if len(names) < 2 or not moving or 20 * sum(len({*r}) < len(r) for r in rows) > len(rows):
            return None
        is_bare = self._source.lacks_header and len(names) == len(self._source.columns)
        call = {"layout": "lines"} | ({} if is_bare else {"item": names})
        return "list a basket's items in each row", call

    def onehot(self) -> Hint | None:
        columns = profile(self._run, self._source, self.others, _ROWS)
        ticks = [c.name for c in columns if c.stray is None and c.ticked and not c.quantities]
        if len(ticks) < 2 or 3 * len(ticks) < 2 * len(columns):
            return None
        listed = {"item": ticks} if len(columns) < _COLUMNS else {}
        return "have one column per item", {"layout": "onehot", **listed}

    def _groups_rows(self, name: str) -> bool:
        different = self._different(name)
        is_in_runs = self._runs(name) <= 1.1 * different
        return 1 < different <= 0.85 * self._size <= 100 * different and (
            _is_id(name) or is_in_runs
        )

    def _variety(self, key: Columns, *item: str) -> float:
        """Of the rows that follow their basket's first, the share that bring another item."""
        baskets = self._different(*key)
        return (self._different(*key, *item) - baskets) / max(self._size - baskets, 1)

    def _rows(self, *names: str) -> list[tuple[str | None, ...]]:
        return list(zip(*(self._cells[name] for name in names), strict=True))

    def _different(self, *names: str) -> int:
        return len(set(self._rows(*names)))

    def _runs(self, name: str) -> int:
        return sum(1 for _ in groupby(self._cells[name]))

    def _mostly(self, test: Callable[[str], object], name: str) -> bool:
        present = list(filter(None, self._cells[name]))
        return 2 * sum(map(bool, map(test, present))) >= len(present)


def _is_id(name: str) -> bool:
    return names_an_id(name) and not is_unnamed(name)
