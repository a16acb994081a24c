"""Turns a file's bytes into UTF-8 text."""

import codecs
import glob
import gzip
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TextIO

from corrsql.errors import InputError

_GZIP = b"\x1f\x8b"
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Text:
    """An uncompressed UTF-8 file: the user's own, or a copy."""

    path: Path
    label: str
    is_ascii: bool
    has_quotes: bool
    notes: tuple[str, ...]

    @property
    def pattern(self) -> str:
        """The path for DuckDB, which takes every path for a glob."""
        return glob.escape(str(self.path))

    def open(self) -> TextIO:
        return self.path.open(encoding="utf-8-sig")

    def last_lines(self) -> list[str]:
        with self.path.open("rb") as stream:
            stream.seek(max(0, self.path.stat().st_size - _BLOCK))
            return [line.decode(errors="replace") + "\n" for line in stream.read().splitlines()[1:]]


def open_text(path: Path, label: str, encoding: str | None, copy: Path) -> Text:
    with path.open("rb") as raw:
        compressed = raw.read(2) == _GZIP
    opener = gzip.open if compressed else open
    sample, has_quotes = b"", False
    with opener(path, "rb") as stream:
        for block in iter(partial(stream.read, _BLOCK), b""):
            has_quotes = has_quotes or b'"' in block
            # Only a block with more than ASCII in it says anything of the encoding.
            if not sample or (sample.isascii() and not block.isascii()):
                sample = block
    name = encoding or _detect(sample, label)
    try:
        codec = codecs.lookup(name).name
        is_unicode = codec.startswith("utf") or codec == "ascii"
        if compressed or codec not in ("ascii", "utf-8", "utf-8-sig"):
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
    note = f"{label} was read as {name}. If its letters look wrong, pass encoding=."
    notes = () if encoding or is_unicode else (note,)
    return Text(path, label, codec == "ascii", has_quotes, notes)


def not_text(label: str, encoding: str, error: UnicodeError) -> InputError:
    return InputError(
        f"{label} is not {encoding} throughout ({error}). Pass its encoding, as in "
        "encoding='cp1252'."
    )


def _detect(sample: bytes, label: str) -> str:
    import chardet

    if name := chardet.detect(sample, max_bytes=_BLOCK)["encoding"]:
        return name
    raise InputError(
        f"{label} is not text, Parquet or a workbook. If it is text, pass its encoding, as in "
        "encoding='utf-8'."
    )
