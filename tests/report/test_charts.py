import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import pandas
import pytest
import vl_convert

from corrsql import InputError
from corrsql.report import charts
from tests.made import checked_rules, hostile_baskets, made

SHOP = """
    SELECT store, unnest([products, products, products, ['soap']]) AS products
    FROM (VALUES ('North', ['bread', 'milk']), ('South', ['jam', 'tea'])) AS t(store, products)"""


def words(chart):
    """The text that the chart shows once it is drawn."""
    svg = vl_convert.vegalite_to_svg(chart.to_dict(), allowed_base_urls=[])
    return [text.replace("\N{WORD JOINER}", "") for text in ElementTree.fromstring(svg).itertext()]


def records(chart):
    return [row for rows in chart.to_dict()["datasets"].values() for row in rows]


def test_the_scatter_has_a_point_for_each_rule(db):
    rules = checked_rules(db)
    drawn = [(row["support"], row["confidence"]) for row in records(rules.plot())]
    assert sorted(drawn) == sorted(zip(rules.df().support, rules.df().confidence, strict=True))


def test_a_crowded_scatter_keeps_the_extent_and_the_reversal(db):
    rules = checked_rules(db, 100_000)
    drawn = pandas.DataFrame(records(rules.plot("scatter")))
    assert len(drawn) <= 4000
    assert "reverses" in set(drawn.verdict)
    for axis in ("support", "confidence"):
        extent = rules.relation.aggregate(f"min({axis}), max({axis})").fetchall()[0]
        assert (drawn[axis].min(), drawn[axis].max()) == pytest.approx(extent, abs=0.02)


@pytest.mark.parametrize(("kind", "shown"), [("matrix", 24), ("network", 29)])
def test_a_chart_of_the_best_rules_says_how_many(db, kind, shown):
    text = " ".join(words(checked_rules(db).plot(kind)))
    assert f"The best {shown} of 60 rules" in text
    assert f"left {shown}" in text
    assert f"left {shown + 1}" not in text


def test_strata_are_drawn_for_the_reversal_unless_another_is_named(db):
    rules = checked_rules(db)
    assert "{left 40} → {right 5}" in words(rules.plot("strata"))
    chart = rules.plot("strata", lhs="left 3", rhs=["right 3"])
    lifts = {row["name"]: row["value"] for row in records(chart) if "name" in row}
    pooled = rules.df().lift[2]
    assert lifts == {"All baskets, pooled": pooled, "Adjusted": pooled, "North": 0.4, "South": 0.6}


@pytest.mark.parametrize("kind", ["bars", "matrix", "network"])
def test_a_chart_shows_every_group_unless_one_is_named(db, kind):
    baskets = db.baskets(SHOP, item="products")
    result = (baskets.itemsets if kind == "bars" else baskets.rules)(by="store")
    both, one = (" ".join(words(result.plot(kind, group=group))) for group in (None, "South"))
    assert all(text in both for text in ("store = North", "bread", "store = South", "jam"))
    assert "store = South" in one
    assert "bread" not in one


def test_the_network_keeps_a_longer_rules_verdict_off_its_pairs(db):
    select = """SELECT unnest([['a', 'b'], ['a']]) AS lhs, ['c'] AS rhs, 5 AS count, 0.1 AS support,
        0.5 AS confidence, 2.5 AS lift, unnest(['reverses', 'holds']) AS verdict"""
    drawn = pandas.DataFrame(records(made(db, select, "rules").plot("network")))
    lines = {(verdict, *ends.name) for (_, verdict), ends in drawn.groupby(["row", "verdict"])}
    assert lines == {("holds", "a", "c"), ("reverses", "a", "b", "c")}


def test_an_item_with_a_comma_does_not_pass_for_two(db):
    itemsets = db.baskets([["pepper", "salt"], ["pepper, salt"]] * 3).itemsets()
    assert {"{pepper, salt}", '{"pepper, salt"}'} <= set(words(itemsets.plot()))


@pytest.mark.parametrize("kind", ["scatter", "matrix", "network"])
def test_pairs_that_never_meet_can_be_drawn(db, kind):
    pairs = db.baskets([["a", "b"]] * 9 + [["c"]] * 9).pairs(direction="negative")
    assert "2 pairs" in " ".join(words(pairs.plot(kind)))


@pytest.mark.parametrize("kind", ["matrix", "network"])
def test_names_stay_text(db, tmp_path, kind):
    chart = hostile_baskets(db).pairs().plot(kind)
    assert {"<r><t>markup</t></r>", "constructor", r"line\nbreak"} <= set(words(chart))
    chart.save(tmp_path / "chart.html")
    assert "<script>document.title" not in (tmp_path / "chart.html").read_text("utf-8")


def test_a_chart_saves_as_png(db, tmp_path):
    checked_rules(db).plot().save(tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_averages_leave_out_what_could_not_be_computed():
    table = pandas.DataFrame(
        {
            "year": 2020,
            "if": ["a", "b"],
            "outcome": "late",
            "naive": [0.1, 0.2],
            "total": [0.3, 0.25],
        }
    ).assign(direct=math.nan)
    chart = charts.averages(table, "if", ["year"])
    assert [row["average"] for row in records(chart)] == [0.1, 0.3, 0.2, 0.25]
    assert {"2020, late", "as queried", "adjusted"} <= set(words(chart))


def test_the_panels_of_one_outcome_share_a_scale():
    rows = [
        (year, carrier, outcome, unit * size * step, unit * size * step, None)
        for year, size in ((2020, 1), (2021, 4))
        for carrier, step in (("a", 1), ("b", 2))
        for outcome, unit in (("late", 0.1), ("minutes", 100))
    ]
    names = ["year", "carrier", "outcome", "naive", "total", "direct"]
    chart = charts.averages(pandas.DataFrame(rows, columns=names), "carrier", ["year"])
    axes = re.findall(
        r"X-axis[^>]* values from ([^\"]*)", vl_convert.vegalite_to_svg(chart.to_dict())
    )
    assert axes[0] == axes[1] != axes[2] == axes[3]


def test_responsibility_has_a_bar_for_each_covariate():
    table = pandas.DataFrame({"covariate": ["route", "hour"], "responsibility": [0.8, 0.2]})
    assert {"route", "hour", "80%"} <= set(words(charts.responsibility(table)))


def test_bounds_have_a_panel_for_each_measure():
    rows = [(name, s, 0, top) for name, top in (("phi", 1), ("odds", math.inf)) for s in (0.1, 0.9)]
    chart = charts.bounds(pandas.DataFrame(rows, columns=["measure", "support", "lower", "upper"]))
    assert {"phi", "odds", "An infinite bound is not drawn"} <= set(words(chart))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "'scatter', 'matrix', 'network'"),
        ({"kind": "strata"}, "stratify"),
        ({"lhs": "caviar"}, "No rule has lhs = {caviar}"),
        ({"group": ["North", 1]}, "one value for each column"),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why(db, options, message):
    with pytest.raises(InputError, match=message):
        db.baskets(SHOP, item="products").rules(by="store").plot(**options)


def test_empty_results_and_plain_tables_say_why(db):
    with pytest.raises(InputError, match="no rules to draw"):
        db.baskets([["a"]]).rules().plot()
    with pytest.raises(InputError, match="no chart"):
        made(db, "SELECT 1").plot()


def test_without_the_extra_the_error_names_it():
    script = """
import sys, corrsql
sys.modules["altair"] = None
corrsql.connect().baskets([["a"]] * 3).itemsets().plot()"""
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert 'InputError: Charts need the extra "plot"' in error
