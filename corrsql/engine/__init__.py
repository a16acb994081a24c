"""Renders, quotes, executes, traces and cleans up. Nothing else touches a connection."""

from corrsql.engine.abilities import Ability, OwnSql
from corrsql.engine.base import Engine
from corrsql.engine.output import Level, Output, Record
from corrsql.engine.quoting import identifier, literal
from corrsql.engine.run import Run
from corrsql.engine.steps import Steps, Table
from corrsql.engine.templates import macros, render

__all__ = [
    "Ability",
    "Engine",
    "Level",
    "Output",
    "OwnSql",
    "Record",
    "Run",
    "Steps",
    "Table",
    "identifier",
    "literal",
    "macros",
    "render",
]
