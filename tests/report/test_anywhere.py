"""On a phone, in the dark, by keyboard and on paper."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from corrsql.report.blocks import cell
from tests.report.reading import in_both_browsers, rows_of, said


@pytest.mark.parametrize("width", [320, 1024])
@in_both_browsers
def test_no_figure_is_clipped(shop, show, width):
    browser = show(shop.page, width=width)
    assert browser.clipped() == []
    browser.click("#columns")
    assert browser.clipped() == []
    browser.click("#rows a")
    assert browser.evaluate("panel.scrollWidth <= panel.clientWidth")
    assert browser.clipped() == []


@in_both_browsers
def test_a_wide_table_leaves_columns_to_the_panel(shop, show):
    browser = show(shop.page, width=1900)
    wide = browser.texts("#rows th")
    browser = show(shop.page, width=1024)
    narrow = browser.texts("#rows th")
    assert {"verdict", "adjusted_lift"} < set(narrow) < set(wide)
    assert browser.evaluate("getComputedStyle(rows).display") == "table"
    browser.click("#rows a")
    assert set(wide) - set(narrow) <= {term.split()[0] for term in browser.texts("#figures dt")}


@in_both_browsers
def test_items_stand_apart_and_in_their_own_direction(db, show):
    names = ["salt, pepper", "חלב 3%", "خبز (أبيض)", "x" * 90]
    browser = show(db.baskets([names] * 5 + [["tea"]] * 5).itemsets(min_len=4), width=360)
    items = browser.evaluate(
        """[...document.querySelectorAll("#rows .item")].map((item) => {
            const { direction, unicodeBidi, borderLeftWidth } = getComputedStyle(item);
            return [item.textContent, [direction, unicodeBidi, borderLeftWidth]] })"""
    )
    directions = ["ltr", "rtl", "rtl", "ltr"]
    assert dict(items) == {
        name: [way, "isolate", "1px"] for name, way in zip(names, directions, strict=True)
    }
    assert browser.clipped() == []


def luminance(colour):
    red, green, blue = (
        ((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_and_charts_have_contrast(shop, show, scheme):
    browser = show(shop.page, scheme=scheme)

    def light(selector, part):
        style = f"getComputedStyle(document.querySelector({selector!r}))"
        return luminance(browser.evaluate(f"{style}.{part}")) + 0.05

    paper = light("body", "backgroundColor")
    assert (paper < 0.1) == (scheme == "dark")
    for ink in [("td", "color"), ("a", "color"), ("dd", "color"), ("#network svg text", "fill")]:
        assert max(light(*ink) / paper, paper / light(*ink)) >= 4.5


@in_both_browsers
def test_the_keyboard_reaches_a_filter_a_sort_and_a_rule(shop, show):
    browser = show(shop.page)

    def tab_to(selector):
        for _ in range(80):
            browser.press("Tab")
            if browser.evaluate(f"document.activeElement.matches({selector!r})"):
                return
        pytest.fail(f"Tab never reaches {selector}.")

    tab_to("[value=vanishes]")
    browser.press(" ")
    tab_to("#rows th.number button")
    browser.press("Enter", "Enter")
    assert rows_of(browser) == [("sun cream", "sorbet"), ("sun cream", "ice cream")]
    tab_to("#rows a")
    browser.press("Enter")
    assert said(browser, ":focus") == ["sun cream → sorbet"]
    browser.press("Escape")
    assert browser.evaluate("panel.hidden && document.activeElement.matches('#rows a')")


@in_both_browsers
def test_tab_goes_round_an_open_panel(shop, show):
    browser = show(shop.page)
    browser.click("#rows a")
    stops = browser.texts("#panel :is(a, button)")
    for stop in [*stops, stops[0]]:
        browser.press("Tab")
        assert browser.texts("#panel :focus") == [stop]


@pytest.mark.parametrize("columns", ["", "&columns=all"])
@in_both_browsers
def test_print_has_every_row_and_column_and_names_the_filters(shop, show, columns):
    browser = show(shop.page, f"#min.count=200&mirrors=all{columns}")
    sheets = PdfReader(BytesIO(browser.pdf())).pages
    text = " ".join(" ".join(sheet.extract_text() for sheet in sheets).replace("ﬁ", "fi").split())
    wanted = shop.rules.query("count >= 200")
    assert len(wanted) > 25
    assert f"Filtered: {len(wanted)} of {len(shop.rules)} rules. count at least 200" in text
    for name in ["verdict", "adjusted_odds_ratio_high" if columns else "adjusted_lift"]:
        for value, times in wanted[name].map(cell).value_counts().items():
            assert text.count(value) >= times
    assert len(rows_of(browser)) == 25
