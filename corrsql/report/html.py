"""Lays an account out as HTML, in which users' text is escaped."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import jinja2

from corrsql.report.blocks import Block, Grid, Heading, harmless_lines


def as_html(blocks: Iterable[Block]) -> str:
    """A fragment for a notebook."""
    return render_asset("account.html", blocks=blocks)


def render_asset(name: str, /, **parameters: Any) -> str:
    return _environment().get_template(name).render(parameters)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("corrsql.report", "assets"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["harmless"] = harmless_lines
    environment.tests["grid"] = lambda block: isinstance(block, Grid)
    environment.tests["heading"] = lambda block: isinstance(block, Heading)
    return environment
