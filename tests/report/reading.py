"""What a reader sees on a page."""

_ISOLATES = dict.fromkeys([0x2068, 0x2069])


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
