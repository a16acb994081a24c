"""Turns the templates under sql/ into SQL text.

Users' text reaches a template only as a variable, through `identifier` or `literal`, and is
never itself rendered.
"""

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
    """Render "folder/file", a template under sql/, or "folder/file.macro", one of its macros.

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
    file, _, name = step.partition(".")
    template = environment.get_template(f"{file}.sql")
    if not name:
        return template.render(parameters).strip()
    macro = getattr(template.module, name)
    taken = {key: parameters[key] for key in macro.arguments if key in parameters}
    return str(macro(**taken)).strip()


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
