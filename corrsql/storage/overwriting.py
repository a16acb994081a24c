"""Says which files an export may replace. Whatever is not known to be its own is the user's."""

import csv
import json
import re
from collections.abc import Collection
from contextlib import closing, suppress
from glob import escape
from pathlib import Path

from corrsql.engine import render
from corrsql.engine.locks import database_kind, first_bytes
from corrsql.engine.opening import open_engine
from corrsql.errors import InputError
from corrsql.report.columns import is_a_result_column
from corrsql.sources import files

# The columns of each kind of result, after those of its groups, as patterns on their names.
_ANY = r"(\t[^\t]*)*"
_KINDS = (
    "itemset length count support",
    f"lhs rhs{_ANY} count lhs_count rhs_count n support confidence lift",
    "lhs rhs change old_count new_count",
    "lhs rhs period count n confidence lift trend_p",
    "item rank score lhs rhs confidence lift",
    "method hit_rate low high coverage",
    "measure itemsets mean_count mean_length",
    "outcome naive total direct matched_share effective_n",
    "outcome kind difference low high p matched_share",
    "p balanced",
    "covariate before after",
    "covariate responsibility",
    "covariate treatment outcome value rank",
)
_EXPORT = re.compile(r"(?:^|\t)(?:" + "|".join(_KINDS).replace(" ", r"\t") + r")(?=\t|$)")
_PAGE = re.compile(
    r'<!DOCTYPE html>\s<html lang="en">\s<head>\s<meta charset="utf-8">\s<meta name="viewport".*\s'
    r"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src """
    r"'unsafe-inline'; script-src 'sha256-"
)
_HEAD = 1 << 20
# A JSON array with no rows has no columns, and nothing to lose.
_NO_OBJECTS = "[]"


def check_replaceable(
    target: Path, *, replace: bool, source: str = "", columns: Collection[str] | None = None
) -> None:
    """Refuse a file that is neither empty nor an earlier export; with `replace`, a database.

    `source` and `columns` are those of the result that is to be written, once they are known.
    """
    if not target.is_file() or not target.stat().st_size:
        return
    if kind := database_kind(first_bytes(target)):
        raise InputError(f"{str(target)!r} is a {kind} database. Write to another file.")
    if not replace and (is_read_by(source, target) or not _is_an_export(target, columns)):
        raise InputError(
            f"{str(target)!r} is a source, or some other file that corrsql did not export. Write "
            "to another file, or pass replace=True."
        )


def is_read_by(source: str, target: Path) -> bool:
    with suppress(InputError, OSError):
        return any(map(target.samefile, files.find(source)))
    return False


def _is_an_export(target: Path, columns: Collection[str] | None) -> bool:
    try:
        if target.suffix.lower() == ".html":
            return bool(_PAGE.match(_head(target)))
        names = "\t".join(_columns(target))
    except Exception:  # Whatever keeps a file from being read, it is not known to be ours.
        return False
    if names == _NO_OBJECTS:
        return True
    if not (found := _EXPORT.search(names)):
        return False
    # A further column that no result has may be the user's own work.
    further = names[found.end() :].split("\t")[1:]
    return columns is None or all(name in columns or is_a_result_column(name) for name in further)


def _columns(target: Path) -> list[str]:
    match target.suffix.lower():
        case ".parquet":
            with closing(open_engine(":memory:")) as apart:
                select = render(
                    "sources/files.parquet", paths=[], patterns=[escape(str(target))], partitions={}
                )
                return list(apart.columns(select))
        case ".xlsx":
            from python_calamine import CalamineWorkbook

            with CalamineWorkbook.from_path(target) as book:
                (only,) = book.sheet_names
                sheet = book.get_sheet_by_name(only, load_merged_cells=False)
                return list(map(str, sheet.to_python(nrows=1)[0]))
        case ".csv":
            return next(csv.reader(_head(target).splitlines()))
    start = _head(target).lstrip("[ \t\r\n")
    return [_NO_OBJECTS] if start.strip() == "]" else list(json.JSONDecoder().raw_decode(start)[0])


def _head(target: Path) -> str:
    with target.open(encoding="utf-8", errors="replace") as stream:
        return stream.read(_HEAD)
