"""Turns the templates under sql/ into SQL text.

Users' text reaches a template only as a variable, through `identifier` or `literal`, and is
never itself rendered.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from corrsql.engine import both_ways
from corrsql.engine.quoting import identifier, literal
from corrsql.engine.symbols import Symbol, each

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the templates inside the package, and a clone beside it.
_ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def render(step: str, overrides: str | None = None, /, **parameters: Any) -> str:
    """Render "folder/file.macro", under sql/. "folder/file" means the macro named as its file.

    A step of the same name in the folder `overrides` takes its place.
    """
    symbolic = any(isinstance(value, Symbol) for value in parameters.values())
    return _rendered(_environment(symbolic), _overridden(step, overrides), parameters)


def render_both_ways(step: str, /, **parameters: Any) -> str:
    """The same for a macro's query, whose every text goes without comments."""
    return _rendered(_environment(True), step, parameters)


@cache
def macros(template: str, /, **parameters: Any) -> Any:
    """The macros of `sql/<template>.sql`, to hand to other templates."""
    return _environment(False).get_template(f"{template}.sql").make_module(parameters)


def _rendered(environment: jinja2.Environment, step: str, parameters: Mapping[str, Any]) -> str:
    file, name, required = _declaration(step)
    macro = getattr(environment.get_template(f"{file}.sql").module, name)
    if unknown := parameters.keys() - macro.arguments:
        raise TypeError(f"The step {step} takes no {', '.join(sorted(unknown))}.")
    if missing := required - parameters.keys():
        raise TypeError(f"The step {step} needs {', '.join(sorted(missing))}.")
    return str(macro(**parameters)).strip()


@cache
def _declaration(step: str) -> tuple[str, str, frozenset[str]]:
    """A step's file, its macro, and the arguments with no default, which Jinja does not tell."""
    file, _, name = step.partition(".")
    name = name or file.rpartition("/")[2]
    header = re.search(rf"macro {name}\(\s*((?:\w+(?:,\s+|\s*\)))*)", _source(file))
    if not header:
        raise LookupError(f"There is no step {step}.")
    return file, name, frozenset(re.findall(r"\w+", header[1]))


@cache
def _source(file: str) -> str:
    return (_ROOT / f"{file}.sql").read_text(encoding="utf-8")


@cache
def _overridden(step: str, overrides: str | None) -> str:
    file, _, name = f"{overrides}/{step}".partition(".")
    exists = (_ROOT / f"{file}.sql").exists() and (not name or hasattr(macros(file), name))
    return f"{overrides}/{step}" if exists else step


@cache
def _environment(symbolic: bool, /) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=(both_ways.BothWaysLoader if symbolic else jinja2.FileSystemLoader)(_ROOT),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Compiling a verb's templates would take longer than running them on a small table.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="corrsql_%s.cache"),
    )
    environment.filters.update(identifier=identifier, literal=literal)
    environment.globals["each"] = lambda names, separator, caller: each(names, caller, separator)
    if symbolic:
        both_ways.prepare(environment)
    return environment
