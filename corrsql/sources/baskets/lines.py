"""Gives a source's rows as basket lines, whatever their layout."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from corrsql.columns.kinds import is_list
from corrsql.engine import Ability, Run, Table
from corrsql.errors import InputError
from corrsql.notes import Note
from corrsql.sources import syntax
from corrsql.sources.baskets.candidates import Candidates, find_candidates
from corrsql.sources.baskets.fields import with_basket_fields
from corrsql.sources.baskets.layouts import Layout
from corrsql.sources.selecting import ROW_NUMBER, column_of, select
from corrsql.sources.source import TICKS, Source, Ticks
from corrsql.sources.values import Conversion, number_reading


@dataclass(frozen=True)
class Lines:
    """One row per mention of an item in a basket, which may be scanned many times.

    The columns are the `keys`, `item`, the carried ones, and `weight`, `customer` and `time` if
    the source has them. A row with a NULL key is in no basket. A NULL item is no item, and keeps
    an empty basket in the count.
    """

    table: Table
    keys: tuple[str, ...]
    weighted: bool
    # What was assumed or left out in reading.
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Rows:
    """The source's own columns, the carried ones, then the `keys`, as in the run's `Lines`."""

    table: Table
    keys: tuple[str, ...]


@dataclass(frozen=True)
class BasketSource:
    source: Source
    layout: Layout
    # The user's "where" and "item_where", as typed.
    conditions: Mapping[str, str]
    weight: str | None = None
    customer: tuple[str, ...] = ()
    # A column or an expression, and how to read it if it is text.
    time: str | None = None
    time_reading: Conversion | None = None
    # Whether the time is a date, and not a whole number that only puts the baskets in order.
    is_dated: bool = True
    exclude: list[Any] = field(default_factory=list)
    # The zone in which the source's instants fall on days and hours, if it has any.
    time_zone: str | None = None
    # The column of the items' names.
    label: str | None = None
    # After `snapshot`, the selected rows as they were then.
    pinned: Source | None = None
    # The selected rows with each set of expressions. Making one may take a pass over a file.
    _selections: dict[frozenset[str], Source] = field(default_factory=dict, init=False)
    # For each run under way, the rows with the numbers that they were dealt in it.
    _stored: WeakKeyDictionary[Run, Source] = field(default_factory=WeakKeyDictionary, init=False)
    # And the source with its baskets' fields filled in, for each set of columns.
    _filled: WeakKeyDictionary[Run, dict[frozenset[str], Source]] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @property
    def basket(self) -> tuple[str, ...]:
        """The source's columns that identify a basket. Empty when each row is a basket."""
        return self.layout.basket

    @property
    def item(self) -> tuple[str, ...]:
        """The source's columns that hold the items."""
        return self.layout.item

    @property
    def where(self) -> str | None:
        return self.conditions.get("where")

    @property
    def item_where(self) -> str | None:
        return self.conditions.get("item_where")

    @property
    def prefixes(self) -> dict[str, str]:
        """With several item columns, the text that starts each one's items and no others'."""
        if self.layout.form not in ("named", "records"):
            return {}
        ticks = self.layout.records.ticks if self.layout.records else ()
        return {name: f"{name}=" for name in self.item if name not in ticks}

    def resolve(self, text: object) -> str:
        """The column that the user means, by its own name; or else their expression, as typed."""
        return resolve(self.source, text)

    def in_steps(self) -> "BasketSource":
        """A file of sequences, with each step as a basket of its sequence's customer."""
        if not any(note.kind in ("spmf_sequences", "spmf_events") for note in self.source.notes):
            return self
        if self.conditions or not self.source.steps:
            raise InputError(
                "The order of such sequences is read only from one whole file. Join the files, "
                "and drop where and item_where."
            )
        layout = Layout("list", ("sequence", "step"), ("items",))
        return replace(
            self,
            source=self.source.steps,
            layout=layout,
            customer=("sequence",),
            time="time",
            is_dated=False,
            pinned=None,
        )

    def candidates(self, run: Run) -> Candidates:
        """The further columns, of which any might be a cause."""
        taken = {*self.basket, *self.item, *self.customer, self.weight, self.label}
        # A date is tried by its periods, and a number like any other column.
        taken |= {self.time} if self.is_dated else set()
        rows = self.read(run, list(self.source.columns))
        return find_candidates(
            run, rows, [name for name in self.source.columns if name not in taken]
        )

    def lines(
        self,
        run: Run,
        carry: Mapping[str, str] | None = None,
        numbers: Collection[str] = (),
        conversions: Mapping[str, Conversion] | None = None,
    ) -> Lines:
        """`carry` maps further output columns to the columns or expressions that fill them.

        A file's text stays as typed, except in the output columns in `numbers` or `conversions`.
        """
        keys = self._keys("basket")
        carried = {alias: self.resolve(text) for alias, text in (carry or {}).items()}
        if self.weight:
            carried["weight"] = self.weight
        rows = self.read(run, carried.values())
        readings = {
            alias: number_reading(run, rows, name)
            for alias, name in carried.items()
            if alias in (*numbers, "weight") and name in rows.spelled
        } | dict(conversions or {})
        if whole := [carried[alias] for alias in numbers if carried[alias] in rows.filled]:
            raise InputError(
                f"{whole[0]!r} is the whole basket's, and cannot be shared among its items. Give "
                "value a column of each line, such as its price."
            )
        condition = self.item_where
        headings = {name: _unquoted(self.source.headings.get(name, name)) for name in self.item}
        item_types = {rows.columns[name] for name in self._item_columns}
        step = run.view if rows.repeatable and self.layout.form == "value" else run.table
        with run.engine.blame(f"Cannot read {rows.label}"):
            table = step(
                "sources/lines",
                source=rows.table,
                types=rows.columns,
                columns=keys | {alias: self._column(text) for alias, text in carried.items()},
                readings=readings,
                customer=self.customer,
                time=self.time and self._column(self.time),
                time_reading=self.time_reading,
                is_dated=self.is_dated,
                has_item=condition and column_of(condition),
                separator=self.layout.separator,
                form=self.layout.form,
                item=self.item,
                headings=list(headings.values()),
                records=self.layout.records,
                field_type=self.layout.field_type,
                holds_lists=any(map(is_list, item_types)),
                mixed=len(item_types) > 1,
                by_place=self._ticks and list(map(headings.get, self._ticks.places)),
            )
        return Lines(table, tuple(keys), bool(self.weight), (*rows.notes, *self.layout.notes))

    def rows(self, run: Run, carry: Mapping[str, str] | None = None) -> Rows:
        """If each row is a basket, the run's `lines` must have had these columns at hand."""
        keys = self._keys("corrsql_basket")
        carried = {alias: self.resolve(text) for alias, text in (carry or {}).items()}
        rows = self.read(run, [*self.source.columns, *carried.values()])
        table = run.view(
            "sources/baskets.rows",
            source=rows.table,
            names=list(self.source.columns),
            types=rows.columns,
            added={alias: self._column(text) for alias, text in carried.items()} | keys,
        )
        return Rows(table, tuple(keys))

    def read(self, run: Run, wanted: Iterable[str] = ()) -> Source:
        """The selected rows as they are now, with the `wanted` columns and expressions too."""
        if self.time_zone:
            run.engine.use_time_zone(self.time_zone)
        wanted = [*wanted, *self.basket, *self.customer, *filter(None, [self.time])]
        expressions = {text for text in wanted if text not in self.source.columns}
        expressions.update(filter(None, [self.conditions.get("item_where")]))
        if pinned := self.pinned:
            new = sorted(text for text in expressions if column_of(text) not in pinned.columns)
            whole = self.source if self.source.spelled and not self.source.remote else None
            return select(run, pinned, None, new, numbered=False, whole=whole)
        stored = self._stored.get(run)
        if stored and stored.columns.keys() >= set(map(self._column, wanted)):
            return stored
        where, numbered = self.conditions.get("where"), not self.basket
        source, texts = self.source, [*filter(None, [where]), *expressions]
        if source.remote or self._ticks:
            read = syntax.columns_in(run, texts, source.columns)
            source = source.loaded(run, {*wanted, *read, *self._item_columns} - expressions)
        if self.basket:
            used = {*wanted, *syntax.mentioned(source.columns, " ".join(texts))}
            source = self._with_fields(run, source, frozenset(used))
        if source is self.source:
            rows = self.selection(run, frozenset(expressions))
        else:
            rows = select(run, source, where, sorted(expressions), numbered=numbered)
        is_steady = run.engine.can(Ability.STEADY_ROW_NUMBERS) and run.keeps_order
        if self.basket or (rows.repeatable and is_steady):
            return rows
        # A second scan might deal the row numbers out in another way.
        with run.engine.blame(f"Cannot read {rows.label}"):
            table = run.table("engine/rows", table=rows.table)
        self._stored[run] = replace(rows, table=table, repeatable=True)
        return self._stored[run]

    @property
    def is_a_copy(self) -> bool:
        """Whether every reading gives the same rows."""
        is_stored = self.source.table.rows >= 0 and not self.source.remote
        return bool(self.pinned) or (is_stored and not self.conditions)

    def snapshot(self, run: Run) -> "BasketSource":
        """These baskets, with the selected rows as they are now. It outlives the run.

        A copy is not copied again, unless a rollback has taken it away.
        """
        if self.is_a_copy and run.engine.holds((self.pinned or self.source).table):
            return self
        rows = replace(self, pinned=None).read(run, self.source.columns)
        with run.engine.blame(f"Cannot read {rows.label}"):
            table = run.stored(rows.table)
        run.keep(table)
        pinned = replace(rows, table=table, label=self.source.label, repeatable=True, parts=())
        return replace(self, pinned=pinned)

    def selection(self, run: Run, expressions: frozenset[str]) -> Source:
        """The selected rows with these expressions, checked but not read."""
        if expressions not in self._selections:
            where, numbered = self.conditions.get("where"), not self.basket
            rows = select(run, self.source, where, sorted(expressions), numbered=numbered)
            self._selections[expressions] = rows
        return self._selections[expressions]

    def _with_fields(self, run: Run, source: Source, used: frozenset[str]) -> Source:
        known = self._filled.setdefault(run, {})
        if used not in known:
            taken = {*self.basket, *self.item, self.label}
            others = [name for name in self.source.columns if name not in taken]
            known[used] = with_basket_fields(run, source, self.source, self.basket, others, used)
        return known[used]

    @property
    def _ticks(self) -> Ticks | None:
        return self.source.sparse if self.layout.form == "onehot" else None

    @property
    def _item_columns(self) -> tuple[str, ...]:
        return (TICKS,) if self._ticks else self.item

    def _column(self, text: str) -> str:
        return text if text in self.source.columns else column_of(text)

    def _keys(self, prefix: str) -> dict[str, str]:
        names = self.basket or (ROW_NUMBER,)
        return {f"{prefix}_{position}": name for position, name in enumerate(names, 1)}


def _unquoted(heading: str) -> str:
    """Weka's CSV puts single quotes round a name with a space."""
    return re.sub(r"^'(.+)'$", r"\1", heading)


def resolve(source: Source, text: object) -> str:
    if isinstance(text, str) and syntax.looks_like_expression(text) and not source.has(text):
        syntax.check_whole(text)
        return text
    source.check_values_kept_apart(column := source.column(text))
    return column
