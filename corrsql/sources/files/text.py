"""Turns a file's bytes into UTF-8 text."""

import codecs
import glob
import gzip
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

import duckdb

from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.notes import Label, Note, Public

HEAD_BYTES = 1 << 17
_GZIP = b"\x1f\x8b"
# Those that spreadsheets and tills write. With rarer ones to choose from, the guess is worse.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp874", "koi8-r", "cp866"]
_ENCODINGS += ["iso8859-5", "iso2022_jp"]
_ENCODINGS += [
    *(f"cp{n}" for n in range(1250, 1259)),
    "cp932",
    "euc-jp",
    "gb18030",
    "big5",
    "cp949",
]
# A cell with a letter. No encoding has these separators as part of another character.
_CELL = re.compile(rb"[^\x01-\x1f,;A-z\x80-\xff]*+[A-z\x80-\xff][^\x01-\x1f,;]*")
_BLOCK = 1 << 18
_SAMPLE = 1 << 25
# More plain cells than this would drown a few telling ones.
_PLAIN_CELLS = 12
_MARKS = b'"\t;|, '
_ASCII = bytes(range(1, 128))
_UNTIDY = re.compile(
    r"[\0\xa0\u0300-\u036f\u1160-\u11ff\u2000-\u200b\u202f\u3000\u3099\u309a\ufeff\uff10-\uff19]"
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


def guess_encodings(paths: Sequence[Path], label: str) -> dict[Path, str]:
    """The files that are not Unicode share one guess, so that a word is the same in them all."""
    samples = {path: _sample(path) for path in paths}
    names = {path: _detect(sample, label) for path, sample in samples.items()}
    legacy = [path for path in paths if not names[path].startswith("utf")]
    if len(legacy) > 1:
        names |= dict.fromkeys(legacy, _detect(b"\n".join(map(samples.__getitem__, legacy)), label))
    return names


def open_text(path: Path, label: str, name: str, copy: Path, *, is_guess: bool) -> Text:
    suffixes = tuple(suffix.lower() for suffix in path.suffixes[-2:])
    opener = _opener(path)
    try:
        codec = codecs.lookup(name).name
        is_unicode = codec.startswith("utf")
        if opener is not open or codec not in ("utf-8", "utf-8-sig"):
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
    notes = (note,) if is_guess and not is_unicode else ()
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
    at = getattr(error, "start", 0)
    near = bytes(getattr(error, "object", b"")[max(at - 30, 0) : at + 30])
    return InputError(
        f"{label} is not {encoding} throughout, as near {near!r}. Mend that place; or if the whole "
        "file has another encoding, pass it, as in encoding='cp1252'."
    )


def _opener(path: Path) -> Any:
    with path.open("rb") as raw:
        return gzip.open if raw.read(2) == _GZIP else open


def _sample(path: Path) -> bytes:
    """The first cells that are more than ASCII, and some around them, each once.

    A few names that repeat among many figures would mislead a guess by the letters' frequencies.
    """
    sample = b""
    with _opener(path)(path, "rb") as stream:
        for _ in range(_SAMPLE // _BLOCK):
            block = stream.read(_BLOCK) + stream.readline(_BLOCK)
            if not block.isascii() or _is_wide(block):
                sample += block
            if not block or len(sample) >= _BLOCK:
                break
    if _is_wide(sample):
        return sample
    cells = dict.fromkeys(_CELL.findall(sample))
    telling = [cell for cell in cells if not cell.isascii()]
    # A file that is UTF-8 but for a stray byte is better refused than garbled.
    sound = [cell for cell in telling if "\ufffd" not in cell.decode(errors="replace")]
    plain = list(filter(bytes.isascii, cells))[: max(_PLAIN_CELLS, len(telling))]
    return b"\n".join(sound if 2 * len(sound) >= len(telling) else telling + plain)


def _is_wide(block: bytes) -> bool:
    """Whether a separator's byte may be part of a character, as in UTF-16 and ISO-2022."""
    return (0 in block and 10 * block.count(0) > len(block)) or (27 in block and b"\x1b$" in block)


def _detect(sample: bytes, label: str) -> str:
    if not sample:
        return "utf-8"
    import chardet

    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False
    )
    if not found["encoding"]:
        raise InputError(
            f"{label} is not text, Parquet or a workbook. If it is text, pass its encoding, as "
            "in encoding='utf-16-le'."
        )
    return found["encoding"]
