"""What a reader sees on a page."""

import json
from hashlib import md5

import pytest

# One process runs all of Firefox's tests, so that it starts only once.
_FIREFOX = pytest.param("firefox", marks=pytest.mark.xdist_group("firefox"))
in_both_browsers = pytest.mark.parametrize("show", ["chromium", _FIREFOX], indirect=True)
_ISOLATES = dict.fromkeys([0x2068, 0x2069])


def id_of(*sides):
    """A rule's id, as docs/results.md defines it."""
    return md5(json.dumps(sides, separators=(",", ":")).encode()).hexdigest()[:16]


def said(browser, selector):
    return [text.translate(_ISOLATES) for text in browser.texts(selector)]


def column(browser, name):
    return browser.texts(f"#rows tbody td[data-name='{name}']")


def rows_of(browser):
    return list(zip(column(browser, "if (lhs)"), column(browser, "then (rhs)"), strict=True))


def marks(browser, chart, attribute="aria-label"):
    found = f"document.querySelectorAll('{chart} .role-mark [aria-label]')"
    values = browser.evaluate(f"[...{found}].map((mark) => mark.getAttribute('{attribute}'))")
    return [value.translate(_ISOLATES) for value in values]
