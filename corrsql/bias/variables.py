"""Columns as categorical variables: how many values each has, and the bins for those with many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from corrsql.columns import kinds
from corrsql.columns.kinds import FEW_VALUES, MOST_INDICATED, ROWS_TO_INDICATE, Kind
from corrsql.columns.names import names_a_code
from corrsql.columns.people import is_impersonal
from corrsql.engine import Run, Table
from corrsql.errors import InputError

ROWS_TO_TELL_APART = 100
NO_ROWS = "There are no rows to analyse. Check the source and any filter."
_MOST_BINS = 10
_ROWS_TO_GUESS_FROM = 20_000
_ROWS_PER_STRATUM = 2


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
        return kinds.is_integer(self.type)

    @property
    def is_number(self) -> bool:
        return kinds.is_number(self.type)

    @property
    def is_ordered(self) -> bool:
        return self.is_number or kinds.is_temporal(self.type)

    @property
    def is_time(self) -> bool:
        return kinds.tells_when(self.name, self.type)

    @property
    def is_comparable(self) -> bool:
        """Spark cannot group by a map."""
        return "MAP" not in self.type and "VARIANT" not in self.type

    @property
    def is_named_as_id(self) -> bool:
        return names_a_code(self.name)


@dataclass(frozen=True, eq=False)
class Variable(Column):
    distinct: int
    # How many equally common values would repeat as its own do.
    effective: float
    # The rows that are not NULL, and whether any is NULL or not finite.
    filled: float
    has_nulls: bool
    is_key: bool
    # Whether it is a time of day, written as 1745.
    is_clock: bool
    # Whether it holds names or prose, and not labels of a set.
    is_text: bool
    # Whether it is a number that names things, and does not measure them.
    is_code: bool
    # Whether its values are too many to be strata of their own.
    is_continuous: bool
    # Its values as text, commonest first, if they are few and can be written as constants.
    commonest: tuple[str | None, ...]
    # Where each bin but the first starts. Empty unless it is binned.
    cuts: tuple[Any, ...]

    @property
    def measure(self) -> str:
        """Its name as a number, in a model."""
        return f"x_{self.key}"

    @property
    def is_share(self) -> bool:
        """Whether, as an outcome, it is only ever 0 or 1."""
        return bool(self.commonest) and set(self.commonest) <= {"0.0", "1.0", None}

    @property
    def is_quantity(self) -> bool:
        return self.is_ordered and not self.is_code

    @property
    def has_few_values(self) -> bool:
        """Whether they are so few and so well filled that a model can tell each apart anyway."""
        return self.distinct <= min(FEW_VALUES, self.filled / ROWS_TO_TELL_APART)

    @property
    def is_large_code(self) -> bool:
        """Whether its values are too many, or too thinly filled, for an indicator each."""
        affordable = self.distinct <= max(FEW_VALUES, self.filled / ROWS_TO_INDICATE)
        return not self.is_quantity and not (self.commonest and affordable)

    @property
    def is_row_id(self) -> bool:
        """A serial number that is not named as an id may be a count of days."""
        return not self.is_quantity and self.distinct > max(FEW_VALUES, 0.9 * self.filled)

    @property
    def why_unfit(self) -> str | None:
        """Why no search may take it for a covariate."""
        if self.distinct == 1:
            return "one value only"
        return "a key" if self.is_key else "free text" if self.is_text else None

    @property
    def is_impersonal(self) -> bool:
        """Whether its values, or its ranges, can say nothing of any one person."""
        if self.cuts:
            return is_impersonal(self.name, ())
        return self.distinct <= FEW_VALUES and is_impersonal(self.name, self.commonest)

    @property
    def levels(self) -> int:
        """The number of codes, among them one for NULL beside the bins."""
        return len(self.cuts) + 2 if self.cuts else self.distinct

    @property
    def labels(self) -> list[str]:
        return [self.span(place, place) for place in range(len(self.cuts) + 1)]

    def span(self, first: int, last: int) -> str:
        """The name of the bins from one to another."""
        shown = [
            f"{cut:.3g}"
            if isinstance(cut, float) and abs(cut) < 100
            else f"{cut:.0f}"
            if isinstance(cut, float)
            else str(cut)
            for cut in self.cuts
        ]
        if len(set(shown)) < len(shown):
            shown = [str(cut) for cut in self.cuts]
        if last == len(shown):
            return f"{shown[first - 1]} and over"
        return f"{shown[first - 1]} to under {shown[last]}" if first else f"under {shown[last]}"

    def unbinned(self) -> "Variable":
        return replace(self, cuts=())

    def as_code(self) -> "Variable":
        is_key = kinds.seldom_repeats(self.distinct, self.filled)
        return replace(self, cuts=(), is_code=True, is_continuous=False, is_key=is_key)


def profile(
    run: Run, rows: Table, columns: Sequence[Column], listed: int = FEW_VALUES
) -> list[Variable]:
    """The variable that each column makes. Its values are noted if they are at most `listed`."""
    profiles = run.rows(
        "bias/discovery/profile.columns",
        rows=rows,
        columns=columns,
        few=listed,
        most_bins=_MOST_BINS,
    )
    if not profiles[0].levels:
        raise InputError(NO_ROWS)
    return [_variable(column, found) for column, found in zip(columns, profiles, strict=True)]


def guess_profile(run: Run, rows: Table, columns: Sequence[Column]) -> list[Variable]:
    """Save a pass over a large table, by taking a column's few values from its first rows.

    `Counts` raises an error if a later row has another.
    """
    head = run.table("bias/discovery/profile.head", rows=rows, most=_ROWS_TO_GUESS_FROM)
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
    counts = {"distinct": found.levels, "filled": float(found.filled), "length": found.length or 0}
    kind = kinds.kind_of(column.name, column.type, is_whole=found.is_whole, **counts)
    variable = Variable(
        **vars(column),
        distinct=found.levels,
        effective=found.effective,
        filled=float(found.filled),
        has_nulls=found.has_nulls,
        is_code=False,
        is_clock=found.reads_as_clock and found.levels > MOST_INDICATED,
        is_text=kinds.is_free_text(column.name, is_words=bool(found.is_words), **counts),
        is_key=kind is Kind.KEY or (many and _is_serial(column, found)),
        is_continuous=bool(cuts) and found.filled < _ROWS_PER_STRATUM * found.levels,
        commonest=commonest,
        cuts=cuts,
    )
    return variable.as_code() if column.is_number and kind is not Kind.QUANTITY else variable


def _is_serial(column: Column, found: Any) -> bool:
    # Measurements that crowd their range would repeat; serial numbers do not.
    repeats_expected = column.is_integer and found.filled**2 > 10 * found.span
    return bool(repeats_expected and found.levels >= found.filled)


def _constant(column: Column, text: str) -> int | float | str:
    if column.is_integer:
        return int(text)
    return float(text) if column.is_number and math.isfinite(float(text)) else text
