"""Filters, sorting, the linked charts, the URL and the download."""

import csv
import json
import re
import shutil
import subprocess
import time

import pytest
from openpyxl import load_workbook

from tests.made import checked_rules, hostile_baskets, made
from tests.report.reading import column, id_of, in_both_browsers, marks, rows_of, said


def pairs_of(frame):
    return [(lhs, rhs) for (lhs,), (rhs,) in zip(frame.lhs, frame.rhs, strict=True)]


def drawn(browser, chart):
    return {tuple(re.split(" → |: ", mark)[:2]) for mark in marks(browser, chart)}


def downloaded(browser, folder):
    browser.click("#download")
    deadline = time.monotonic() + 20
    while not any(file.stat().st_size for file in browser.downloads.glob("*s.csv")):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return next(browser.downloads.glob("*s.csv")).rename(folder / "download.csv")


def read(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_an_item_is_matched_exactly_and_on_the_side_asked_for(db, show):
    drug, others = "SLIM CAPSULES", ["SLIM MAX CAPSULES", "SLIM CAPSULES PLUS", "SLIM"]
    reports = [[drug, "rash"], *([other, "CAPSULES stuck"] for other in others), ["a, b", "a"]]
    browser = show(db.baskets(reports * 3).rules(), "#mirrors=all")
    for typed in (drug, "slim capsules ", "{SLIM CAPSULES}", "{rash} → {SLIM CAPSULES}"):
        browser.type("#item", typed)
        assert set(rows_of(browser)) == {(drug, "rash"), ("rash", drug)}
    browser.type("#item", "a, b")
    assert set(rows_of(browser)) == {("a, b", "a"), ("a", "a, b")}
    browser.click("#clear")
    browser.type("#lhs", "slim c*")
    assert set(column(browser, "if (lhs)")) == {drug, "SLIM CAPSULES PLUS"}
    browser.type("#rhs", "rash")
    assert rows_of(browser) == [(drug, "rash")]
    browser.type("#rhs", "caviar")
    assert browser.texts("#status") == ["None of the 10 rules matches."]


@in_both_browsers
def test_a_side_is_found_alone_unfolded_and_whatever_its_spaces(db, show):
    bag = "RED  BAG"
    browser = show(db.baskets([[bag, "tea", "jam"]] * 4 + [["cup"]] * 4).rules(max_rhs=2))
    browser.type("#rhs", "red bag")
    alone = {("jam", bag), ("tea", bag), ("jam + tea", bag)}
    assert set(rows_of(browser)) == alone | {("jam", f"{bag} + tea"), ("tea", f"{bag} + jam")}
    browser.click("#alone")
    assert set(rows_of(browser)) == alone


@in_both_browsers
def test_the_charts_follow_the_verdicts_and_the_limits(shop, show):
    browser, rules = show(shop.page, "#mirrors=all"), shop.rules
    assert drawn(browser, "#scatter") == set(pairs_of(rules))
    browser.click("input[value=holds]")
    browser.click("input[value=reverses]")
    browser.type("#min", "1.5")
    browser.select("#number", "count")
    browser.type("#max", "380")
    wanted = pairs_of(rules.query("verdict in ('holds', 'reverses') & lift >= 1.5 & count <= 380"))
    assert ("sorbet", "ice cream") in wanted
    assert rows_of(browser) == wanted
    assert drawn(browser, "#scatter") == set(wanted)
    for chart in ("#network", "#matrix"):
        first = drawn(browser, chart)
        assert first == set(wanted[: len(first)]) != set()


@in_both_browsers
def test_a_chart_chooses_a_rule_by_a_click_and_filters_by_a_drag(shop, show):
    browser = show(shop.page, "#mirrors=all")
    browser.click("#matrix .role-mark [aria-label*='gin']")
    assert said(browser, "#chosen") == ["gin → tonic"]
    browser.click("#close")
    x, y = browser.centre("#scatter .role-mark [aria-label*='gin'][aria-label*='tonic']")
    browser.drag((x - 40, y + 40), (x + 6, y - 6))
    assert set(rows_of(browser)) == {("gin", "tonic"), ("tonic", "gin")}
    assert len(browser.texts("#applied li")) == 4


def test_the_network_gives_each_rule_its_own_verdict(db, show):
    select = """SELECT unnest([['a', 'b'], ['a']]) AS lhs, ['c'] AS rhs, 5 AS count,
        10 AS lhs_count, 20 AS rhs_count, 100 AS n, 0.05 AS support, 0.5 AS confidence,
        2.5 AS lift, 2.0 AS adjusted_lift, unnest(['reverses', 'holds']) AS verdict"""
    browser = show(made(db, select, "rules"))
    names = [mark.split(":")[0] for mark in marks(browser, "#network")]
    painted = list(zip(names, marks(browser, "#network", "fill"), strict=True))
    red, blue = (
        browser.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{verdict}')")
        for verdict in ("reverses", "holds")
    )
    assert painted == [("a + b → c", red)] * 3 + [("a → c", blue)] * 2


@pytest.mark.parametrize(("verb", "chart"), [("pairs", "#network"), ("itemsets", "#bars")])
def test_groups_are_compared_and_chosen(db, shop, show, verb, chart):
    baskets = db.baskets(shop.sales, basket="invoice", item="product")
    result = getattr(baskets, verb)(by="store")
    browser, stores = (
        show(result),
        list(shop.sales.groupby("store").invoice.nunique().nlargest(3).index),
    )
    for each in (chart, "#groups"):
        assert {mark.split(":")[0] for mark in marks(browser, each)} == set(stores)
    browser.click("#rows a")
    assert browser.texts("#panel section:first-of-type td:first-child") == stores
    browser.press("Escape")
    browser.click("input[value=Station]")
    assert set(column(browser, "store")) == {"Station"}
    assert {mark.split(":")[0] for mark in marks(browser, chart)} == {"Station"}


@in_both_browsers
def test_ticked_groups_have_their_own_colours(db, shop, show):
    browser = show(db.baskets(shop.sales, basket="invoice", item="product").pairs(by="store"))
    assert browser.texts("#choices bdi")[:3] == ["High Street", "Station", "Harbour"]
    browser.click("input[value=Harbour]")
    browser.click("input[value=Station]")
    for chart in ("#scatter", "#network"):
        stores = [mark.split(":")[0] for mark in marks(browser, chart)]
        painted = set(zip(stores, marks(browser, chart, "fill"), strict=True))
        assert len(painted) == len(set(dict(painted).values())) == 2
        assert said(browser, f"{chart} .role-legend-label") == ["Station", "Harbour"]


@in_both_browsers
def test_long_names_differ_in_the_charts(db, show):
    long = "SET OF THREE HANGING HEART TEA LIGHT HOLDERS, {}, IN A GIFT BOX WITH A RIBBON"
    names = [long.format(colour) for colour in ("RED", "PINK", "BLUE")]
    browser = show(db.baskets([names] * 4 + [["cup"]] * 4).rules(max_len=2), "#mirrors=all")
    for chart, axes in (("#network", 1), ("#matrix", 2)):
        labels = said(browser, f"{chart} .role-axis-label text")
        for colour in ("RED", "PINK", "BLUE"):
            assert sum(colour in label for label in labels) == axes
        assert max(map(len, labels)) < 40


@in_both_browsers
def test_a_link_opens_on_its_list_and_on_its_rule_in_another_run(db, shop, show):
    browser = show(shop.page, "#item=gin")
    assert browser.evaluate("Math.abs(explore.getBoundingClientRect().top) < 2")
    browser.click("#rows a")
    link = browser.evaluate("location.hash")
    assert link == f"#item=gin&rule={id_of(['gin'], ['tonic'])}"
    later = db.baskets(shop.sales.query("invoice > 3000"), basket="invoice", item="product")
    assert said(show(later.rules(min_count=10, sort="count"), link), "#chosen") == ["gin → tonic"]


@in_both_browsers
def test_the_next_page_is_shown_from_its_top(shop, show):
    browser = show(shop.page, "#mirrors=all", height=500)
    browser.click("#next")
    assert "26–50" in browser.texts("#status")[0]
    assert 0 <= browser.evaluate("rows.getBoundingClientRect().top") < 100


@in_both_browsers
def test_back_and_reload_keep_the_view(shop, show):
    browser = show(shop.page)

    def view():
        boxes = "[item.value, document.querySelector('[value=vanishes]').checked, panel.hidden]"
        return browser.evaluate(boxes), rows_of(browser), marks(browser, "#scatter")

    views = [view()]
    for step in (
        lambda: browser.click("#next"),
        lambda: browser.type("#item", "{sorbet}"),
        lambda: browser.click("input[value=vanishes]"),
        lambda: browser.click("#rows a"),
    ):
        step()
        assert view() not in views
        views.append(view())
    assert rows_of(browser) == [("sun cream", "sorbet")]
    browser.reload()
    while len(views) > 1:
        assert view() == views.pop()
        browser.back()
    assert view() == views[0]


def test_a_mangled_url_shows_the_whole_result(shop, show):
    view = "#sort=gone&page=-4&min.lift=much&is.lift=2&max.lhs=1&is.gone=1&rule=1e9&aside=1&x=lhs"
    assert show(shop.page, view).texts("#status")[0].startswith(f"{len(shop.rules)} rules.")


@in_both_browsers
def test_the_download_has_the_filtered_rows_in_full(shop, show, tmp_path):
    browser = show(shop.page, "#rhs=pasta&sort=count&order=ascending")
    wanted = shop.rules[shop.rules.rhs.map(["pasta"].__eq__)].sort_values("count", kind="stable")
    rows = read(downloaded(browser, tmp_path))
    assert list(rows[0]) == list(wanted.columns)
    assert [(json.loads(row["lhs"]), float(row["lift"])) for row in rows] == list(
        zip(wanted.lhs, wanted.lift, strict=True)
    )


def test_the_download_stays_text_as_an_export_does(db, show, tmp_path):
    pairs = hostile_baskets(db).pairs(per_item=1)
    pairs.export(tmp_path / "exported.csv")
    ours, theirs = read(downloaded(show(pairs), tmp_path)), read(tmp_path / "exported.csv")
    assert [row["lhs"] for row in ours] == [row["lhs"] for row in theirs]
    assert "'=SUM(A1:A9)" in [row["lhs"] for row in ours]


def test_the_download_opens_in_libreoffice_as_names_and_numbers(db, show, tmp_path):
    if not shutil.which("localc"):
        pytest.skip("needs LibreOffice Calc on PATH")
    formulas = ["=1+1", "+SUM(1;2)", "-2+3", "@home"]
    plain = ["crème brûlée", "牛奶", "a, b", "Łódź"]
    pairs = db.baskets(list(map(list, zip(formulas, plain, strict=True))) * 3).pairs(per_item=1)
    file = downloaded(show(pairs), tmp_path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # Commas, double quotes and UTF-8. With no dialogue, LibreOffice 7.4 ignores a byte order mark.
    command = ["soffice", profile, "--headless", "--infilter=CSV:44,34,76"]
    command += ["--convert-to", "xlsx", "--outdir", tmp_path, file]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    columns = load_workbook(file.with_suffix(".xlsx")).active.columns
    sheet = {name.value: cells for name, *cells in columns}
    wanted = pairs.df()
    assert list(sheet) == list(wanted.columns)
    assert [(each.data_type, each.value) for each in sheet["lhs"]] == [
        ("s", "'" * (name in formulas) + name) for name in wanted.lhs
    ]
    for name, numbers in wanted.select_dtypes("number").items():
        assert [each.value for each in sheet[name]] == pytest.approx(list(numbers), rel=1e-9)


def test_a_quarter_of_a_million_rules_are_all_there(db, show):
    rules = checked_rules(db, 250_000)
    browser = show(rules)
    assert browser.texts("#status") == ["250,000 rules. Showing 1–25 of 250,000."]
    assert len(marks(browser, "#scatter")) < 5000
    assert any("reverses" in mark for mark in marks(browser, "#scatter"))
    browser.click("#rows th.number button")
    best = rules.relation.order("count DESC, likelihood_ratio DESC").limit(25).df()
    assert rows_of(browser) == pairs_of(best)
    browser.type("#item", "left 249999")
    browser.click("#rows a")
    assert said(browser, "#chosen") == ["left 249999 → right 1"]
    assert browser.texts("#strata td:first-child") == ["North", "South"]


def test_sequences_are_listed(db, show):
    visits = "SELECT range AS day, range // 2 AS who, ['tent', 'stove'][1 + range % 2] AS item"
    baskets = db.baskets(
        f"{visits} FROM range(8)", basket="day", item="item", customer="who", time="day"
    )
    assert column(show(baskets.sequences()), "sequence") == [
        "{stove}",
        "{tent}",
        "{tent} → {stove}",
    ]
