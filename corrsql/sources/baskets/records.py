"""Makes items of an ordinary table's values, with its numbers cut into ranges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from itertools import pairwise
from numbers import Real
from typing import Any

from corrsql.arguments import as_list, whole_number
from corrsql.columns.kinds import Kind, is_list, is_nested, is_number, kind_of
from corrsql.columns.uses import Use
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.notes import Name, Note
from corrsql.sources.files.structure import is_unnamed
from corrsql.sources.source import Source
from corrsql.sources.values import Conversion, find_readings, number_reading, profile

# How many ranges; or for some columns, that or the points at which to cut.
Bins = int | Mapping[str, int | Sequence[float]] | None

BINS = 4
# A number or a date with no more values than this gives an item for each.
_MOST_UNCUT = 10


@dataclass(frozen=True)
class Records:
    # The columns that give items, each with the points at which it is cut, if it is.
    cuts: dict[str, tuple[float, ...]]
    # How to read those that are a file's numbers.
    readings: dict[str, Conversion]
    # Those that give their bare name where they are ticked.
    ticks: tuple[str, ...]
    notes: tuple[Note, ...]

    @property
    def ranges(self) -> dict[str, list[tuple[float, str]]]:
        """For each column that is cut: the number above each range, and the range's name."""
        return {
            name: [
                (high, f"{'[' if low > -math.inf else '('}{low:.15g}, {high:.15g})")
                for low, high in pairwise([-math.inf, *cuts, math.inf])
            ]
            for name, cuts in self.cuts.items()
            if cuts
        }


def find_records(
    run: Run,
    rows: Source,
    names: Sequence[str],
    bins: Bins,
    weight: str | None,
    *,
    given: bool,
    ticks: Sequence[str] = (),
    settled: bool = False,
) -> Records:
    """Columns that are `given` are all items. If `settled`, only those in `bins` are cut."""
    count, asked = _checked(bins, rows, names, settled=settled)
    unknown = {name: Use.UNKNOWN for name in names if name in rows.spelled and name not in asked}
    readings = find_readings(run, rows, {n: unknown[n] for n in unknown if n not in rows.nominal})
    readings |= {name: number_reading(run, rows, name) for name in asked if name in rows.spelled}
    types = rows.columns | {name: reading.type for name, reading in readings.items()}
    readings = {name: readings[name] for name in readings if is_number(types[name])}
    if texts := [name for name in asked if not is_number(types[name])]:
        raise InputError(f"bins cuts numbers, and the column {texts[0]!r} is {types[texts[0]]}.")

    cuts: dict[str, tuple[float, ...]] = {}
    flat = [name for name in names if not is_nested(types[name])]
    found = {} if settled else {each.name: each for each in profile(run, rows, flat)}
    for name in names:
        column, points = found.get(name), asked.get(name, ())
        kind = _kind(column, types[name], rows) if column else None
        is_chosen = given or name in (*asked, *rows.nominal) or is_list(types[name])
        if not (is_chosen or (kind and _gives_items(column, kind))):
            continue
        if name not in asked and kind is Kind.QUANTITY and _has_many_values(column, count):
            points = count
        if isinstance(points, int):
            points = _equal_counts(run, rows, name, readings.get(name), points, weight)
        cuts[name] = tuple(points)
    if not cuts:
        raise InputError(
            f"Each column of {rows.label} looks like an id or free text. Name those that hold "
            f"the items in item=. {rows.choices}"
        )
    left_out = [name for name in names if name not in cuts]
    note = Note("not_record_items", columns=list(map(Name, left_out)))
    return Records(cuts, readings, tuple(ticks), (note,) if left_out else ())


def _checked(
    bins: Bins, rows: Source, names: Sequence[str], *, settled: bool
) -> tuple[int, dict[str, Any]]:
    """The usual number of ranges, and for each column in `bins`, its own or its points."""
    if not isinstance(bins, Mapping):
        return (BINS if bins is None else whole_number("bins", bins, least=2)), {}
    asked: dict[str, Any] = {}
    for key, value in bins.items():
        if settled and not rows.has(key):
            continue
        if (name := rows.column(key)) not in names:
            raise InputError(f"bins cuts {name!r}, which is not among the columns of items.")
        points = as_list(value)
        if isinstance(value, Real):
            asked[name] = whole_number(f"bins[{key!r}], the number of ranges,", value, least=2)
        elif all(isinstance(point, Real | Decimal) and math.isfinite(point) for point in points):
            asked[name] = sorted(map(float, points))
        else:
            raise InputError(f"bins must give {key!r} numbers, as in [18, 65], not {value!r}.")
    return BINS, asked


def _kind(column: Any, sql_type: str, rows: Source) -> Kind:
    counts_rows = (
        column.counts_rows and column.all_differ and column.name == next(iter(rows.columns))
    )
    is_index = not column.fractions and (counts_rows or column.name in rows.index)
    return kind_of(
        "index" if is_index else "" if is_unnamed(column.name) else column.name,
        sql_type,
        distinct=column.different,
        filled=column.filled,
        is_whole=not column.fractions,
        length=column.mean_length or 0,
    )


def _gives_items(column: Any, kind: Kind) -> bool:
    if kind is Kind.QUANTITY:
        return True
    # In a table of a few rows, an id has few values too.
    if column.all_differ and column.rows > 3:
        return False
    return kind is Kind.CODE or (kind is Kind.TIME and column.different <= _MOST_UNCUT)


def _has_many_values(column: Any, count: int) -> bool:
    return bool(column.different > max(count, min(_MOST_UNCUT, column.filled // 2)))


def _equal_counts(
    run: Run, rows: Source, name: str, reading: Conversion | None, count: int, weight: str | None
) -> list[float]:
    weighing = number_reading(run, rows, weight) if weight and weight in rows.spelled else None
    with run.engine.blame(f"Cannot read {rows.label}"):
        gaps = run.rows(
            "sources/records.cuts",
            source=rows.table,
            name=name,
            type=rows.columns[name],
            reading=reading,
            count=count,
            weight=weight,
            weighing=weighing,
        )
    return [_roundest(gap.below, gap.above) for gap in gaps]


def _roundest(below: float, above: float) -> float:
    """The number with the fewest digits that is over `below`, and at most `above`."""
    contexts = (Context(digits, ROUND_FLOOR) for digits in range(1, 18))
    points = (float(context.create_decimal(repr(above))) for context in contexts)
    return next((point for point in points if point > below), above)
