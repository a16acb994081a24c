"""What a page says before anyone touches it."""

import pandas
import pytest

from corrsql.report import explorer, page
from corrsql.report.blocks import VERDICTS, cell
from corrsql.report.columns import column_comment
from tests.made import HOSTILE, checked_rules, hostile_baskets, made
from tests.report.reading import column, id_of, in_both_browsers, marks, rows_of, said


@in_both_browsers
def test_it_opens_on_what_was_found_and_what_is_confounded_by_what(shop, show):
    browser, rules = show(shop.page), shop.rules
    assert browser.texts("h1") == [f"{len(rules)} rules from sales"]
    holding, confounded = (
        len(rules.query(kind))
        for kind in ("verdict == 'holds' & significant", "verdict in ('reverses', 'vanishes')")
    )
    assert said(browser, "#found p")[0].startswith(f"{holding} of the {len(rules)} rules beat")
    assert said(browser, "#found li")[0] == (
        "66% of baskets with tomato sauce also have pasta, against 11% of all: "
        "5.77 times as often, in 376 baskets. Why?"
    )
    assert said(browser, "#confounded p")[0] == f"{confounded} rules are confounded by store."
    assert said(browser, "#confounded li")[0] == (
        "sorbet → ice cream reverses 1.88 times as often as by chance, "
        "but 0.811 times allowing for store. Why?"
    )
    assert browser.evaluate("answer.getBoundingClientRect().bottom < innerHeight")
    browser.click("#confounded button")
    assert set(column(browser, "verdict")) == {"reverses", "vanishes"}


def test_items_that_keep_apart_are_not_said_to_go_together(db, show):
    visits = """SELECT i % 3 AS shop, if(i < 30, ['tea', 'jam'], [['tea', 'jam'][1 + i % 2]])
        || ['bag'] AS bought FROM range(900) AS t(i)"""
    rules = db.baskets(visits, item="bought").rules(lhs="tea", rhs="jam", stratify="shop")
    assert set(rules.df().verdict) == {"holds"}
    browser = show(rules)
    assert browser.texts("#found p")[0].startswith("No rule beats chance")
    assert browser.texts("#found li") == []


@pytest.mark.parametrize("options", [{}, {"stratify": "store", "by": "till"}])
def test_findings_show_what_was_set_aside_and_why(db, shop, show, options):
    sales = shop.sales.replace("sorbet", "sorbet/ice's").assign(till=1)
    db.baskets(sales, basket="invoice", item="product").findings(**options).top(3).save("best")
    browser = show(db.result("best"))
    assert said(browser, "#found p")[0].startswith("3 findings")
    doubted = said(browser, "#confounded li")
    assert len(doubted) == 3
    assert "sorbet/ice's → ice cream reverses 1.88 times as often as by chance" in doubted[0]
    assert "→" not in browser.texts("#notes")[0]
    browser.click("#confounded li a")
    assert browser.texts("#strata td:last-child") == ["0.815", "0.830", "0"]


def test_every_verdict_and_column_is_explained_without_hovering(shop, show):
    browser = show(shop.page, "#columns=all")
    visible = browser.evaluate("document.body.innerText")
    assert set(shop.rules.verdict) <= set(VERDICTS)
    for meaning in [*VERDICTS.values(), *map(column_comment, shop.rules.columns)]:
        assert meaning in visible


def test_a_rule_that_appears_is_not_said_to_have_been_hidden():
    """Its lift may be just as high over all baskets, and only short of significance there."""
    assert "hidden" not in VERDICTS["appears"]


def test_mirror_images_are_folded_as_in_print(shop, show):
    browser = show(shop.page)
    listed = [f"{{{lhs}}} {{{rhs}}}" for lhs, rhs in rows_of(browser)]
    rows = [line for line in shop.printed if "{" in line and "→" not in line]
    printed = [" ".join(line.split("  ", 1)[1].split()) for line in rows]
    assert all(line.startswith(rule) for line, rule in zip(printed[:10], listed, strict=False))
    assert f"{len(shop.rules) // 2} mirror images folded" in browser.texts("#status")[0]
    browser.click("#mirrors")
    assert rows_of(browser) == [(lhs, rhs) for (lhs,), (rhs,) in shop.rules.to_numpy()[:25, :2]]


def test_what_comes_next_is_no_mirror_image(db, show):
    visits = """SELECT i AS visit, i // 6 AS who, DATE '2024-01-01' + i::INT AS day,
        ['tea', 'jam'][1 + i % 2] AS product FROM range(600) AS t(i)"""
    baskets = db.baskets(visits, basket="visit", item="product", customer="who", time="day")
    browser = show(baskets.rules(then="next"))
    assert set(rows_of(browser)) == {("tea", "jam"), ("jam", "tea")}
    assert "are followed by" in browser.texts("#found li")[0]


@in_both_browsers
def test_a_chosen_rule_shows_its_counts_and_its_strata(shop, show):
    browser = show(shop.page)
    browser.click("#confounded li a")
    assert said(browser, "#chosen") == ["sorbet → ice cream"]
    sales = shop.sales.assign(sold=True).pivot_table("sold", ["store", "invoice"], "product", "any")
    has = sales[["sorbet", "ice cream"]].fillna(False).astype(bool)
    table = pandas.crosstab(has["sorbet"], has["ice cream"], margins=True)
    counts = table.loc[[True, False, "All"], [True, False, "All"]].to_numpy().ravel()
    assert browser.texts("#counts td.number:not(:last-child)") == [f"{n:,}" for n in counts]
    for place, (store, some) in enumerate(has.groupby("store"), 1):
        both, (left, right), n = some.all(axis=1).sum(), some.sum(), len(some)
        lift = cell(float(both * n / left / right))
        figures = [f"{each:,}" for each in (both, left, right, n)]
        shown = browser.texts(f"#strata tbody tr:nth-child({place}) td")
        assert shown == [store, *figures, cell(float(both / left)), lift]
        assert f"{store}: lift {lift}" in marks(browser, "#strata")
    browser.press("Escape")
    browser.click("#rows tbody tr:nth-child(2) td.number")
    assert said(browser, "#chosen") == ["gin → tonic"]


def test_a_saved_result_and_a_search_for_confounders_have_their_strata(db, shop, show):
    db.baskets(shop.sales, basket="invoice", item="product").pairs(stratify="auto").save("weekly")
    browser = show(db.result("weekly"), "#is.explained_by=store")
    browser.click("#rows a")
    assert said(browser, "#strata h3") == ["In each stratum of store"]
    assert browser.texts("#strata td:first-child") == ["Harbour", "High Street", "Station"]


def test_a_rule_of_a_trend_shows_its_periods(db, shop, show):
    baskets = db.baskets(shop.sales, basket="invoice", item="product", time="day")
    trend = baskets.pairs(top=2).trend("month")
    browser = show(trend)
    browser.click("#rows tbody tr:last-child a")
    last = trend.df().tail(3)
    assert browser.texts("#periods td:first-child") == ["2026-06-01", "2026-07-01", "2026-08-01"]
    assert browser.texts("#periods td:last-child") == list(map(cell, last.lift))
    assert f"2026-08-01: lift {cell(last.lift.iloc[-1])}" in marks(browser, "#periods")


@in_both_browsers
def test_infinities_sort_as_numbers_and_long_integers_stay_whole(db, show):
    odds = "unnest([NULL, 2e0, 1 / 0, -1 / 0, 1e-9, 1 / 0]) AS odds"
    browser = show(made(db, f"SELECT {odds}, 9007199254740993 AS invoice"))
    browser.click("#rows th button")
    assert column(browser, "odds") == ["∞", "∞", "2.00", "1.00e-9", "-∞", ""]
    assert column(browser, "invoice")[0] == "9007199254740993"


@in_both_browsers
def test_names_stay_text(db, show):
    browser = show(hostile_baskets(db).pairs(per_item=1))
    browser.click("#rows a")
    assert browser.evaluate("document.title").startswith("20 pairs")
    assert browser.evaluate("document.querySelectorAll('img, a:not(.why)').length") == 0
    assert set(column(browser, "if (lhs)")) >= {name for name in HOSTILE if name.isprintable()}


def test_an_empty_result_still_has_a_page(db, show):
    browser = show(db.baskets([["a"], ["b"]]).rules())
    assert browser.texts("h1")[0].startswith("0 rules")


def test_a_bias_report_has_a_page_that_fits_a_phone(db, connection, show):
    connection.execute(
        """CREATE TABLE trips AS SELECT i % 2 AS route, (i % 5 < 1 + 3 * route)::INT AS "<b>",
        (i % 7 < 1 + 4 * route)::INT AS late FROM range(700) AS t(i)"""
    )
    query = 'SELECT "<b>", avg(late) FROM trips GROUP BY 1'
    browser = show(db.bias(query, covariates=["route"], mediators=[]), width=360)
    assert query in browser.texts("p")
    assert "adjusted" in browser.texts("svg text")
    assert browser.clipped() == []


@pytest.mark.parametrize("view", ["", f"#rule={id_of(['left 55'], ['right 6'])}"])
def test_a_page_says_what_it_lacks(db, show, monkeypatch, view):
    monkeypatch.setattr(explorer, "MOST_ROWS", 55)
    monkeypatch.setattr(page, "find_spec", lambda _: None)
    browser = show(checked_rules(db), view)
    visible = browser.evaluate("document.body.innerText")
    assert "lists the first 55" in visible
    assert "no charts" in visible
    assert browser.texts("#status") == ["55 rules. Showing 1–25 of 55."]
    assert browser.texts("#strata td:first-child") == (["North", "South"] if view else [])
