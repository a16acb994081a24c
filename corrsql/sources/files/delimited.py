"""Loads delimited text. DuckDB reads a large, regular file itself, and any other once tidied."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from corrsql.engine import Run, Table
from corrsql.notes import Label, Note, Public
from corrsql.sources.files import dialects, structure, ticks
from corrsql.sources.files.structure import Row, filled
from corrsql.sources.files.text import NoRows, Text, try_to_load
from corrsql.sources.source import FileRequest, Source

_TAIL_LINES = 50
# ASCII's unit separator, which no item holds.
_JOINT = "\x1f"
_BRACKETED = re.compile(r'\s*"?([\[{].*[\]}])?"?\s*')


def read(run: Run, text: Text, request: FileRequest, copy: Path) -> Source:
    lines = text.head.copy()
    declared = dialects.declared_separator(lines[0]) if lines else None
    if declared:
        lines[0] = "\n"
    if not any(line.strip(' \t\n,;|"') for line in lines):
        raise NoRows(f"{text.label} has no rows.")
    given = dialects.given_separator(request.options.get("separator")) or declared
    other = None if given else dialects.other_separator(lines, request.names)
    if not (given or other):
        dialects.check_one_reading(lines, text.label)
    request = replace(request, shape=request.shape or "table") if other else request
    source, separator = _read(run, text, lines, given or other, request, copy)
    # Spaces between numbers can mean nothing else.
    if other or (not given and separator == " " and re.search(r"[^\d\s]", lines[-1])):
        taken = Public("spaces" if separator == " " else repr(separator))
        note = Note("separator", file=Label(text.label), separator=taken)
        return replace(source, notes=(note, *source.notes))
    return source


def _read(
    run: Run, text: Text, lines: list[str], given: str | None, request: FileRequest, copy: Path
) -> tuple[Source, str]:
    """The rows, and the separator that was taken."""
    if request.shape in ("lines", None):
        separator = given or dialects.lines_separator(lines, text.marks)
        rows = dialects.head(lines, separator)
        if structure.nested_shapes(rows):
            return _read_table(run, text, lines, separator, request, copy), separator
        if structure.has_numbered_header(rows):
            ragged = replace(request, shape="ragged")
            table = _read_table(run, text, lines, separator, ragged, copy)
            return replace(table, numbered=True), separator
        if _is_one_cell(lines, rows):
            return _read_lines(run, text, rows, separator, copy, whole=True), ""
        if all(map(_BRACKETED.fullmatch, lines)):
            return _read_lines(run, text, [], _JOINT, copy, whole=True), ""
        is_lines = bool(request.shape) or structure.has_one_basket_a_line(rows, separator)
        if is_lines is None:
            # Without a header, rows of several lengths are baskets, however late they come.
            skip = structure.count_titles(rows)
            is_lines = len({len(row) for row in _rows(text, separator, skip) if any(row)}) > 1
        if is_lines:
            below = rows[structure.count_titles(rows) :]
            structure.check_no_ids(below, text.label, only_numbers=bool(request.shape))
            return _read_lines(run, text, rows, separator, copy, whole=False), separator
    separator = given or dialects.table_separator(lines, request.names)
    return _read_table(run, text, lines, separator, request, copy), separator


def whole_lines(run: Run, text: Text, copy: Path) -> Table:
    """The lines that are not blank, trimmed, in the column `items`."""
    table = (
        None
        if text.has_quotes
        else try_to_load(run, "sources/delimited.lines", text, separator=None, skip=0)
    )
    with text.open() as stream:
        lines = ([line.strip()] for line in stream)
        return table or run.table(
            "sources/delimited.lines", text=_tidy(text, lines, copy), separator=None, skip=0
        )


def from_rows(run: Run, text: Text, header: Row, rows: Iterable[Row], copy: Path) -> Source:
    """A table of every one of the rows that another format's reader gives."""
    names = structure.column_names(header, len(header))
    table = run.table(
        "sources/delimited.table",
        text=_tidy(text, rows, copy),
        separator=",",
        skip=0,
        names=names,
        header=[],
        keeps_blank_rows=True,
    )
    if not table.rows:
        raise NoRows(f"{text.label} has no rows below its header.")
    headings = dict(zip(names, header, strict=True))
    return Source(table, run.columns(table), text.label, headings=headings, decimal_point=True)


def _is_one_cell(lines: list[str], rows: list[Row]) -> bool:
    """Whether each line is one cell, some of them a quoted list."""
    quoted = any(line.startswith('"') and re.search("[,;|]", line) for line in lines)
    return quoted and all(len(filled(row)) < 2 for row in rows)


def _read_lines(
    run: Run, text: Text, rows: list[Row], separator: str, copy: Path, *, whole: bool
) -> Source:
    """One column: each line's fields as a list or, if `whole`, its one cell as text."""
    skip = structure.count_titles(rows)
    table = (
        None
        if text.has_quotes
        else try_to_load(
            run, "sources/delimited.lines", text, separator=None if whole else separator, skip=skip
        )
    )
    if table is None:
        joined = ([_JOINT.join(filled(row))] for row in _rows(text, separator, skip))
        table = run.table(
            "sources/delimited.lines",
            text=_tidy(text, joined, copy),
            separator=None if whole else _JOINT,
            skip=0,
        )
    return Source(table, run.columns(table), text.label, notes=_left_out(text, rows[:skip]))


def _read_table(
    run: Run, text: Text, lines: list[str], separator: str, request: FileRequest, copy: Path
) -> Source:
    rows = dialects.head(lines, separator)
    if not any(map(any, rows)):
        rows = list(_rows(text, separator, 0))  # Which raises for the quote that stopped the head.
    if shapes := structure.nested_shapes(rows):
        joined = _with_their_sales(filter(any, _rows(text, separator, 0)), *shapes)
        source = from_rows(run, text, next(joined), joined, copy)
        note = Note("nested_rows", file=Label(text.label))
        return replace(source, decimal_point=separator == ",", notes=(note,))
    place = structure.find_header(rows, request.names)
    skip = 0 if place is None else place + 1
    units = rows[skip : skip + 1] if skip and structure.starts_with_units(rows[skip:]) else []
    skip += len(units)
    if structure.has_orange_header(rows):
        place, skip = 0, 3
    header = [] if place is None else rows[place]
    width = len(header) or max(map(len, rows))
    if request.shape == "ragged":
        width = max(width, max(map(len, _rows(text, separator, skip)), default=0))
    names = structure.column_names(header, width)
    text, footer = _cut_footer(text, separator, width, copy.with_name("body"))
    keeps_blank_rows = request.keeps_blank_rows and width > 1 and separator != " "
    source = Source(
        Table(""),
        dict.fromkeys(names, "VARCHAR"),
        text.label,
        headings={name: cell for name, cell in zip(names, header, strict=False) if cell},
        decimal_point=separator == ",",
        lacks_header=place is None,
        notes=_left_out(text, [*rows[: place or 0], *units, *footer]),
    )

    table = None
    if separator != " " and not any('  "' in line for line in lines):
        is_likely = request.may_be_onehot and width == len(header)
        if is_likely and (sparse := ticks.read(run, text, header, names, separator, skip)):
            return replace(source, table=sparse.fetch(run, names, None), sparse=sparse)
        table = try_to_load(
            run,
            "sources/delimited.table",
            text,
            separator=separator,
            skip=skip,
            names=names,
            header=header if width > 1 else [],
            keeps_blank_rows=keeps_blank_rows,
        )
    if table is None:
        padded = _padded(_rows(text, separator, skip), width, skip)
        tidy = _tidy(text, padded, copy)
        table = run.table(
            "sources/delimited.table",
            text=tidy,
            separator=",",
            skip=0,
            names=names,
            header=header if width > 1 else [],
            keeps_blank_rows=keeps_blank_rows,
        )
    unnamed = [name for name, cell in zip_longest(names, header) if not cell]
    filled_rows = loaded_rows = table.rows
    if unnamed or keeps_blank_rows:
        empty = run.row("sources/delimited.emptiness", source=table, names=names, unnamed=unnamed)
        filled_rows, used = empty.filled, [name for name in names if name not in empty.columns]
        if filled_rows and (empty.columns or empty.last_filled < table.rows):
            full, table = (
                table,
                run.table(
                    "sources/delimited.trimmed", source=table, names=used, rows=empty.last_filled
                ),
            )
            run.drop(full)
    if not filled_rows:
        hint = "" if request.shape else " If its one line is a basket, pass layout='lines'."
        raise NoRows(f"{text.label} has no rows below its header.{hint}")
    notes = source.notes
    if last := loaded_rows - table.rows:
        notes += (Note("empty_last_rows", rows=last, file=Label(text.label)),)
    blank_rows = table.rows - filled_rows
    return replace(
        source, table=table, columns=run.columns(table), notes=notes, blank_rows=blank_rows
    )


def _with_their_sales(rows: Iterator[Row], outer: int, inner: int) -> Iterator[Row]:
    """A report's two headers as one, and each item's row beside that of the sale above it."""
    above, below = next(rows), next(rows)
    width = len(below) - inner
    yield above[outer:] + below[inner:]
    sale, items = [""] * len(above), None
    for row in chain(rows, [above]):
        if any(row[:inner]):
            # A sale with no item is still a basket.
            yield from [sale[outer:] + [""] * width] * (items == 0)
            (sale,), items = _padded([row], len(above), 0), 0
        else:
            yield sale[outer:] + next(_padded([row[inner:]], width, 0))
            items = 1


def _cut_footer(text: Text, separator: str, width: int, copy: Path) -> tuple[Text, list[Row]]:
    tail = text.last_lines(_TAIL_LINES)
    lines = [line.decode(errors="replace").rstrip("\r\n") for line in tail]
    rows = [next(iter(dialects.head([line], separator)), [line]) for line in lines]
    start = structure.find_footer(rows, width)
    if start == len(rows):
        return text, []
    return text.without_end(sum(map(len, tail[start:])), copy), rows[start:]


def _rows(text: Text, separator: str, skip: int) -> Iterator[Row]:
    # Mending quotes is slow, so it starts only at the first row that needs it.
    with text.open() as stream, suppress(csv.Error):
        for row in islice(dialects.split_strictly(stream, separator), skip, None):
            skip += 1
            yield row
        return
    with text.open() as stream:
        yield from islice(dialects.split(stream, separator), skip, None)


def _padded(rows: Iterable[Row], width: int, skip: int) -> Iterator[Row]:
    for number, row in enumerate(rows, skip + 1):
        if len(row) > width and "".join(row[width:]).strip():
            raise csv.Error(
                f"row {number} has {len(row)} fields, and the header {width}: {row[:12]}. Quote "
                "any value that holds the separator, or pass separator=. If the file has no "
                "header and each line is a basket, pass layout='lines'"
            )
        if len(row) >= width or any(row):
            yield row if len(row) == width else (row + [""] * width)[:width]


def _tidy(text: Text, rows: Iterable[Row], copy: Path) -> Text:
    with copy.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(rows)
    return replace(text, path=copy, marks=text.marks | {'"'})


def _left_out(text: Text, rows: list[Row]) -> tuple[Note, ...]:
    shown = [" ".join(filled(row))[:60] for row in rows if any(row)]
    return (Note("skipped_rows", file=Label(text.label), rows=shown),) if shown else ()
