"""Reads a source's rows as basket lines, whatever their layout."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Unpack
from weakref import WeakKeyDictionary

from corrsql.arguments import Names, as_list, one_of
from corrsql.engine import Run, Table
from corrsql.engine.settings import as_typed
from corrsql.errors import InputError, without_passwords
from corrsql.sources import syntax
from corrsql.sources.layouts import LAYOUTS, Layout, choose_layout
from corrsql.sources.opening import open_as_saved
from corrsql.sources.queries import with_files_opened
from corrsql.sources.source import FileOptions, Request, Source, is_list
from corrsql.sources.spark import filtered
from corrsql.sources.values import Use, find_readings, number_reading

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
    selected: Source
    # For each run under way, the rows with the numbers that they were dealt in it.
    _numbered: WeakKeyDictionary[Run, Table] = field(default_factory=WeakKeyDictionary)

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
        selected = self._read(run)
        readings = {
            alias: number_reading(run, replace(self.selected, table=selected), name)
            for alias, name in carried.items()
            if alias in (*numbers, "weight") and name in self.source.spelled
        }
        step = run.view if self.selected.repeatable and self.layout.form == "value" else run.table
        with run.engine.blame(f"Cannot read {self.selected.label}"):
            table = step(
                "sources/lines",
                source=selected,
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
        reading = {"source": self._read(run), "types": self.source.columns, "keys": keys}
        return Rows(run.view("sources/baskets.rows", **reading), tuple(keys))

    def _read(self, run: Run) -> Table:
        """The selected rows as they are now, numbered alike throughout the run."""
        steady = self.selected.repeatable and not run.engine.is_spark and run.engine.preserves_order
        if self.basket or steady:
            return self.selected.table
        if run not in self._numbered:
            with run.engine.blame(f"Cannot read {self.selected.label}"):
                self._numbered[run] = run.table("engine/rows", table=self.selected.table)
        return self._numbered[run]

    def _keys(self, prefix: str) -> dict[str, str]:
        names = self.basket or (_ROW_NUMBER,)
        return {f"{prefix}_{position}": name for position, name in enumerate(names, 1)}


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
    if not isinstance(where, str | None):
        raise InputError(f"{syntax.ONE_CONDITION}, not {where!r}.")
    where = where if where and where.strip() else None
    syntax.check_whole(where)
    may_be_onehot = not baskets and (layout == "onehot" or not (layout or items))
    codes = tuple(map(str, (*baskets, *items)))
    request = Request(options, names, keeps_blank_rows=may_be_onehot, codes=codes)
    if layout == "lines":
        request = replace(request, shape="ragged" if names else "lines")
    elif not (layout or names):
        request = replace(request, shape=None)
    whole = opened = open_as_saved(run, source, request)
    if whole.blank_rows:
        filled = run.view("sources/delimited.filled_rows", source=whole.table, names=whole.columns)
        opened = replace(whole, table=filled, parts=(whole.table,))
    weight = None if weight is None else opened.column(weight)
    chosen = choose_layout(
        run,
        opened,
        layout,
        tuple(as_list(map(opened.column, baskets))),
        tuple(as_list(map(opened.column, items))),
        weight,
    )
    if whole.blank_rows and chosen.leaves_absence_blank and not (chosen.basket or weight):
        note = f"{whole.blank_rows:,} of the baskets are rows with every cell empty."
        opened = replace(whole, notes=(*whole.notes, note))
    return BasketSource(
        opened,
        chosen,
        where and without_passwords(where),
        weight,
        _select(run, opened, where, numbered=not chosen.basket),
    )


def _select(run: Run, source: Source, where: str | None, *, numbered: bool) -> Source:
    """The source's rows that pass `where`, perhaps with their row numbers."""
    if where is None and not numbered:
        return source
    uses: dict[str, Use] = {}
    rows, label = source, source.label + (f" where {where}" if where else "")
    try:
        if where and run.engine.is_spark:
            rows, where = filtered(run, source, where), None
        elif where:
            uses = syntax.condition_uses(run, where)
            select, files = with_files_opened(run, syntax.FILTER + where, Request(source.options))
            where = select.removeprefix(syntax.FILTER)
            rows = replace(
                source, repeatable=False, parts=(*source.parts, *(file.table for file in files))
            )
        used = {name: uses[name.casefold()] for name in source.spelled if name.casefold() in uses}
        select = run.engine.render(
            "sources/baskets.selected",
            source=rows.table,
            alias=source.label.rpartition(".")[2] or "source",
            number=_ROW_NUMBER if numbered else None,
            readings=find_readings(run, source, used),
            where=where,
        )
        table = Table.of(as_typed(select) if where else select)
        with run.engine.blame(f"Cannot read {label}"):
            run.columns(table)
    except InputError as error:
        raise InputError(f"{error}\n{source.choices}") from error
    return replace(
        rows, table=table, label=without_passwords(label), parts=(*rows.parts, rows.table)
    )
