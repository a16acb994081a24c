"""Writes a table as an Excel workbook, in which text is only ever text."""

import math
from pathlib import Path
from typing import Any

from corrsql.engine import Run, Table
from corrsql.errors import LimitError

_MOST_ROWS = 1_048_575
_LONGEST_TEXT = 32_767
# Excel keeps 15 digits of a number.
_LEAST_INEXACT = 10**15
_REMEDY = "Export to CSV or Parquet instead."


def write_workbook(run: Run, table: Table, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if table.rows > _MOST_ROWS:
        raise LimitError(
            f"An Excel sheet holds {_MOST_ROWS:,} rows, and there are {table.rows:,}. {_REMEDY}"
        )
    columns = run.columns(table)
    rows = run.rows("storage/export.cells", rows=run.engine.in_order(table), columns=columns)
    book = Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent})
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.rows, len(columns) - 1)
    for place, (name, kind) in enumerate(columns.items()):
        sheet.set_column(place, place, 40 if kind.startswith("VARCHAR") else max(len(name) + 4, 12))
        sheet.write_string(0, place, name, book.add_format({"bold": True}))
    try:
        for number, row in enumerate(rows, start=1):
            for place, value in enumerate(row):
                _write_cell(sheet, number, place, value)
    finally:
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    # Not sheet.write(), which takes some text for formulas and links.
    kind = type(value)
    if (kind is float and math.isfinite(value)) or (kind is int and abs(value) < _LEAST_INEXACT):
        sheet.write_number(row, column, value)
    elif kind is bool:
        sheet.write_boolean(row, column, value)
    elif value is not None:
        text = str(value)
        if len(text) > _LONGEST_TEXT:
            raise LimitError(
                f"An Excel cell holds {_LONGEST_TEXT:,} characters, and row {row:,} needs "
                f"{len(text):,}. {_REMEDY}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the sheet as markup, unless it comes in two runs.
            sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
        else:
            sheet.write_string(row, column, text)
