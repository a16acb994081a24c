"""The only two ways by which users' text enters SQL: as a name, and as a constant."""

import math
from abc import ABC, abstractmethod
from numbers import Integral, Real


class Quotable(ABC):
    """A value that is not known yet, and says itself how it will be quoted."""

    @abstractmethod
    def as_identifier(self) -> str: ...

    @abstractmethod
    def as_literal(self) -> str: ...


def identifier(name: str | Quotable) -> str:
    if isinstance(name, Quotable):
        return name.as_identifier()
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    """A Python value as a SQL constant. Anything but a number or a list is written as text."""
    if isinstance(value, Quotable):
        return value.as_literal()
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        text = repr(float(value))
        if not math.isfinite(value):
            return f"CAST('{text}' AS DOUBLE)"
        # Without an exponent it would be read as a DECIMAL.
        return text if "e" in text else f"{text}e0"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return "'" + str(value).replace("'", "''") + "'"
