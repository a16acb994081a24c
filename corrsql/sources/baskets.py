"""Reads a source's rows as basket lines, whatever their layout."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Unpack

from corrsql.arguments import Names, as_list, one_of
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.sources.layouts import LAYOUTS, Layout, choose_layout
from corrsql.sources.opening import open_as_saved
from corrsql.sources.queries import condition_uses
from corrsql.sources.source import FileOptions, Request, Source, is_list
from corrsql.sources.spark import filtered
from corrsql.sources.values import find_readings, number_reading

_ROW_NUMBER = "corrsql_row"


@dataclass(frozen=True)
class Lines:
    """One row per mention of an item in a basket, which may be scanned many times.

    The columns are the `keys`, `item`, `weight` if `weighted`, and the carried ones. A row with
    a NULL key is in no basket. A NULL item is no item, and keeps an empty basket in the count.
    """

    table: Table
    keys: tuple[str, ...]
    weighted: bool


@dataclass(frozen=True)
class Rows:
    """The source's own columns, then the `keys`, which match those of `Lines` one for one."""

    table: Table
    keys: tuple[str, ...]


@dataclass(frozen=True)
class BasketSource:
    source: Source
    layout: Layout
    where: str | None
    weight: str | None
    # The source's rows that pass `where`, numbered if each is a basket.
    _selected: Table
    _repeatable: bool

    @property
    def basket(self) -> tuple[str, ...]:
        """The source's columns that identify a basket. Empty when each row is a basket."""
        return self.layout.basket

    @property
    def item(self) -> tuple[str, ...]:
        """The source's columns that hold the items."""
        return self.layout.item

    @property
    def prefixes(self) -> dict[str, str]:
        """With several item columns, the text that starts each one's items and no others'."""
        return {name: f"{name}=" for name in self.item} if self.layout.form == "named" else {}

    @property
    def notes(self) -> list[str]:
        """Whole sentences for the summary: what was assumed or left out in reading."""
        return [*self.source.notes, *self.layout.notes]

    def lines(
        self,
        run: Run,
        carry: Mapping[str, str] | None = None,
        numbers: Collection[str] = (),
    ) -> Lines:
        """`carry` maps further output columns to the source's columns that fill them.

        A file's text stays as typed, except in the output columns named in `numbers`.
        """
        keys = self._keys("basket")
        carried = {alias: self.source.column(name) for alias, name in (carry or {}).items()}
        if self.weight:
            carried["weight"] = self.weight
        readings = {
            alias: number_reading(run, replace(self.source, table=self._selected), name)
            for alias, name in carried.items()
            if alias in (*numbers, "weight") and name in self.source.spelled
        }
        step = run.view if self._repeatable and self.layout.form == "value" else run.table
        with run.engine.blame(f"Cannot read {self._described}"):
            table = step(
                "sources/lines",
                source=self._selected,
                types=self.source.columns,
                columns=keys | carried,
                readings=readings,
                separator=self.layout.separator,
                form=self.layout.form,
                item=self.item,
                headings=[self.source.headings.get(name, name) for name in self.item],
                holds_lists=any(is_list(self.source.columns[name]) for name in self.item),
                mixed=len({self.source.columns[name] for name in self.item}) > 1,
            )
        return Lines(table, tuple(keys), bool(self.weight))

    def rows(self, run: Run) -> Rows:
        keys = self._keys("corrsql_basket")
        columns = self.source.columns
        return Rows(
            run.view("sources/rows", source=self._selected, types=columns, keys=keys), (*keys,)
        )

    def _keys(self, prefix: str) -> dict[str, str]:
        names = self.basket or (_ROW_NUMBER,)
        return {f"{prefix}_{position}": name for position, name in enumerate(names, 1)}

    @property
    def _described(self) -> str:
        return self.source.label + (f" where {self.where}" if self.where else "")


def open_baskets(
    run: Run,
    source: object,
    *,
    basket: Names = None,
    item: Names = None,
    layout: str | None = None,
    where: str | None = None,
    weight: str | None = None,
    **options: Unpack[FileOptions],
) -> BasketSource:
    layout = None if layout is None else one_of("layout", layout, LAYOUTS)
    baskets, items = as_list(basket), as_list(item)
    names = tuple(str(name) for name in (*baskets, *items, *as_list(weight)))
    request = Request(options, names)
    if layout == "lines":
        request = replace(request, shape="ragged" if names else "lines")
    elif not (layout or names):
        request = replace(request, shape=None)
    opened = open_as_saved(run, source, request)
    weight = None if weight is None else opened.column(weight)
    chosen = choose_layout(
        run,
        opened,
        layout,
        tuple(as_list(map(opened.column, baskets))),
        tuple(as_list(map(opened.column, items))),
        weight,
    )
    where = None if isinstance(where, str) and not where.strip() else where
    rows, condition = opened, where
    if where is not None and run.engine.is_spark:
        rows, condition = filtered(run, opened, where), None
    selected = _select(run, rows, condition, numbered=not chosen.basket)
    repeatable = not chosen.basket or (rows.repeatable and not condition)
    return BasketSource(opened, chosen, where, weight, selected, repeatable)


def _select(run: Run, source: Source, where: str | None, *, numbered: bool) -> Table:
    if where is None and not numbered:
        return source.table
    uses = {} if where is None else condition_uses(run, where)
    used = {name: uses[name.casefold()] for name in source.spelled if name.casefold() in uses}
    readings = find_readings(run, source, used)
    # Row numbers are stored, unless a second scan is sure to deal them out in the same way.
    steady = source.repeatable and not where and not run.engine.is_spark
    step = run.table if numbered and not (steady and run.engine.preserves_order) else run.view
    try:
        with run.engine.blame(f"Cannot read {source.label}" + (f" where {where}" if where else "")):
            selected = step(
                "sources/select",
                source=source.table,
                alias=source.label.rpartition(".")[2] or "source",
                number=_ROW_NUMBER if numbered else None,
                readings=readings,
                where=where,
            )
            run.columns(selected)
    except InputError as error:
        raise InputError(f"{error}\n{source.choices}") from error
    run.keep(selected)
    return selected
