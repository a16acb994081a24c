"""Finds what separates a file's fields, and splits its lines by it."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING
from unicodedata import normalize

from corrsql.columns.names import names_a_basket
from corrsql.errors import InputError
from corrsql.sources.files.structure import ROWS_ABOVE_HEADER, Row, filled, is_header, names_in

if TYPE_CHECKING:
    from _csv import Reader

# In order of preference: a comma is the likeliest to stand inside a value.
_SEPARATORS = "\t;|,"
# These part the fields of some exports, such as the FDA's, and seldom stand inside an item.
_RARE = "$^~\x01\x1f"
_NAMED = {"tab": "\t", "\\t": "\t", "space": " "}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_HEAD_ROWS = 500


def given_separator(option: str | None) -> str | None:
    separator = _NAMED.get(str(option), option)
    if separator is not None and (len(str(separator).encode()) != 1 or separator in '"\r\n'):
        raise InputError(f"separator must be one character, such as ';' or 'tab', not {option!r}.")
    return separator


def declared_separator(first_line: str) -> str | None:
    """The separator that a first line such as `sep=;` gives to Excel."""
    match = _DECLARATION.fullmatch(first_line.rstrip("\n"))
    return match and match[1]


def split_strictly(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The lines as rows, with stray quotes mended. One that is left open raises csv.Error."""
    end = re.escape(separator)
    padding = re.compile(rf'(?<!")" +(?={end}|$)' if separator != " " else r"(?!)")
    # A value such as `"Best" butter` starts with a quote that is only text.
    bare = re.compile(rf'(?<![^{end}]) *"[^"{end}\n]+"(?! *({end}|$)|")[^{end}\n]*')

    def mend(line: str) -> str:
        if '"' not in line:
            return line
        return bare.sub(lambda m: '"' + m[0].replace('"', '""') + '"', padding.sub('"', line))

    reader = split_strictly(map(mend, lines), separator)
    done = 0
    try:
        for row in reader:
            yield row
            done = reader.line_num
    except csv.Error as error:
        raise csv.Error(
            f"line {done + 1} has a quote that is not closed where its value ends ({error}). "
            'Inside a quoted value, write each quote as ""'
        ) from error


def head(lines: list[str], separator: str) -> list[Row]:
    """The first rows, trimmed, as far as they can be split."""
    rows: list[Row] = []
    with suppress(csv.Error):
        for row in islice(split(lines, separator), _HEAD_ROWS):
            rows.append([normalize("NFC", cell.strip()) for cell in row])
    return rows


def other_separator(lines: list[str], names: tuple[str, ...]) -> str | None:
    """An unusual one, which parts a header that has no usual one, and every line below it alike."""
    first = next(filter(str.strip, lines))
    for mark in () if set(first) & set(_SEPARATORS) else sorted(set(first) & {*_RARE, *":#*!@"}):
        rows = list(filter(any, head(lines, mark)))
        # Some exports end each row but the header with the separator.
        widths = {len(row) - (len(row) > len(rows[0]) and not row[-1]) for row in rows}
        if len(widths) == 1 and len(rows) > 1 and is_header(rows, 0):
            # A colon and its like also stand inside items, so a named column must vouch for them.
            is_sure = mark in _RARE or names_in(rows[0], names) or any(map(names_a_basket, rows[0]))
            return mark if is_sure else None
    return None


def check_one_reading(lines: list[str], label: str) -> None:
    """Refuse lines that a rare mark parts more often than any usual separator, but not alike."""
    usual = sum(1 for line in lines if set(line) & set(_SEPARATORS))
    for mark in set(_RARE).intersection("".join(lines[:_HEAD_ROWS])):
        parted = sum(1 for line in lines if re.search(rf"\S{re.escape(mark)}\S", line))
        if parted > max(usual, len(lines) / 2):
            other = lines_separator(lines, ()).replace(" ", "space")
            raise InputError(
                f"The lines of {label} can be split in two ways. Pass separator={mark!r}, or "
                f"separator={other!r}."
            )


def table_separator(lines: list[str], names: tuple[str, ...]) -> str:
    """The separator that shows the named columns, or else gives the most rows one width."""

    def fit(separator: str) -> tuple[int, bool, int]:
        rows = head(lines, separator)
        # A field that starts with another separator was cut in the wrong place.
        parted = [row for row in rows if len(row) > 1 and not row[1].startswith((*_SEPARATORS,))]
        widths = Counter(map(len, parted))
        named = max((names_in(row, names) for row in rows[:ROWS_ABOVE_HEADER]), default=0)
        regular = max(widths.values(), default=0)
        if separator == " ":
            # Spaces also part words, so they count only where every line agrees.
            return named, False, regular if regular == sum(map(any, rows)) and not named else 0
        return named, 2 * regular > sum(map(any, rows)), regular

    fits = {separator: fit(separator) for separator in _SEPARATORS + " "}
    best = max(fits, key=fits.__getitem__)
    return best if any(fits[best][1:]) or best == " " else ","


def lines_separator(lines: list[str], marks: Collection[str]) -> str:
    """Of the separators that many lines hold, the one under which the items recur most.

    The `marks` are those that occur anywhere in the file, however far below these lines.
    """
    rows = {key: list(map(filled, head(lines, key))) for key in _SEPARATORS + " "}
    spaced = sum(len(row) > 1 for row in rows[" "])
    # Above lines that spaces part, a title's punctuation is no evidence.
    start = 3 if 2 * spaced > len(rows[" "]) > 20 else 0
    parted = {key: sum(len(row) > 1 for row in rows[key][start:]) for key in _SEPARATORS}
    common = [key for key in _SEPARATORS if 2 * parted[key] >= max(parted.values()) > 0]

    def variety(separator: str) -> float:
        items = [cell for row in rows[separator] for cell in row]
        return len(set(items)) / len(items)

    if common:
        return min(common, key=variety)
    late = [key for key in _SEPARATORS if key in marks]
    return late[-1] if late and not start else " "
