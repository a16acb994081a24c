"""What a page makes of each kind of result: findings, substitutes, screens, trends and bias."""

import re

import numpy as np
import pandas as pd
import pytest

from corrsql.report.blocks import cell
from tests.report.reading import column, in_both_browsers, marks, rows_of, said


def lines_of(held, names, **of_baskets):
    """A row for each true cell of a matrix of baskets by items."""
    basket, item = np.nonzero(held)
    described = {name: values[basket] for name, values in of_baskets.items()}
    return pd.DataFrame({"basket": basket, "item": np.array(names)[item], **described})


def filled(*names, width=14):
    return [*names, *(f"other {place}" for place in range(len(names), width))]


def test_a_rule_that_size_explains_opens_on_why_and_on_its_own_baskets(db, show):
    chance = np.random.default_rng(1)
    held = chance.random((3000, 40)) < chance.choice([0.04, 0.5], (3000, 1), p=[0.85, 0.15])
    held[:, 1] |= held[:, 0]
    lines = lines_of(held, filled(width=40))
    browser = show(db.baskets(lines, basket="basket", item="item").findings(max_len=2))
    browser.click("#confounded li a")
    both = held[held.any(axis=1)][
        :, [int(name.split()[1]) for name in said(browser, "#chosen .item")]
    ]
    lift = cell(float(both.all(axis=1).mean() / both.mean(axis=0).prod()))
    (sentence,) = said(browser, "#reasons > :first-child")
    assert lift in sentence and "size" in sentence
    steps = marks(browser, "#breakdown")
    assert lift in steps[0] and any("size" in step for step in steps)
    assert steps[-1].split()[-1] in sentence
    assert browser.evaluate("breakdown.getBoundingClientRect().bottom < innerHeight")
    counts = list(map(int, browser.texts("#strata td[data-name=count]")))
    assert len(counts) == 8
    assert sum(counts) > both.all(axis=1).sum() / 2


@in_both_browsers
def test_a_finding_leads_with_its_adjusted_lift_and_has_its_worth_and_family(db, shop, show):
    sales = shop.sales.assign(code=shop.sales["product"].factorize()[0] + 7000)
    baskets = db.baskets(sales, basket="invoice", item="code", label="product")
    findings = baskets.findings(4, value="price", sort="excess_value")
    browser, found = show(findings), findings.df()
    for place, each in enumerate(found.itertuples(), 1):
        entry = f"#found li:nth-child({place})"
        lead, worth = said(browser, f"{entry} b")
        assert lead.split()[0] == cell(each.adjusted_lift) != cell(each.lift)
        assert cell(each.adjusted_lift_low) in said(browser, entry)[0]
        assert worth == f"{each.excess_value:,.0f}"
        named = said(browser, f"{entry} > .item")
        assert named == [*each.lhs_label, *each.rhs_label, *each.rhs_label]
        assert set(said(browser, f"{entry} small .item")) == set(each.family_label) - set(named)
    assert not browser.texts("#found .verdict, #rows .verdict")
    browser.type("#item", "limes")
    browser.click("#rows a")
    assert set(said(browser, "#family .item")) == {"gin", "tonic", "limes"}


def test_an_item_is_shown_by_its_label_and_found_by_that_or_its_code(db, show):
    names = {"A1": "tea", "B2": "jam", "C3": "cup", "D4": "cup"}
    lines = lines_of(np.tile([[1, 1, 0, 0], [0, 0, 1, 1]], (5, 1)), list(names))
    lines["name"] = lines["item"].map(names)
    browser = show(db.baskets(lines, basket="basket", item="item", label="name").rules())
    cups = next(row for row in rows_of(browser) if "cup" in row[0])
    assert "C3" in cups[0] and "D4" in cups[1]
    for typed in ("tea", "a1"):
        browser.type("#item", typed)
        assert rows_of(browser) == [("tea", "jam")]
    assert all("tea" in mark and "A1" not in mark for mark in marks(browser, "#matrix"))


def test_substitutes_are_told_by_their_customers_and_their_missing_baskets(db, show):
    chance, who = np.random.default_rng(0), np.arange(4000) // 20
    held = chance.random((4000, 14)) < 0.2
    thirsty, first, both = (chance.random((4000, 3)) < [0.7, 0.5, 0.03]).T & (who < 100)
    held[:, 0], held[:, 1] = thirsty & (first | both), thirsty & (~first | both)
    lines = lines_of(held, filled("cola", "pop"), who=who)
    baskets = db.baskets(lines, basket="basket", item="item", customer="who")
    substitutes = baskets.findings(direction="negative")
    browser, (excess,) = show(substitutes), substitutes.df().excess
    together = (thirsty & both).sum()
    figures = re.findall(r"\d+", said(browser, "#found li")[0])
    assert list(map(int, figures)) == [100, together, round(together - excess)]
    assert "together" not in said(browser, "#found")[0]
    assert browser.texts("#confounded") == []
    browser.click("#found a")
    assert said(browser, "#chosen")[0] in ("cola or pop", "pop or cola")


def test_a_screen_leads_with_its_measure_and_speaks_of_cases_and_drugs(db, show):
    chance = np.random.default_rng(2)
    drug, reaction = chance.integers(25, size=(2, 3000))
    reaction = np.where((drug < 2) & (chance.random(3000) < 0.4), drug, reaction)
    cases = pd.DataFrame({"case_id": range(3000), "drug": drug, "reaction": reaction}).astype(str)
    baskets = db.baskets(cases, basket="case_id", item=["drug", "reaction"])
    pairs = baskets.pairs(
        lhs="drug", rhs="reaction", measure="eb05", measures=["ebgm", "eb95"], top=10
    )
    browser, signals = show(pairs), pairs.df().query("eb05 >= 2")
    assert len(signals) == 2
    assert browser.texts("h1")[0].startswith("2 signals")
    assert said(browser, "#found li b") == list(map(cell, signals.ebgm))
    for text, each in zip(said(browser, "#found li"), signals.itertuples(), strict=True):
        assert cell(each.eb05) in text and cell(each.eb95) in text
        assert f"{each.count} cases" in text and cell(each.lift) not in text
    assert browser.texts("#rows th")[:3] == ["drug", "reaction", "ebgm"]
    assert "shop" not in browser.evaluate("document.body.innerText")
    browser.click("#found button")
    assert column(browser, "drug") == [name.removeprefix("drug=") for name in signals.lhs]


def test_a_finding_is_matched_in_a_group_that_has_it_the_other_way_round(db, show):
    chance, north = np.random.default_rng(3), np.arange(3000) < 2000
    held = chance.random((3000, 14)) < 0.15
    common, rare = held[:, 0].copy(), held[:, 0] & (chance.random(3000) < 0.5)
    held[:, 0], held[:, 1] = np.where(north, [common, rare], [rare, common])
    lines = lines_of(held, filled("tea", "jam"), store=np.where(north, "North", "East"))
    baskets = db.baskets(lines, basket="basket", item="item")
    browser = show(baskets.findings(1, by="store", max_len=2))
    assert set(rows_of(browser)) == {("tea", "jam"), ("jam", "tea")}
    assert len(marks(browser, "#linked #groups")) == 2
    assert sum("→" in text for text in said(browser, "#linked #groups .role-axis-label text")) == 1
    browser.click("#rows a")
    assert browser.texts("#panel #groups td:first-child") == ["North", "East"]


@in_both_browsers
def test_a_trend_opens_on_what_changed_and_when_in_any_group(db, show):
    chance, basket = np.random.default_rng(4), np.arange(6000)
    month, store = 1 + basket // 1000, np.where(basket % 2, "North", "South")
    held = chance.random((6000, 8)) < 0.2
    held[:, 1] |= held[:, 0] & (store == "South") & (month >= 4)
    held[:, 3] |= held[:, 2] & (chance.random(6000) < 0.5)
    day = pd.to_datetime([f"2025-{each:02}-15" for each in month])
    lines = lines_of(held, filled("tea", "jam", "gin", "tonic", width=8), store=store, day=day)
    baskets = db.baskets(lines, basket="basket", item="item", time="day")
    browser = show(baskets.pairs(by="store", top=2).trend("month"))
    (moved,) = said(browser, "#moved li")
    assert all(word in moved for word in ("South", "tea", "jam", "rose", "April 2025"))
    charted = said(browser, ".trend h3")
    assert "South" in charted[0] and "tea" in charted[0]
    assert any("North" in title for title in charted)
    assert len(marks(browser, ".trend:first-child")) >= 6
    browser.click("input[value=North]")
    browser.type("#item", "gin")
    (title,) = said(browser, ".trend h3")
    assert "North" in title and "gin" in title


@pytest.fixture
def bias_of(db, connection):
    """A drug of this name cures 20 points fewer of each kind, and goes mostly to severe cases."""

    def report(name):
        connection.execute(
            f"""CREATE TABLE cases AS SELECT drug, severity, patient < cures AS cured
            FROM (VALUES ('{name}', 'mild', 200, 140), ('{name}', 'severe', 800, 160),
                ('old', 'mild', 600, 540), ('old', 'severe', 200, 80))
                AS t(drug, severity, patients, cures), range(patients) AS r(patient)"""
        )
        return db.bias("SELECT drug, avg(cured) FROM cases GROUP BY drug")

    return report


def test_a_bias_page_gives_its_answer_and_figures_but_no_advice_on_arguments(bias_of, show):
    report = bias_of("new")
    browser, advice = show(report), re.compile(r"\b[a-z_]+=|--[a-z]")
    assert advice.search(str(report))
    assert not advice.search(browser.evaluate("document.body.innerText"))
    assert "20.0 points" in browser.texts("#answer p")[0]
    assert browser.evaluate(
        "document.querySelector('figure').getBoundingClientRect().top < innerHeight"
    )
    assert browser.texts("td[data-name='rows for new']") == ["200", "800"]
    before, after = map(float, browser.texts("tr:has([data-name=column]) td.number"))
    assert (abs(before), after) == (pytest.approx(0.55 / ((0.16 + 0.1875) / 2) ** 0.5, abs=0.01), 0)


def test_a_bias_page_counts_each_groups_rows(bias_of, show):
    assert show(bias_of("new")).texts("td[data-name=rows]") == ["1,000", "800"]


def test_a_right_to_left_name_moves_nothing_on_a_bias_page(bias_of, show):
    browser = show(bias_of("חדש"))
    named = browser.texts("bdi")
    assert set(named) == {"חדש"}
    assert len(named) == "".join(browser.texts(".corrsql")).count("חדש")


def test_a_page_with_no_finding_still_explains_what_was_set_aside(db, shop, show):
    baskets = db.baskets(shop.sales, basket="invoice", item="product")
    found = baskets.findings(lhs="sorbet", rhs="ice cream")
    assert len(found) == 0
    browser = show(found)
    browser.click("#confounded a")
    assert "store" in browser.texts("#verdict")[0]
