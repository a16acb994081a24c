"""Counts the baskets and the items, and checks what the user said about them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from corrsql.arguments import Names, as_list, fraction, item_texts, unknown, whole_number
from corrsql.engine import Run, Summary, Table, literal
from corrsql.errors import DataWarning, InputError
from corrsql.sources import BasketSource, Lines

DEFAULT_SUPPORT, DEFAULT_COUNT = 0.01, 3
HEAVIEST = 10**12
_SPELLINGS_SHOWN = 5
_FRACTIONAL = ("FLOAT", "DOUBLE", "DECIMAL")


@dataclass(frozen=True)
class Threshold:
    """What makes an itemset frequent: both of these."""

    min_support: float = 0.0
    min_count: int = 1

    @classmethod
    def chosen(cls, min_support: float | None, min_count: int | None) -> Self:
        if min_support is None and min_count is None:
            return cls(DEFAULT_SUPPORT, DEFAULT_COUNT)
        return cls(
            0.0 if min_support is None else fraction("min_support", min_support),
            1 if min_count is None else whole_number("min_count", min_count),
        )

    @property
    def parameters(self) -> dict[str, Any]:
        support = {"min_support": self.min_support} if self.min_support else {}
        return support | (
            {"min_count": self.min_count} if self.min_count > 1 or not support else {}
        )


@dataclass(frozen=True)
class Census:
    source: BasketSource
    # The source's columns that name a group. The tables call them group_1, group_2 and so on.
    by: tuple[str, ...]
    # The source's lines that are in a basket, with `grp`.
    lines: Lines
    # grp, the group's columns, n, min_count.
    groups: Table
    # grp, name, mentions.
    tally: Table
    item_type: str
    baskets: int
    items: int
    rows_left_out: int
    # The lowest min_count of any group.
    least_count: int

    @property
    def grouped(self) -> bool:
        return bool(self.by)

    @property
    def shape(self) -> dict[str, Any]:
        """What every template that reads the lines has to know of them."""
        lines = self.lines
        return {"keys": list(lines.keys), "weighted": lines.weighted, "grouped": self.grouped}

    def summary(self, parameters: dict[str, Any]) -> Summary:
        source = self.source
        given = {"where": source.where, "weight": source.weight, **parameters, "by": list(self.by)}
        return Summary(
            source.source.label,
            self.baskets,
            self.items,
            self.rows_left_out,
            {name: value for name, value in given.items() if value is not None and value != []},
            list(source.notes),
        )

    def find(self, run: Run, asked: Any) -> Table | None:
        """The items that the user listed, as a table with `name`, or None if there is no list.

        With several item columns, a column's name stands for all of its items.
        """
        if asked is None:
            return None
        texts = item_texts(asked)
        columns = {name.casefold(): prefix for name, prefix in self.source.prefixes.items()}
        found = run.table(
            "mining/encoding/asked",
            tally=self.tally,
            texts=[text for text in texts if text.casefold() not in columns],
            prefixes=[columns[text.casefold()] for text in texts if text.casefold() in columns],
            fractional=self.item_type.startswith(_FRACTIONAL),
        )
        if near := run.rows("mining/encoding/unknown_item", asked=found, tally=self.tally):
            nearest = [*self.source.prefixes, *(row.name for row in near)]
            raise unknown("item", near[0].asked, nearest, "nearest")
        return found


def take_census(run: Run, source: BasketSource, threshold: Threshold, by: Names = None) -> Census:
    run.progress("Counting baskets and items")
    names = tuple(as_list(map(source.source.column, as_list(by))))
    aliases = [f"group_{place}" for place in range(1, len(names) + 1)]
    raw = source.lines(run, dict(zip(aliases, names, strict=True)))
    shape: dict[str, Any] = {"keys": list(raw.keys), "weighted": raw.weighted, "by": aliases}
    with run.engine.blame(f"Cannot read {source.source.label}"):
        if raw.weighted:
            _check_weights(run, raw.table, str(source.weight), shape)
        groups = run.table(
            "mining/encoding/groups",
            lines=raw.table,
            min_support=literal(threshold.min_support),
            min_count=threshold.min_count,
            **shape,
        )
        lines = run.view("mining/encoding/grouped_lines", lines=raw.table, groups=groups, **shape)
        tally = run.table("mining/encoding/tally", lines=lines, grouped=bool(names), **shape)
    item_type = run.columns(tally)["name"]
    facts = run.row(
        "mining/encoding/facts",
        groups=groups,
        tally=tally,
        grouped=bool(names),
        text=item_type == "VARCHAR",
    )
    if not facts.baskets:
        raise _no_baskets(source, facts.left_out)
    if facts.spellings:
        _warn_of_spellings(facts.spellings)
    return Census(
        source,
        names,
        Lines(lines, raw.keys, raw.weighted),
        groups,
        tally,
        item_type,
        facts.baskets,
        facts.items,
        facts.left_out,
        facts.least_count,
    )


def _check_weights(run: Run, lines: Table, column: str, shape: dict[str, Any]) -> None:
    rule = f"The weight column {column!r} must hold one whole number for each basket"
    with run.engine.blame(rule):
        fault = run.row("mining/encoding/weight_fault", lines=lines, heaviest=HEAVIEST, **shape)
    if fault:
        held = " and ".join(as_list([fault.least, fault.greatest])) if not fault.missing else "NULL"
        raise InputError(f"{rule}, from 0 to {HEAVIEST:,}, but basket {fault.basket!r} has {held}.")


def _no_baskets(source: BasketSource, left_out: int | None) -> InputError:
    label = source.source.label
    if left_out:
        columns = " or ".join(map(repr, source.basket))
        return InputError(f"No row of {label} has a basket id: {columns} is always NULL.")
    if source.where:
        return InputError(f"No row of {label} meets the condition {source.where}. Loosen `where`.")
    unless = ", or all have a weight of 0" if source.weight else ""
    return InputError(f"There are no rows in {label}{unless}.")


def _warn_of_spellings(spellings: Sequence[Sequence[str]]) -> None:
    shown = "; ".join(f"{one!r} and {other!r}" for one, other in spellings[:_SPELLINGS_SHOWN])
    hidden = len(spellings) - _SPELLINGS_SHOWN
    warnings.warn(
        f"Some items differ only in letter case, and are counted apart: {shown}"
        f"{f'; and {hidden:,} more' if hidden > 0 else ''}. To merge them, mine a SELECT that "
        "applies lower() to the item.",
        DataWarning,
        stacklevel=5,
    )
