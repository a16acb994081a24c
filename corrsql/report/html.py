"""Lays an account out as HTML, in which users' text is escaped."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import jinja2

from corrsql.report.blocks import Block, Grid, Heading, harmless_lines
from corrsql.report.specs import COLOURS


def as_html(blocks: Iterable[Block]) -> str:
    """A fragment for a notebook."""
    return render_asset("account.html", blocks=blocks)


def render_asset(name: str, /, **parameters: Any) -> str:
    return _environment().get_template(name).render(parameters)


def asset(name: str) -> str:
    return (files("corrsql.report") / "assets" / name).read_text("utf-8")


def _digest(script: str) -> str:
    """What a content security policy knows a script by."""
    return b64encode(sha256(script.encode()).digest()).decode()


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("corrsql.report", "assets"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["colours"] = COLOURS
    environment.filters["harmless"] = harmless_lines
    environment.filters["digest"] = _digest
    environment.tests["grid"] = lambda block: isinstance(block, Grid)
    environment.tests["heading"] = lambda block: isinstance(block, Heading)
    return environment
