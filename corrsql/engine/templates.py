"""Turns the templates under sql/ into SQL text.

Users' text reaches a template only as a variable, through `identifier` or `literal`, and is
never itself rendered.
"""

import math
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import jinja2

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the templates inside the package, and a clone beside it.
_ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


class Verbatim(str):
    """Text that is SQL already, which `identifier` and `literal` leave as it is."""


def identifier(name: str) -> str:
    if isinstance(name, Verbatim):
        return name
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    """A Python value as a SQL constant. Anything but a number or a list is written as text."""
    if isinstance(value, Verbatim):
        return value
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


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ROOT),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Compiling a verb's templates would take longer than running them on a small table.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="corrsql_%s.cache"),
    )
    environment.filters.update(identifier=identifier, literal=literal)
    return environment


def render(step: str, overrides: str | None = None, /, **parameters: Any) -> str:
    """Render "folder/file", a template under sql/, or "folder/file.macro", one of its macros.

    A step of the same name in the folder `overrides` takes its place.
    """
    file, _, name = (_overridden(step, overrides) if overrides else step).partition(".")
    template = _environment().get_template(f"{file}.sql")
    if not name:
        return template.render(parameters).strip()
    macro = getattr(template.module, name)
    taken = {key: parameters[key] for key in macro.arguments if key in parameters}
    return str(macro(**taken)).strip()


@cache
def _overridden(step: str, overrides: str) -> str:
    file, _, name = f"{overrides}/{step}".partition(".")
    exists = (_ROOT / f"{file}.sql").exists() and (not name or hasattr(macros(file), name))
    return f"{overrides}/{step}" if exists else step


@cache
def macros(template: str, /, **parameters: Any) -> Any:
    """The macros of `sql/<template>.sql`, to hand to other templates."""
    return _environment().get_template(f"{template}.sql").make_module(parameters)
