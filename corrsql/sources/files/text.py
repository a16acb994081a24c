"""Turns a file's bytes into UTF-8 text."""

import codecs
import glob
import gzip
import os
import re
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

import cchardet
import duckdb

from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.notes import Label, Note, Public

HEAD_BYTES = 1 << 17
_GZIP = b"\x1f\x8b"
_WIDE = ("UTF-16", "UTF-32")
_BLOCK = 1 << 18
_SAMPLE = 1 << 25
_MARKS = b'"\t;|, '
_ASCII = bytes(range(1, 128))
_UNTIDY = re.compile(
    r"[\0\xa0\u0300-\u036f\u1160-\u11ff\u2000-\u200b\u202f\u3000\u3099\u309a\ufeff]"
)


class NoRows(InputError):
    """A file is empty, which matters only if there is no other."""


@dataclass(frozen=True)
class Text:
    """An uncompressed UTF-8 file: the user's own, or a copy."""

    path: Path
    label: str
    # Which of the characters that matter to a reader occur anywhere in it.
    marks: frozenset[str]
    # Whether it has no unusual spaces or loose accents, which makes its cells quick to tidy.
    is_plain: bool
    notes: tuple[Note, ...]
    # The last two endings of the user's file, in lower case.
    suffixes: tuple[str, ...]

    @cached_property
    def head(self) -> list[str]:
        """The first lines."""
        with self.open() as stream:
            return stream.readlines(HEAD_BYTES)

    @property
    def has_quotes(self) -> bool:
        return '"' in self.marks

    @property
    def pattern(self) -> str:
        """The path for DuckDB, which takes every path for a glob."""
        return glob.escape(str(self.path))

    def open(self) -> TextIO:
        return self.path.open(encoding="utf-8-sig")

    def last_lines(self, count: int) -> list[bytes]:
        with self.path.open("rb") as stream:
            stream.seek(max(0, self.path.stat().st_size - _BLOCK))
            return stream.read().splitlines(keepends=True)[-count:]

    def without_end(self, size: int, copy: Path) -> "Text":
        shutil.copyfile(self.path, copy)
        os.truncate(copy, copy.stat().st_size - size)
        return replace(self, path=copy)


def try_to_load(run: Run, template: str, text: Text, **parameters: Any) -> Table | None:
    """Load the file as it is. DuckDB's lenient modes lose rows, so it reads strictly."""
    # A short file is as quick to tidy, and a failure would abort a transaction that is open.
    if text.path.stat().st_size < HEAD_BYTES or run.engine.in_transaction:
        return None
    try:
        return run.table(template, text=text, **parameters)
    except duckdb.InvalidInputException:
        return None


def open_text(path: Path, label: str, encoding: str | None, copy: Path) -> Text:
    suffixes = tuple(suffix.lower() for suffix in path.suffixes[-2:])
    with path.open("rb") as raw:
        compressed = raw.read(2) == _GZIP
    opener = gzip.open if compressed else open
    with opener(path, "rb") as stream:
        name = encoding or _detect(stream.read(_SAMPLE) + stream.readline(_BLOCK), label)
    try:
        codec = codecs.lookup(name).name
        is_unicode = codec.startswith("utf")
        if compressed or codec not in ("utf-8", "utf-8-sig"):
            with (
                opener(path, "rt", encoding=codec) as text,
                copy.open("w", encoding="utf-8") as out,
            ):
                shutil.copyfileobj(text, out)
            path = copy
    except LookupError as error:
        raise InputError(f"There is no encoding {name!r}. Try 'utf-8' or 'cp1252'.") from error
    except UnicodeError as error:
        raise not_text(label, name, error) from error
    note = Note("encoding", file=Label(label), encoding=Public(name))
    notes = () if encoding or is_unicode else (note,)
    return Text(path, label, *_scan(path), notes, suffixes)


def _scan(path: Path) -> tuple[frozenset[str], bool]:
    absent, is_plain = set(_MARKS), True
    with path.open("rb") as stream:
        stream.seek(len(codecs.BOM_UTF8) * (stream.read(3) == codecs.BOM_UTF8))
        while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
            absent = {mark for mark in absent if mark not in block}
            if is_plain and (0 in block or not block.isascii()):
                is_plain = not _UNTIDY.search(block.translate(None, _ASCII).decode(errors="ignore"))
    return frozenset(chr(mark) for mark in _MARKS if mark not in absent), is_plain


def not_text(label: str, encoding: str, error: UnicodeError) -> InputError:
    return InputError(
        f"{label} is not {encoding} throughout ({error}). Pass its encoding, as in "
        "encoding='cp1252'."
    )


def _detect(sample: bytes, label: str) -> str:
    name = cchardet.detect(sample)["encoding"] or "ASCII"
    if 10 * sample.count(0, 0, _BLOCK) > len(sample[:_BLOCK]) and name[:6] not in _WIDE:
        raise InputError(
            f"{label} is not text, Parquet or a workbook. If it is text, pass its encoding, as "
            "in encoding='utf-16-le'."
        )
    return "utf-8" if name == "ASCII" else name
