"""Columns as categorical variables: how many values each has, and the bins for those with many."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from corrsql.engine import Run, Table
from corrsql.errors import InputError

# A number or date with more values than this is binned.
FEW_VALUES = 20
_MOST_BINS = 10
_ROWS_TO_GUESS_FROM = 20_000
_ROWS_PER_STRATUM = 2
_INTEGER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
_FRACTIONAL = re.compile(r"FLOAT|DOUBLE|DECIMAL\(.*\)")
_TEMPORAL = re.compile(r"DATE|INTERVAL|TIME[A-Z_ ]*")


@dataclass(frozen=True, eq=False)
class Column:
    # What the user calls it.
    name: str
    # How the user's query would write it.
    sql: str
    type: str
    # Its name in the working tables.
    key: str

    @property
    def is_integer(self) -> bool:
        return bool(_INTEGER.fullmatch(self.type))

    @property
    def is_number(self) -> bool:
        return self.is_integer or bool(_FRACTIONAL.fullmatch(self.type))

    @property
    def is_ordered(self) -> bool:
        return self.is_number or bool(_TEMPORAL.fullmatch(self.type))


@dataclass(frozen=True, eq=False)
class Variable(Column):
    distinct: int
    is_key: bool
    # Whether its values are too many to be strata of their own.
    is_continuous: bool
    # Its values as text, commonest first, if they are few and can be written as constants.
    commonest: tuple[str | None, ...]
    # Where each bin but the first starts. Empty unless it is binned.
    cuts: tuple[Any, ...]

    @property
    def levels(self) -> int:
        """The number of codes, among them one for NULL beside the bins."""
        return len(self.cuts) + 2 if self.cuts else self.distinct

    @property
    def labels(self) -> list[str]:
        shown = [f"{cut:.6g}" if isinstance(cut, float) else str(cut) for cut in self.cuts]
        if len(set(shown)) < len(shown):
            shown = [str(cut) for cut in self.cuts]
        between = [f"{low} to under {high}" for low, high in pairwise(shown)]
        return [f"under {shown[0]}", *between, f"{shown[-1]} and over"]

    def unbinned(self) -> "Variable":
        return replace(self, cuts=())


def profile(run: Run, rows: Table, columns: Sequence[Column]) -> list[Variable]:
    """The variable that each column makes."""
    profiles = run.rows(
        "bias/profile.columns", rows=rows, columns=columns, few=FEW_VALUES, most_bins=_MOST_BINS
    )
    if not profiles[0].levels:
        raise InputError("There are no rows to analyse. Check the source and any filter.")
    return [_variable(column, found) for column, found in zip(columns, profiles, strict=True)]


def guess_profile(run: Run, rows: Table, columns: Sequence[Column]) -> list[Variable]:
    """Save a pass over a large table, by taking a column's few values from its first rows.

    `Counts` raises an error if a later row has another.
    """
    head = run.table("bias/profile.head", rows=rows, most=_ROWS_TO_GUESS_FROM)
    guessed = dict(zip(columns, profile(run, head, columns), strict=True))
    unsure = [column for column in columns if len(guessed[column].commonest) < 2]
    if unsure and head.rows == _ROWS_TO_GUESS_FROM:
        guessed.update(zip(unsure, profile(run, rows, unsure), strict=True))
    return list(guessed.values())


def _variable(column: Column, found: Any) -> Variable:
    many = found.levels > FEW_VALUES
    commonest = tuple(value["text"] for value in found.commonest or ())
    writable = column.is_ordered or column.type.startswith(("VARCHAR", "BOOLEAN", "ENUM"))
    if not writable or any("\0" in text for text in commonest if text):
        commonest = ()
    cuts = tuple(_constant(column, text) for text in found.cuts or ()) if many else ()
    return Variable(
        **vars(column),
        distinct=found.levels,
        is_key=many and _is_key(column, found),
        is_continuous=bool(cuts) and found.filled < _ROWS_PER_STRATUM * found.levels,
        commonest=commonest,
        cuts=cuts,
    )


def _is_key(column: Column, found: Any) -> bool:
    if not column.is_ordered:
        return bool(found.levels > found.filled / 2)
    # Measurements that crowd their range would repeat; serial numbers do not.
    repeats_expected = column.is_integer and found.filled**2 > 10 * found.span
    return bool(repeats_expected and found.levels >= found.filled)


def _constant(column: Column, text: str) -> int | float | str:
    if column.is_integer:
        return int(text)
    return float(text) if column.is_number and math.isfinite(float(text)) else text
