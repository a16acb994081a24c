"""Says which files an export may replace. Whatever is not known to be its own is the user's."""

import csv
import json
import re
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from glob import escape
from pathlib import Path

from corrsql.bias.account.columns import OWN_COLUMNS
from corrsql.engine import render
from corrsql.engine.locks import database_kind, first_bytes
from corrsql.engine.opening import open_engine
from corrsql.errors import InputError
from corrsql.report.columns import is_a_result_column
from corrsql.sources import files, syntax

# The columns of each kind of result. The first four mark it.
_KINDS = (
    "itemset length count support",
    "lhs rhs count lhs_count rhs_count n support confidence lift",
    "sequence count support median_time",
    "lhs rhs cause factor",
    "lhs rhs change old_count new_count",
    "lhs rhs period count n confidence lift trend_p",
    "item rank score lhs rhs confidence lift",
    "method hit_rate low high coverage",
    "measure itemsets mean_count mean_length",
    *OWN_COLUMNS.values(),
)
_PAGE = re.compile(
    r'<!DOCTYPE html>\s<html lang="en">\s<head>\s<meta charset="utf-8">\s<meta name="viewport".*\s'
    r"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src """
    r"'unsafe-inline'; script-src 'sha256-"
)
_HEAD = 1 << 20


def check_replaceable(
    target: Path,
    *,
    replace: bool,
    sources: Iterable[str] = (),
    columns: Collection[str] | None = None,
) -> None:
    """Refuse a file that is neither empty nor an earlier export; with `replace`, a database.

    `sources` and `columns` are those of the result that is to be written, once they are known.
    """
    if not target.is_file() or not target.stat().st_size:
        return
    if kind := database_kind(first_bytes(target)):
        raise InputError(f"{str(target)!r} is a {kind} database. Write to another file.")
    if not replace and (_is_named_in(sources, target) or not _is_an_export(target, columns)):
        raise InputError(
            f"{str(target)!r} is a source, or some other file that corrsql did not export. Write "
            "to another file, delete this one, or pass replace=True."
        )


def _is_named_in(sources: Iterable[str], target: Path) -> bool:
    """A source is a path, or a query that names paths."""
    for source in sources:
        for name in (source, *syntax.files_in(source)):
            with suppress(InputError, OSError):
                if any(map(target.samefile, files.find(name))):
                    return True
    return False


def _is_an_export(target: Path, columns: Collection[str] | None) -> bool:
    try:
        if target.suffix.lower() == ".html":
            return bool(_PAGE.match(_head(target)))
        if "".join(_head(target).split()) == "[]":  # The JSON of a result with no rows.
            return True
        names = set(_columns(target))
    except Exception:  # Whatever keeps a file from being read, it is not known to be ours.
        return False
    kinds = [kind for kind in map(str.split, _KINDS) if names.issuperset(kind[:4])]
    # Any column that neither this result nor another has may be the user's own work.
    others = names.difference(*kinds, names if columns is None else columns)
    return bool(kinds) and all(map(is_a_result_column, others))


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
    return list(json.JSONDecoder().raw_decode(start)[0])


def _head(target: Path) -> str:
    with target.open(encoding="utf-8", errors="replace") as stream:
        return stream.read(_HEAD)
