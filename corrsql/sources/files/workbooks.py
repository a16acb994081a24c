"""Writes a workbook's sheet as CSV, for the reader of delimited text."""

import csv
from itertools import dropwhile
from pathlib import Path
from typing import Any

from corrsql.arguments import listing, one_of
from corrsql.errors import InputError
from corrsql.sources.files.structure import ROWS_ABOVE_HEADER, names_in
from corrsql.sources.objects import as_text
from corrsql.sources.source import FileRequest

# The library does not know which cells are merged in this format.
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument"


def sheet_as_csv(path: Path, label: str, request: FileRequest, target: Path) -> Path:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as stream:
            head = stream.read(100)
            stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
        chosen = request.options.get("sheet")
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        titles = [one_of("sheet", chosen, book.sheet_names)] if chosen else shown
        merges = _OPEN_DOCUMENT not in head
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=merges) for title in titles
        }
    except CalamineError as error:
        raise InputError(
            f"Cannot read {label} as a workbook: {error}. If it is an archive, unpack it."
        ) from error

    fit = {}
    for title, sheet in sheets.items():
        if rows := sheet.to_python(nrows=ROWS_ABOVE_HEADER):
            fit[title] = max(names_in(list(map(as_text, row)), request.names) for row in rows)
    if not fit:
        raise InputError(f"{label} has no rows.")
    best = [title for title in fit if fit[title] == max(fit.values())]
    if len(best) > 1:
        raise InputError(
            f"Several sheets of {label} could hold the data: {listing(best)}. "
            f"Choose one, as in sheet={best[0]!r}."
        )
    with target.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(map(as_text, row) for row in _unmerged(sheets[best[0]], merges))
    return target


def _unmerged(sheet: Any, merges: bool) -> list[list[object]]:
    """The sheet's rows. A cell that is merged down a column holds its value in each of them."""
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or ():
        if left == right and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return list(dropwhile(lambda row: not any(map(str, row)), rows))
