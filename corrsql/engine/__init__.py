"""Renders, quotes, executes, traces and cleans up. Nothing else touches a connection."""

from corrsql.engine.base import Engine
from corrsql.engine.output import Level, Output, Summary
from corrsql.engine.run import Run, Steps, Table
from corrsql.engine.templates import identifier, literal, macros, render

__all__ = [
    "Engine",
    "Level",
    "Output",
    "Run",
    "Steps",
    "Summary",
    "Table",
    "identifier",
    "literal",
    "macros",
    "render",
]
