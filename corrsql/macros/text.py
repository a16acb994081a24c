"""The text of a query that depends on a macro's arguments.

A macro's body is `FROM query(<text>)`, and DuckDB works the text out at each call. Here such text
is an ordinary string, so that it can pass through the step templates. A placeholder in it stands
for a SQL expression, whose value takes its place. A condition is a SQL expression too.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import mode

from corrsql.engine import literal, macros
from corrsql.engine.templates import Verbatim

_PLACEHOLDER = re.compile(r"⟦(\d+)⟧")
_spell = macros("macros/spelling")
_placeholders: dict[str, int] = {}
_expressions: dict[int, str] = {}


def computed(expression: str) -> Verbatim:
    """The placeholder for an expression that gives text. NULL gives none."""
    number = _placeholders.setdefault(expression, len(_placeholders))
    _expressions[number] = expression
    return Verbatim(f"⟦{number}⟧")


def as_expression(text: str) -> str:
    """The SQL expression whose value is this text."""
    pieces = [
        _expressions[int(piece)] if place % 2 else literal(piece)
        for place, piece in enumerate(_PLACEHOLDER.split(text))
        if piece
    ]
    return str(_spell.joined(pieces))


def pick(condition: str, yes: object, no: object = "") -> Verbatim:
    """One text or the other."""
    if str(yes) == str(no):
        return Verbatim(yes)
    return computed(_spell.case({condition: as_expression(str(yes))}, as_expression(str(no))))


def merge(condition: str, yes: str, no: str) -> str:
    """Like `pick`, but the lines that the two texts share are stored once."""
    ones, others = yes.splitlines(keepends=True), no.splitlines(keepends=True)
    return "".join(
        pick(condition, "".join(ones[start:end]), "".join(others[other_start:other_end]))
        for _, start, end, other_start, other_end in SequenceMatcher(
            None, ones, others, autojunk=False
        ).get_opcodes()
    )


def both(*conditions: str) -> str:
    return f"({' AND '.join(conditions)})"


def either(*conditions: str) -> str:
    return f"({' OR '.join(conditions)})"


def unless(condition: str) -> str:
    return f"(NOT {condition})"


@dataclass(frozen=True)
class When:
    """A template's parameter that depends on a condition. The template is rendered both ways."""

    condition: str
    yes: object = True
    no: object = None


@dataclass(frozen=True)
class Value:
    """An argument, or what follows from some. It enters a text only quoted, or as a number."""

    sql: str

    def __str__(self) -> str:
        return self.sql

    @property
    def present(self) -> str:
        return f"({self} IS NOT NULL)"

    @property
    def several(self) -> str:
        return f"({self.length} > 1)"

    @property
    def length(self) -> "Value":
        return Value(_spell.length(self))

    def among(self, choices: Iterable[str]) -> str:
        return f"list_contains({literal(list(choices))}, {self})"

    def equals(self, choice: object) -> str:
        return f"({self} IS NOT DISTINCT FROM {literal(choice)})"

    def holds_any(self, choices: Iterable[str]) -> str:
        return f"list_has_any({self}, {literal(list(choices))})"

    def otherwise(self, default: object) -> "Value":
        return Value(f"coalesce({self}, {default})")

    @property
    def identifier(self) -> Verbatim:
        return computed(_spell.quoted(self, '"'))

    @property
    def literal(self) -> Verbatim:
        return computed(_spell.quoted(self, "'"))

    @property
    def literals(self) -> Verbatim:
        return Verbatim(f"[{self.each(', ', lambda element: element.literal)}]")

    @property
    def whole(self) -> Verbatim:
        return computed(_spell.whole(self))

    @property
    def whole_if_present(self) -> When:
        return When(self.present, self.whole)

    @property
    def double(self) -> Verbatim:
        return computed(_spell.double(self))

    def each(self, separator: str, caller: Callable[["Value"], str]) -> Verbatim:
        """A text for each element of a list. In a template, the body of a `call` block."""
        body = as_expression(caller(Value(_spell.element)))
        return computed(_spell.each(self, body, separator))

    def switch(self, texts: Mapping[str, str], otherwise: str | None = None) -> Verbatim:
        """The text for the value. With no `otherwise`, the commonest text is stored once."""
        otherwise = mode(texts.values()) if otherwise is None else otherwise
        cases = {
            literal(choice): as_expression(text)
            for choice, text in texts.items()
            if text != otherwise
        }
        if not cases:
            return Verbatim(otherwise)
        return computed(_spell.case(cases, as_expression(otherwise), subject=self))
