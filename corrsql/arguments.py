"""Checks of users' arguments, each with one message that shows the choices or the range."""

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import timedelta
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
    """Make a public call refuse an argument that it lacks, and name the nearest that it has."""

    @wraps(call)
    def checked(*values: _P.args, **named: _P.kwargs) -> _T:
        refuse_unknown(named, call)
        return call(*values, **named)

    return checked


def refuse_unknown(names: Iterable[str], *calls: Callable[..., Any]) -> None:
    """`**options` that are annotated `Unpack[a TypedDict]` stand for its keys."""
    known: list[str] = []
    for each in (one for call in calls for one in inspect.signature(call).parameters.values()):
        if each.kind is each.VAR_KEYWORD:
            known += [key for keys in get_args(each.annotation) for key in keys.__annotations__]
        elif each.name not in ("self", *known):
            known.append(each.name)
    for name in names:
        if name not in known:
            lead = f"arguments of {calls[0].__name__}"
            raise UnknownArgumentError(*unknown("argument", name, known, lead).args)


def as_list(value: Any) -> list[Any]:
    """None, one value or several, as a list without repeats."""
    if value is None:
        return []
    return [value] if is_single(value) else list({repr(one): one for one in value}.values())


def is_single(value: Any) -> bool:
    return isinstance(value, str | bytes | bytearray | Mapping) or not isinstance(value, Iterable)


def item_texts(items: Any) -> list[str]:
    """One item or several, each as text that SQL can cast to the item's type."""
    return [_item_text(item) for item in as_list(items)]


def _item_text(item: Any, *, nested: bool = False) -> str:
    if isinstance(item, Mapping):
        entries = (
            f"{_item_text(k, nested=True)}: {_item_text(v, nested=True)}" for k, v in item.items()
        )
        return f"{{{', '.join(entries)}}}"
    if nested and (item is None or isinstance(item, list)):
        inner = ", ".join(_item_text(one, nested=True) for one in item or ())
        return "NULL" if item is None else f"[{inner}]"
    if isinstance(item, bytes | bytearray):
        text = "".join(f"\\x{byte:02X}" for byte in item)
    elif isinstance(item, timedelta):
        text = f"{item // timedelta(microseconds=1)} microseconds"
    else:
        # NumPy's truth values are no `bool`, but their type has that name too.
        text = str(item).lower() if type(item).__name__ == "bool" else str(item)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'" if nested else text


def side(name: str, value: Any) -> list[Any]:
    """The items allowed on one side of a rule or a pair."""
    if not (items := as_list(value)):
        raise InputError(f"{name} cannot be empty. Leave it out to allow any item there.")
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


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or math.isnan(value):
        raise InputError(f"{name} must be a number, not {value!r}.")
    return float(value)


def amount(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} must be a number of at least 0, not {value!r}.")
    return float(value)


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def optional_whole_number(name: str, value: Any, least: int = 1) -> int | None:
    return None if value is None else whole_number(name, value, least)
