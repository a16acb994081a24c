"""Hands each kind of file to its reader, and makes one table of several."""

import csv
import glob
import re
import shutil
import zlib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from corrsql.engine import Run
from corrsql.engine.locks import database_kind, first_bytes
from corrsql.errors import InputError
from corrsql.sources.files import arff, arrow, delimited, jsonl, spmf, workbooks
from corrsql.sources.files.finding import Partition, partitions
from corrsql.sources.files.text import NoRows, guess_encodings, not_text, open_text
from corrsql.sources.source import FileRequest, Source, describe

_PARQUET = b"PAR1"
_BESIDE_A_DATABASE = (".wal", "-wal", "-shm", "-journal")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# By each format's owner and reader: its file's ending, a space, and its first bytes.
_OTHER_FORMATS = {
    ("Stata", "pandas.read_stata({})"): rb"\S* <stata_dta>|\.dta [\x66-\x73][\x01\x02]\x01",
    ("SPSS", "pandas.read_spss({})"): rb"\S* \$FL[23]",
    ("SAS", "pandas.read_sas({})"): rb"\.sas7bdat |\.xpt HEADER RECORD",
    ("R", "next(iter(pyreadr.read_r({}).values()))"): rb"\.(rds|rda|rdata) ",
}


def open_files(run: Run, paths: list[Path], label: str, request: FileRequest) -> Source:
    """`paths` are what `find` gave for `label`."""
    parts: dict[Path, Source] = {}
    with TemporaryDirectory(prefix="corrsql_") as folder:
        scratch = Path(folder)
        try:
            if all(start.startswith(_PARQUET) for start in list(map(_start, paths))):
                return _open_parquet(run, paths, label)
            names = {path: str(path) if paths[1:] else label for path in paths}
            held = {path: _spooled(path, scratch) for path in paths}
            texts = [held[path] for path in paths if _is_text(held[path], names[path])]
            given = request.options.get("encoding")
            encodings = dict.fromkeys(texts, given) if given else guess_encodings(texts, label)
            for path, file in held.items():
                try:
                    encoding = encodings.get(file, "utf-8")
                    parts[path] = _open_file(run, file, names[path], encoding, request, scratch)
                except NoRows:
                    # A writer such as Spark makes a file for a part with no rows, too.
                    if not parts and path == paths[-1]:
                        raise
        except UnicodeError as error:
            raise not_text(label, "UTF-8", error) from error
        except (OSError, EOFError, zlib.error, csv.Error) as error:
            raise InputError(f"Cannot read {label}: {error}.") from error
    source = _stack(run, parts, label)
    run.keep(source.table)
    return replace(source, options=request.options)


def _start(path: Path) -> bytes:
    """A file's first bytes. A database's files are refused before anything else opens them."""
    is_beside_a_database = path.name.endswith(_BESIDE_A_DATABASE)
    start = first_bytes(path) if path.is_file() and not is_beside_a_database else b""
    if is_beside_a_database or database_kind(start):
        raise InputError(
            f"{str(path)!r} belongs to a database. Name the database alone as the source, with "
            "table=, or name the files of data by a pattern, such as '*.csv'."
        )
    return start


def _open_parquet(run: Run, paths: list[Path], label: str) -> Source:
    def opened(added: dict[str, Partition]) -> Source:
        names = list(map(str, paths))
        patterns = list(map(glob.escape, names))
        rows = run.view("sources/files.parquet", paths=names, patterns=patterns, partitions=added)
        return describe(run, rows, label)

    source = opened({})
    return opened(added) if (added := partitions(paths, label, source.columns)) else source


def _spooled(path: Path, scratch: Path) -> Path:
    """The file, or a copy if it can be read only once."""
    if path.is_file():
        return path
    with path.open("rb") as stream, (scratch / "piped").open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return scratch / "piped"


def _is_text(path: Path, label: str) -> bool:
    """Refuses the formats that are known but not read."""
    start = first_bytes(path)
    if start.startswith(_PARQUET):
        raise InputError(f"{label} is Parquet, which cannot come by a pipe or among other files.")
    for (owner, reader), signature in _OTHER_FORMATS.items():
        if re.match(signature, path.suffix.lower().encode() + b" " + start):
            raise InputError(
                f"{label} is a file of {owner}. Read it into a frame in Python, and pass that: "
                f"{reader.format(repr(label))}."
            )
    return not start.startswith((arrow.FILE, arrow.STREAM, *_WORKBOOKS))


def _open_file(
    run: Run, path: Path, label: str, encoding: str, request: FileRequest, scratch: Path
) -> Source:
    start = first_bytes(path)
    if start.startswith((arrow.FILE, arrow.STREAM)):
        return arrow.read(run, path, label, is_stream=start.startswith(arrow.STREAM))
    if start.startswith(_WORKBOOKS):
        path = workbooks.sheet_as_csv(path, label, request, scratch / "sheet.csv")
        request = replace(request, options={"separator": ","})
    text = open_text(
        path, label, encoding, scratch / "text", is_guess=not request.options.get("encoding")
    )
    copy = scratch / "tidy.csv"
    with run.engine.blame(f"Cannot read {label}"):
        if jsonl.holds_json(text):
            source = jsonl.read(run, text)
        elif arff.holds_arff(text):
            source = arff.read(run, text, copy)
        elif request.shape != "table" and (
            form := spmf.form_of(text, is_lines=bool(request.shape))
        ):
            source = spmf.read(run, text, form, copy)
        else:
            source = delimited.read(run, text, request, copy)
    spelled = tuple(name for name, kind in source.columns.items() if kind == "VARCHAR")
    return replace(source, spelled=spelled, notes=(*text.notes, *source.notes))


def _stack(run: Run, parts: dict[Path, Source], label: str) -> Source:
    first, *others = parts.values()
    for part in others:
        if set(map(str.casefold, part.columns)) != set(map(str.casefold, first.columns)):
            raise InputError(
                f"{part.label} does not have the same columns as {first.label}. {part.choices} "
                "Name the files that belong together by a pattern, such as '*.csv'."
            )
    added = partitions(list(parts), label, first.columns)
    if not (others or added):
        return replace(first, label=label)
    tables = [part.table for part in parts.values()]
    with run.engine.blame(f"Cannot read {label}"):
        table = run.table("sources/files.stacked", tables=tables, partitions=added)
    run.drop(*tables)
    return replace(
        first,
        table=table,
        columns=run.columns(table),
        label=label,
        sparse=None,
        steps=None,
        notes=tuple(dict.fromkeys(note for part in parts.values() for note in part.notes)),
        blank_rows=sum(part.blank_rows for part in parts.values()),
    )
