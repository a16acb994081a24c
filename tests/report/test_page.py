import shutil

import pytest

from corrsql.report import page
from tests.report.browser import started
from tests.results.made import HOSTILE, checked_rules, hostile_baskets, made


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        pytest.skip("needs Chromium on PATH")
    with started(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def show(chromium, tmp_path):
    """Opens a result's page, which must fetch nothing and raise no error while it is used."""
    file = tmp_path / "page.html"

    def opened(result):
        result.export(file)
        chromium.open(file)
        return chromium

    yield opened
    requests = chromium.seen("Network.requestWillBeSent")
    assert [each["request"]["url"] for each in requests] == [file.as_uri()]
    assert chromium.seen("Runtime.exceptionThrown") == chromium.seen("Log.entryAdded") == []


def column(browser, place):
    return browser.texts(f"#rows td:nth-child({place})")


def test_the_page_has_the_summary_the_rows_and_the_charts(db, show):
    browser = show(checked_rules(db))
    assert browser.texts("h1") == ["60 rules from sales"]
    assert any(text.startswith("Confounded: 3 of 60") for text in browser.texts("p"))
    assert column(browser, 1) == [f"{{left {number}}}" for number in range(1, 26)]
    assert browser.evaluate("document.querySelectorAll('figure > svg').length") == 4
    assert any("{left 40} → {right 5}: count" in text for text in browser.texts("svg title"))


def test_rows_can_be_paged_searched_and_sorted(db, show):
    rules = checked_rules(db)
    browser = show(rules)
    browser.click("#next")
    browser.click("#next")
    assert browser.texts("#status") == ["51–60 of 60"]
    browser.type("#search", "LEFT 59")
    assert column(browser, 1) == ["{left 59}"]
    browser.type("#search", "nothing")
    assert browser.texts("#status") == ["No rule matches"]
    browser.type("#search", " ")
    counts = sorted(rules.df()["count"])
    for expected in (counts[::-1], counts):
        browser.click("#rows th:nth-child(3) button")
        assert list(map(int, column(browser, 3))) == expected[:25]


def test_confounded_rules_are_marked_and_can_be_singled_out(db, show):
    browser = show(checked_rules(db))
    browser.click("#confounded")
    assert column(browser, 1) == ["{left 25}", "{left 40}", "{left 50}"]
    assert browser.texts("#rows .reverses td:first-child") == ["{left 40}"]
    colour = "getComputedStyle(document.querySelector('#rows .reverses td')).backgroundColor"
    assert browser.evaluate(colour).startswith("rgba(214, 39, 40")


def test_infinities_sort_as_numbers_and_empty_cells_last(db, show):
    browser = show(made(db, "SELECT unnest([NULL, 2e0, 1 / 0, -1 / 0, 1e-9, 1 / 0]) AS odds"))
    browser.click("#rows th button")
    assert column(browser, 1) == ["∞", "∞", "2.00", "1.00e-9", "-∞", ""]


def test_names_stay_text(db, show):
    browser = show(hostile_baskets(db).pairs(per_item=1))
    assert browser.evaluate("document.title").startswith("20 pairs")
    assert browser.evaluate("document.querySelectorAll('img, a, script').length") == 3
    assert set(column(browser, 1)) >= {name for name in HOSTILE if name.isprintable()}


def test_a_hundred_thousand_rules_are_all_there(db, show):
    browser = show(checked_rules(db, 100_000))
    assert browser.texts("#status") == ["1–25 of 100,000"]
    browser.type("#search", "99999")
    assert column(browser, 1) == ["{left 99999}"]


def test_an_empty_result_still_has_a_page(db, show):
    browser = show(db.baskets([["a"], ["b"]]).rules())
    assert browser.texts("h1")[0].startswith("0 rules")


def test_a_bias_report_has_a_page(db, connection, show):
    connection.execute(
        """CREATE TABLE trips AS SELECT i % 2 AS route, (i % 5 < 1 + 3 * route)::INT AS "<b>",
        (i % 7 < 1 + 4 * route)::INT AS late FROM range(700) AS t(i)"""
    )
    query = 'SELECT "<b>", avg(late) FROM trips GROUP BY 1'
    browser = show(db.bias(query, covariates=["route"], mediators=[]))
    assert query in browser.texts("p")
    assert "adjusted" in browser.texts("svg text")


def test_a_page_says_what_it_lacks(db, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_ROWS", 55)
    monkeypatch.setattr(page, "find_spec", lambda _: None)
    checked_rules(db).export(tmp_path / "page.html")
    text = (tmp_path / "page.html").read_text("utf-8")
    assert "lists the first 55" in text
    assert "no charts" in text
    assert '"left 55"' in text
    assert '"left 56"' not in text
