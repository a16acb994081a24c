"""A table macro's parameters. sql/macros/arguments.sql reads and checks each kind."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from corrsql.engine import macros
from corrsql.macros.text import Value


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: object = None
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def reading(self) -> str:
        """An expression that gives the argument in a fixed type, or raises an error."""
        read = getattr(macros("macros/arguments"), self.kind)
        return " ".join(read(self, **self.options).split())


def parameter(name: str, kind: str, default: object = None, **options: Any) -> Parameter:
    return Parameter(name, kind, default, options)


class Arguments:
    """The checked arguments of a call, as attributes. One that the macro lacks is an error."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._names = {each.name for each in parameters}

    def __getattr__(self, name: str) -> Value:
        if name not in self._names:
            raise AttributeError(name)
        return Value(f"given['{name}']")
