"""Reads a source's rows as basket lines, whatever their layout."""

from collections.abc import Mapping
from dataclasses import dataclass

from corrsql.arguments import Names, as_list
from corrsql.engine import Run, Table
from corrsql.sources.tables import Source, open_source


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
class BasketSource:
    source: Source
    # The source's columns that identify a basket. Empty when each row is a basket.
    basket: tuple[str, ...]
    # The columns that hold the items. With several, an item is the text `column=value`.
    item: tuple[str, ...]
    where: str | None
    weight: str | None

    def lines(self, run: Run, carry: Mapping[str, str] | None = None) -> Lines:
        """`carry` maps further output columns to the source's columns that fill them."""
        keys = {f"basket_{position}": name for position, name in enumerate(self.basket, 1)}
        columns = {**keys, "item": self.item[0], **(carry or {})}
        if self.weight:
            columns["weight"] = self.weight
        step = run.view if self.source.repeatable and not self.where else run.table
        table = step("sources/lines", source=self.source.table, columns=columns, where=self.where)
        return Lines(table, tuple(keys), bool(self.weight))


def open_baskets(
    run: Run,
    source: object,
    *,
    basket: Names = None,
    item: Names = None,
    layout: str | None = None,
    where: str | None = None,
    weight: str | None = None,
    encoding: str | None = None,
) -> BasketSource:
    opened = open_source(run, source, encoding=encoding)
    return BasketSource(
        opened,
        tuple(map(opened.column, as_list(basket))),
        tuple(map(opened.column, as_list(item))),
        where,
        opened.column(weight) if weight else None,
    )
