"""Reads Weka's ARFF, dense or sparse. SciPy's reader takes neither sparse rows nor strings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.sources.files import delimited
from corrsql.sources.files.structure import Row
from corrsql.sources.files.text import Text
from corrsql.sources.source import Source

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
# A value, the bracket that opens a sparse row or a weight, or a comment.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|\{{|[^\s,{{}}%]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TICKS = [{"t", "f"}, {"true", "false"}, {"y", "n"}, {"yes", "no"}, {"1", "0"}]


class Attribute(NamedTuple):
    name: str
    # A nominal attribute's values. A sparse row that leaves it out has the first.
    values: list[str]
    kind: str

    @property
    def is_tick(self) -> bool:
        spellings = {value.lower() for value in self.values} - {""}
        return bool(spellings) and any(spellings <= pair for pair in _TICKS)


def holds_arff(text: Text) -> bool:
    first = next((line for line in map(str.strip, text.head) if line[:1] not in ("", "%")), "")
    return first.lower().startswith("@relation")


def read(run: Run, text: Text, copy: Path) -> Source:
    with text.open() as stream:
        lines = (
            (n, line) for n, line in enumerate(map(str.strip, stream), 1) if line[:1] not in "%"
        )
        attributes = _attributes(lines, text.label)
        rows = _rows(lines, attributes, text.label)
        source = delimited.from_rows(run, text, [each.name for each in attributes], rows, copy)
    declared = dict(zip(source.columns, attributes, strict=True))
    return replace(
        source,
        nominal=tuple(name for name in declared if declared[name].values),
        ticks=tuple(name for name in declared if declared[name].is_tick),
        holds_records=True,
    )


def _attributes(lines: Iterator[tuple[int, str]], label: str) -> list[Attribute]:
    attributes: list[Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if found := _ATTRIBUTE.fullmatch(line):
            kind, *values = _values(found[2])
            if kind.lower() == "relational":
                raise InputError(
                    f"Line {number} of {label} has a relational attribute. Flatten it."
                )
            attributes.append(Attribute(_value(found[1]), values if kind == "{" else [], kind))
        elif not line.lower().startswith("@relation"):
            raise InputError(f"Line {number} of {label} is no ARFF attribute: {line[:60]!r}.")
    raise InputError(f"{label} is ARFF, but has no line @data.")


def _rows(
    lines: Iterator[tuple[int, str]], attributes: list[Attribute], label: str
) -> Iterator[Row]:
    omitted = [each.values[0] if each.values else "0" for each in attributes]
    places = {str(place): place for place in range(len(attributes))}
    for number, line in lines:
        row = _values(line)
        if "{" in row[1:]:
            raise InputError(f"Line {number} of {label} has a weight. Make it an attribute.")
        if line[0] == "{" and len(row) % 2 and places.keys() >= set(row[1::2]):
            entries, row = zip(row[1::2], row[2::2], strict=True), omitted.copy()
            for place, value in entries:
                row[places[place]] = value
        elif line[0] == "{" or len(row) != len(attributes):
            raise InputError(
                f"Line {number} of {label} does not fit its {len(attributes)} attributes: "
                f"{line[:60]!r}."
            )
        yield row


def _values(line: str) -> list[str]:
    return [_value(token) for token in _TOKEN.findall(line) if token[0] != "%"]


def _value(token: str) -> str:
    if token[0] in "'\"" and token[-1] == token[0]:
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
    return "" if token == "?" else token
