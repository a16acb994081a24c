"""How one parameter is checked, reported and described."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import Field, dataclass, fields, replace
from typing import Any, TypeVar

from corrsql import arguments

_Given = TypeVar("_Given")


class _Default(int):
    """A number that shows in a signature, and can be told from the same number when given."""


DEFAULT_TOP: int = _Default(100)
DEFAULT_FINDINGS: int = _Default(20)


@dataclass(frozen=True)
class Option:
    # The name of its check, here and in sql/macros/arguments.sql.
    kind: str
    # For the command line: the panel of its help, the word for its value, and what it does.
    panel: str
    metavar: str | None
    help: str
    least: int = 1
    choices: Sequence[str] = ()
    # Whether None has a meaning of its own, though it is not the default.
    nullable: bool = False
    in_macros: bool = True

    @property
    def description(self) -> str:
        return f"{self.help} {', '.join(self.choices)}." if self.choices else self.help

    def checked(self, name: str, value: Any) -> Any:
        match self.kind:
            case "top" if isinstance(value, _Default):
                return 0
            case "whole" | "top":
                return arguments.whole_number(name, value, self.least)
            case "choice":
                return arguments.one_of(name, value, self.choices)
            case "fraction" | "amount" | "number" | "side":
                return getattr(arguments, self.kind)(name, value)
            case "names" | "items":
                return arguments.as_list(value) or None
            case "flag":
                return bool(value)
        return value


def options(table: Any) -> Iterator[tuple[Field[Any], Option]]:
    return ((field, field.type.__metadata__[0]) for field in fields(table))  # type: ignore[union-attr]


def checked(given: _Given) -> _Given:
    """The arguments in the form in which a plan takes them, or an error that names the remedy."""
    values = {}
    for field, option in options(given):
        value = getattr(given, field.name)
        if value is not None or not (field.default is None or option.nullable):
            values[field.name] = option.checked(field.name, value)
    return replace(given, **values)  # type: ignore[type-var]


def reported(given: Any) -> dict[str, Any]:
    """The arguments that a summary shows as they were given. The plan reports the others."""
    shown: dict[str, Any] = {}
    for field, option in options(given):
        value = getattr(given, field.name)
        if option.kind in ("side", "items"):
            shown[field.name] = arguments.item_texts(value)
        elif option.kind in ("whole", "fraction", "amount", "number", "choice", "flag"):
            is_idle = field.name == "max_itemsets" or value is field.default is False
            is_idle |= field.name == "min_effect" and value == field.default
            shown[field.name] = None if is_idle else value
    return shown


def signature(table: Any, *first: str) -> inspect.Signature:
    """That of a method which takes these parameters after the `first`."""
    own = inspect.signature(table).parameters.values()
    leading = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in first]
    return inspect.Signature(
        [*leading, *(one.replace(annotation=one.annotation.__origin__) for one in own)]
    )


def described(table: Any) -> str:
    lines = (f"    {field.name}: {option.description}" for field, option in options(table))
    return "\n".join([inspect.cleandoc(table.__doc__), "", "Args:", *lines])
