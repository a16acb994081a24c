"""Lays an account out as HTML, in which users' text is escaped."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup, escape

from corrsql.report.blocks import Block, Grid, Heading, harmless_lines
from corrsql.report.specs import COLOURS

# Words of Hebrew, Arabic and the other scripts that are written from right to left.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}+(?: +{_LETTER}+)*")


def as_html(blocks: Iterable[Block]) -> str:
    """A fragment for a notebook."""
    return render_asset("account.html", blocks=blocks)


def render_asset(name: str, /, **parameters: Any) -> str:
    return _environment().get_template(name).render(parameters)


def asset(name: str) -> str:
    return (files("corrsql.report") / "assets" / name).read_text("utf-8")


def _isolated(text: str) -> Markup:
    """Left to themselves, such words take in the figure after them, and -0.2 is shown as 0.2-."""
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(harmless_lines(text)))))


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
    environment.filters["isolated"] = _isolated
    environment.filters["digest"] = _digest
    environment.tests["grid"] = lambda block: isinstance(block, Grid)
    environment.tests["heading"] = lambda block: isinstance(block, Heading)
    return environment
