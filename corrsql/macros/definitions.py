"""Every macro that corrsql installs: its name, parameters, comment and body."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import corrsql
from corrsql import parameters
from corrsql.engine import Table, render
from corrsql.engine.recorder import Recorder
from corrsql.engine.symbols import Kind, Symbol
from corrsql.macros.adjusted import adjusted
from corrsql.macros.source import read_lines, read_source
from corrsql.measures import GENERAL, MEASURES
from corrsql.measures.registry import formula_sql
from corrsql.option import options
from corrsql.plans.ordering import LATE_COLUMNS

# Ends each macro's comment. A macro that a user has made, or made anew, lacks it.
MARK = "Installed by corrsql"

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("whole", "top"), "whole"),
    **dict.fromkeys(("fraction", "amount", "number"), "real"),
    **dict.fromkeys(("names", "items", "side", "measures"), "list"),
    "flag": "flag",
}
# Callers may pass arguments by position, so the newer ones go last, oldest first.
_LATER = ("customer", "exclude", "value", "time", "label")
_LATER_OF = {"findings": ("sort", "per_item", "direction")}


@dataclass(frozen=True)
class Macro:
    name: str
    is_table: bool
    signature: str
    body: str
    description: str

    @property
    def comment(self) -> str:
        return f"{self.description} {MARK} {corrsql.__version__}."


@cache
def all_macros() -> list[Macro]:
    of_baskets = [
        _table_macro(name, _planned(name), parameters.Reading, table)
        for name, table in parameters.VERBS.items()
    ]
    counts = "(count, lhs_count, rhs_count, n)"
    measures = [
        Macro(f"corrsql_{name}", False, counts, formula_sql(name), measure.description)
        for name, measure in MEASURES.items()
    ]
    return [*of_baskets, _table_macro("adjusted", adjusted, parameters.Adjusted), *measures]


def _planned(verb: str) -> Callable[[Recorder, Table, Any], Table]:
    plan = import_module(f"corrsql.plans.{verb}").plan

    def record(steps: Recorder, source: Table, given: Any) -> Table:
        # Each call of a macro pays for all the steps that it holds.
        lines = read_lines(steps, source, given, tries_causes=verb == "findings")
        table: Table = plan(steps, lines, given).table
        return table

    return record


def _table_macro(verb: str, record: Callable[[Recorder, Table, Any], Table], *tables: Any) -> Macro:
    defaults, given = {}, SimpleNamespace()
    readings = [("source", render("macros/arguments.source", name="source"))]
    later = {name: place for place, name in enumerate((*_LATER, *_LATER_OF.get(verb, ())), 1)}
    taken = [each for table in tables for each in options(table)]
    for field, option in sorted(taken, key=lambda each: later.get(each[0].name, 0)):
        name, value = field.name, field.default
        if option.in_macros:
            defaults[name] = "auto" if option.kind == "top" else value
            late = LATE_COLUMNS * (verb in ("rules", "findings"))
            ranks = {"measure": [*MEASURES, "count", *late], "measures": list(MEASURES)}
            choices = ranks.get(option.kind, list(option.choices))
            reading = render(
                "macros/arguments.reading",
                option=option,
                argument=name,
                default=None if option.nullable else value,
                choices=choices,
                everything=list(MEASURES) if verb in ("rules", "pairs") else GENERAL,
            )
            readings.append((name, " ".join(reading.split())))
            value = Symbol.of(_KINDS.get(option.kind, "name"), f"given['{name}']", choices)
        setattr(given, name, value)
    steps = Recorder()
    source = read_source(steps, Symbol.of("name", "given['source']"))
    body = steps.body(record(steps, source, given), readings)
    signature = render("macros/installation.signature", parameters=defaults)
    usage = f"FROM corrsql_{verb}{signature.replace(chr(34), '')}."
    return Macro(
        f"corrsql_{verb}", True, signature, body, f"{tables[-1].__doc__.splitlines()[0]} {usage}"
    )
