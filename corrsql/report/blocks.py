"""What an account is made of, whether it is shown in a terminal, a notebook or a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

# Control characters, those that reorder or break a line, and those that XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
VERDICTS = {
    "reverses": "Among like baskets it points the other way. Do not act on the overall figure.",
    "vanishes": "Among like baskets nothing that matters is left. A common cause made it.",
    "mixed": "The items go together in some strata and keep apart in others.",
    "weakens": "It is real among like baskets, but other causes make much of the overall figure.",
    "holds": "It is still there among like baskets, by more than chance.",
    "appears": "It beats chance among like baskets, though not in all the baskets together.",
    "negligible": "The effect is too small to matter, both overall and among like baskets.",
    "inconclusive": "It shows overall, but the strata hold too little to confirm or refute it.",
    "none": "It could be chance, both overall and among like baskets.",
}
# The mark of a row that is not significant.
CHANCE = "chance"


class Heading(str):
    """A line that stands out. Any other string is a paragraph."""


class Figure(str):
    """A number that is written out already."""


@dataclass(frozen=True)
class Grid:
    """A small table of values."""

    names: Sequence[str]
    rows: Sequence[Sequence[Any]]
    # Columns to leave out, in this order, until the table fits a terminal.
    spare: Sequence[str] = ()
    # One for each row: a member of CONFOUNDED, CHANCE, or None.
    marks: Sequence[str | None] = ()

    def is_numeric(self, name: str) -> bool:
        place = self.names.index(name)
        return any(
            type(value) in (int, float) or isinstance(value, Figure)
            for value in (row[place] for row in self.rows)
        )

    def marked_cells(self) -> list[tuple[str | None, list[str]]]:
        marks = self.marks or [None] * len(self.rows)
        return [(mark, list(map(cell, row))) for mark, row in zip(marks, self.rows, strict=True)]

    def without(self, name: str) -> Self:
        kept = [place for place, other in enumerate(self.names) if other != name]
        names, *rows = ([row[place] for place in kept] for row in (self.names, *self.rows))
        return type(self)(names, rows, self.spare, self.marks)


Block = str | Grid


def harmless(text: str) -> str:
    """`text` with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def harmless_lines(text: str) -> str:
    return "\n".join(map(harmless, text.split("\n")))


def cell(value: object) -> str:
    """A value as it is shown: three significant digits, and lists in braces."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if 99.95 <= abs(value) < 1e12 else f"{value:#.3g}" if value else "0"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return " → ".join(map(cell, value))
    if isinstance(value, list):
        return "{" + ", ".join(map(cell, value)) + "}"
    return harmless(str(value))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
