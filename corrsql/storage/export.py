"""Writes a result's rows in the formats that other programs read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from corrsql.engine import Run, Table
from corrsql.storage.workbook import write_workbook


def _copy(template: str, run: Run, table: Table, path: Path, **options: object) -> None:
    rows = run.engine.in_order(table)
    run.execute(template, rows=rows, columns=run.columns(table), path=path, **options)


write_csv = partial(_copy, "storage/export.csv")
write_parquet = partial(_copy, "storage/export.parquet")

WRITERS: dict[str, Callable[[Run, Table, Path], None]] = {
    ".csv": write_csv,
    ".parquet": write_parquet,
    ".json": partial(_copy, "storage/export.json", array=True),
    ".jsonl": partial(_copy, "storage/export.json", array=False),
    ".xlsx": write_workbook,
}
