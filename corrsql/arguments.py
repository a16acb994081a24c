"""Checks of users' arguments, each with one message that shows the choices or the range."""

import inspect
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from functools import wraps
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar, get_args

from corrsql.errors import InputError, UnknownArgumentError

Names = str | Iterable[str] | None
_MOST_NAMES_SHOWN = 40
_P = ParamSpec("_P")
_T = TypeVar("_T")


def strict(call: Callable[_P, _T]) -> Callable[_P, _T]:
    """Make a public call refuse an argument that it lacks, and name the nearest that it has.

    Its `**options` must be annotated `Unpack[a TypedDict]`, whose keys it then takes.
    """
    known: list[str] = []
    for each in inspect.signature(call).parameters.values():
        if each.kind is each.VAR_KEYWORD:
            known += get_args(each.annotation)[0].__annotations__
        elif each.name != "self":
            known.append(each.name)

    @wraps(call)
    def checked(*values: _P.args, **named: _P.kwargs) -> _T:
        for name in named:
            if name not in known:
                lead = f"arguments of {call.__name__}"
                raise UnknownArgumentError(*unknown("argument", name, known, lead).args)
        return call(*values, **named)

    return checked


def as_list(value: Any) -> list[Any]:
    """None, one value or several, as a list without repeats."""
    if value is None:
        return []
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return list(dict.fromkeys(value))


def item_texts(items: Any) -> list[str]:
    """One item or several, each as SQL would write it as text."""
    return [str(item).lower() if isinstance(item, bool) else str(item) for item in as_list(items)]


def side_items(value: Any) -> list[Any] | None:
    """The items allowed on one side of a rule or a pair. None allows any."""
    if value is None:
        return None
    if not (items := as_list(value)):
        raise InputError("lhs and rhs cannot be empty. Leave one out to allow any item there.")
    return items


def listing(names: Collection[str]) -> str:
    """The first of the names, for a message."""
    shown = ", ".join(map(repr, list(names)[:_MOST_NAMES_SHOWN]))
    hidden = len(names) - _MOST_NAMES_SHOWN
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def unknown(what: str, name: object, choices: Collection[str], lead: str = "choices") -> InputError:
    """The error for a name that is not among the choices."""
    message = f"There is no {what} {name!r}."
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(str(name).casefold(), by_folded, n=1):
        message += f" Did you mean {by_folded[close[0]]!r}?"
    return InputError(f"{message} The {lead} are {listing(choices)}." if choices else message)


def one_of(what: str, name: object, choices: Collection[str]) -> str:
    """The choice that `name` means, in any letter case."""
    if isinstance(name, str) and name in choices:
        return name
    for choice in choices:
        if choice.casefold() == str(name).casefold():
            return choice
    raise unknown(what, name, choices)


def fraction(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        hint = ""
        if isinstance(value, Real) and 1 < float(value) <= 100:
            hint = f" For {value}%, pass {float(value) / 100:g}."
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}.{hint}")
    return float(value)


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def optional_whole_number(name: str, value: Any, least: int = 1) -> int | None:
    return None if value is None else whole_number(name, value, least)
