"""Finds the numbers and dates that a file spells, and never guesses between two readings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from corrsql.columns.uses import Use
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.sources.source import Fetched, Source

_NUMBERS = ("BIGINT", "HUGEINT", "DOUBLE")


class Conversion(NamedTuple):
    type: str
    # "plain" for what a cast reads; otherwise a decimal mark or an order of day and month.
    style: str = "plain"
    # Whether two spellings, such as 007 and 7, become one number.
    merges: bool = False


def typed(run: Run, source: Source, uses: Mapping[str, Use], codes: Collection[str] = ()) -> Source:
    """`source` with numbers and dates as such, in the columns that are used."""
    if not (readings := find_readings(run, source, uses, codes)):
        return source
    table = run.table("sources/values.typed", source=source.table, readings=readings)
    run.keep(table)
    spelled = tuple(name for name in source.spelled if name not in readings)
    merged = tuple(name.casefold() for name, reading in readings.items() if reading.merges)
    source = replace(source, spelled=spelled, merged=merged, sparse=None)
    return replace(source, table=table, columns=run.columns(table))


def fitted(run: Run, table: Table, declared: Mapping[str, str | None]) -> Table:
    """A working table, with each column in the type of its declared kind that holds it exactly."""
    if not (
        kinds := {name: kind for name, kind in declared.items() if kind not in (None, "EMPTY")}
    ):
        return table
    fitting = run.row("sources/databases.fitting_types", source=table, declared=kinds)
    types = {name: kind for name, kind in zip(kinds, fitting, strict=False) if kind}
    converted = run.table("sources/databases.converted", source=table, types=types)
    run.drop(table)
    inexact = tuple(name for name in kinds if kinds[name] == "NOCASE" and name not in types)
    return Fetched(converted.sql, converted.rows, inexact=inexact)


def find_readings(
    run: Run, source: Source, uses: Mapping[str, Use], codes: Collection[str] = ()
) -> dict[str, Conversion]:
    """How to read those of the columns that hold numbers, dates, times or truth values."""
    names = [name for name, use in uses.items() if use is not Use.TEXT]
    readings = {}
    for column in _spellings(run, source, names):
        if reading := _reading(run, source, column, uses[column.name]):
            if column.name in codes and column.coded and reading.type in _NUMBERS:
                raise InputError(
                    f"The SQL computes with {column.name!r}, whose codes would change as numbers, "
                    "as 007 to 7 or 250.10 to 250.1. Put a condition on it in where=, by itself."
                )
            readings[column.name] = reading
    return readings


def number_reading(run: Run, source: Source, name: str) -> Conversion:
    """How to read a column that must hold numbers."""
    columns = _spellings(run, source, [name])
    if columns and max(columns[0].point, columns[0].comma) < columns[0].spellings:
        raise _stray(columns[0], "number")
    reading = _number(run, source, columns[0], Use.COMPUTED) if columns else None
    return reading or Conversion("BIGINT")


def profile(run: Run, source: Source, names: Sequence[str], limit: int | None = None) -> list[Any]:
    """What each of the columns holds, perhaps in the first rows only."""
    if not names:
        return []
    if source.sparse:
        cells = source.sparse.spellings(run, names, limit)
    else:
        table = source.loaded(run, names, limit).table
        cells = run.view("sources/layouts.spellings", source=table, names=names, limit=limit)
    with run.engine.blame(f"Cannot read {source.label}"):
        return run.rows("sources/layouts.profile", cells=cells, names=names)


def _spellings(run: Run, source: Source, names: list[str]) -> list[Any]:
    if not names:
        return []
    source = source.loaded(run, names)
    with run.engine.blame(f"Cannot read {source.label}"):
        return run.rows(
            "sources/values.spellings",
            source=source.table,
            names=names,
            decimal=source.options.get("decimal"),
            order=source.options.get("date_order"),
        )


def _reading(run: Run, source: Source, column: Any, use: Use) -> Conversion | None:
    numbers, dates = max(column.point, column.comma), max(column.dmy, column.mdy)
    if not column.spellings:
        return Conversion("DOUBLE") if use is Use.COMPUTED else None
    if column.spellings == numbers:
        return _number(run, source, column, use)
    if column.spellings == dates:
        return _date(column, use, source.options.get("date_order"))
    if column.spellings == column.times:
        return Conversion("TIME")
    if column.spellings == column.truths:
        return None if use is Use.MATCHED else Conversion("BOOLEAN")
    # Compared as text, such a column would give a wrong answer without a word.
    if use is Use.COMPUTED and 2 * max(numbers, dates, column.like_dates) >= column.spellings:
        raise _stray(column, "number" if numbers > max(dates, column.like_dates) else "date")
    return None


def _number(run: Run, source: Source, column: Any, use: Use) -> Conversion | None:
    is_code = column.coded or (use is Use.LABEL and column.padded)
    if use is Use.MATCHED or (is_code and use is not Use.COMPUTED):
        return None
    mark: str | None = "." if column.point > column.comma else ","
    if column.point == column.comma:
        mark = _mark_elsewhere(run, source, column.marked) if column.marked else "."
    if mark is None:
        if use is not Use.COMPUTED:
            return None
        raise InputError(
            f"In the column {column.name!r}, {column.marked!r} may have decimals or thousands. "
            "Pass decimal='.' or decimal=',' to say which mark starts the decimals."
        )
    whole = not (column.has_point if mark == "." else column.has_comma) and not column.scientific
    sql_type = "DOUBLE" if not whole or column.digits > 38 else "BIGINT"
    if sql_type == "BIGINT" and column.digits > 18:
        sql_type = "HUGEINT"
    return Conversion(sql_type, "plain" if column.plain and mark == "." else mark, column.merging)


def _mark_elsewhere(run: Run, source: Source, example: str) -> str | None:
    """The decimal mark, if the kind of file or its other columns leave no doubt."""
    if source.decimal_point and "." in example:
        return "."
    marks = {
        "." if other.point > other.comma else ","
        for other in _spellings(run, source, list(source.spelled))
        if min(other.point, other.comma) < max(other.point, other.comma) == other.spellings
    }
    return marks.pop() if len(marks) == 1 else None


def _date(column: Any, use: Use, order: str | None) -> Conversion | None:
    if column.dmy == column.mdy and column.two_dates:
        if use < Use.MATCHED:
            return None
        raise InputError(
            f"In the column {column.name!r}, {column.two_dates!r} may have the day or the month "
            "first. Pass date_order='dmy' or date_order='mdy'."
        )
    order = order or ("dmy" if column.dmy >= column.mdy else "mdy")
    return Conversion("TIMESTAMP" if column.timed else "DATE", "plain" if column.iso else order)


def _stray(column: Any, kind: str) -> InputError:
    if kind == "number":
        remedy = ""
        value = column.not_point if column.point >= column.comma else column.not_comma
    else:
        remedy = ", or read the column with strptime"
        value = column.not_dmy if column.dmy >= column.mdy else column.not_mdy
    return InputError(
        f"The column {column.name!r} is used for its {kind}s, but holds {value!r}. "
        f"Mend that value in the file, or empty it{remedy}."
    )
