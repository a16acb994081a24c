"""stratify="auto" finds what might be a cause, and says why the rest was not tried."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import kinds
from benchmarks.verdicts import is_planted
from corrsql.synthetic.shop import shop
from tests.notes import noted
from tests.plans.test_chance import long_table, opened
from tests.plans.test_findings import sets
from tests.shops import random_shop

BASKETS = 20_000
LINK = frozenset({0, 1})


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def dealt(rng, effect, items=30, share=0.06):
    """The `effect` multiplies the odds of items 0 to 4, and item 0 triples the chance of item 1.

    Gives the baskets, and the lift that the link has given the effect.
    """
    odds = np.full((len(effect), items), share)
    odds[:, :5] *= (effect / effect.mean())[:, None]
    chances = odds / (1 + odds)
    held = rng.random(odds.shape) < chances
    raised = np.minimum(3 * chances[:, 1], 1)
    held[:, 1] = rng.random(len(effect)) < np.where(held[:, 0], raised, chances[:, 1])
    first, second = chances[:, 0], chances[:, 0] * raised + (1 - chances[:, 0]) * chances[:, 1]
    return held, (first * raised).sum() / (first * second).sum()


def dates(days):
    return (np.datetime64("2024-01-01") + days).astype(object)


def blamed(found):
    return {name for names, _ in noted(found)["confounders"]["causes"] for name in names}


def assert_only_the_link_is_left(found, lift, within=0.2):
    assert sets(found) == [LINK]
    assert found.df().adjusted_lift[0] == pytest.approx(lift, rel=within)


def test_the_demo_keeps_its_story(db):
    baskets = db.baskets(shop()["sales"], basket="invoice", item="product")
    pairs = baskets.pairs(top=11, stratify="auto")
    found = pairs.df().set_index(["lhs", "rhs"])
    by_store = found[found.explained_by == "store"]
    assert by_store.verdict.to_dict() == {
        ("ice cream", "sun cream"): "vanishes",
        ("sorbet", "sun cream"): "vanishes",
        ("ice cream", "sorbet"): "reverses",
    }
    assert by_store.all_strata_reverse.tolist() == [False, False, True]
    assert set(found.drop(by_store.index).verdict) <= {"holds", "weakens"}
    named = baskets.pairs(top=11, stratify="store").df().set_index(["lhs", "rhs"])
    assert by_store.verdict.equals(named.verdict[by_store.index])
    assert np.allclose(by_store.adjusted_lift, named.adjusted_lift[by_store.index], rtol=0.15)
    assert set(noted(pairs)["tried"]["columns"]) == {
        *("basket_size", "store", "weekday(day)", "week(day)", "day", "store × week(day)"),
        "store × day",
    }


def test_strata_are_those_of_the_leading_cause_fresh_and_saved(db):
    baskets = db.baskets(shop()["sales"], basket="invoice", item="product")
    pairs = baskets.pairs(top=11, stratify="auto")
    behind = pairs.strata("ice cream", "sorbet").df()
    assert set(behind.candidate) == {"store"}
    assert behind.stratum[0] == "Harbour"
    sums = pairs.strata().df().groupby(["lhs", "rhs"], sort=False)[["count", "n"]].sum()
    assert sums.to_numpy().tolist() == pairs.df()[["count", "n"]].to_numpy().tolist()
    pairs.save("weekly")
    pd.testing.assert_frame_equal(db.result("weekly").strata().df(), pairs.strata().df())


def test_each_confounder_is_named_and_noise_is_not(db, rng):
    stores, hungry = kinds.by_store(rng, BASKETS, 12), kinds.by_appetite(rng, BASKETS, 80)
    columns = stores.columns | {"thin": rng.integers(1900, size=BASKETS)}
    both = replace(stores, held=np.column_stack([stores.held, hungry.held]), columns=columns)
    pairs = opened(db, kinds.lines([kinds.planted(rng, both, 5)])).pairs(top=25, stratify="auto")
    found = pairs.df()
    assert found[is_planted(found)].verdict.tolist() == ["holds"]
    confounded = found[found.explained_by.notna()]
    assert set(confounded[confounded.rhs < 12].explained_by) == {"store"}
    assert set(confounded[confounded.lhs >= 12].explained_by) == {"basket_size"}
    assert len(confounded) >= 22
    assert set(noted(pairs)["tried"]["columns"]) == {"basket_size", "store", "weekday", "thin"}


def test_two_confounders_at_once(db, rng):
    baskets = opened(db, kinds.lines([kinds.by_store_and_season(rng)]))
    pairs = baskets.pairs(top=10, stratify="auto")
    assert set(pairs.df().verdict) == {"vanishes"}
    factors = pairs.breakdown().df().query("cause in ('store', 'season')").factor
    assert len(factors) == 20
    assert np.allclose(factors, 1.8, rtol=0.15)


def test_nothing_to_try(db):
    rules = db.baskets([["a", "b"], ["c", "d"]] * 20).rules(stratify="auto")
    assert set(rules.df().verdict) == {"holds"}
    assert rules.df().explained_by.isna().all()
    assert {"nothing_tried", "untried_size_says_little"} <= set(noted(rules))
    assert len(rules.strata()) == 4


def test_nothing_to_check(db):
    baskets = db.baskets(random_shop(1), basket="invoice", item="product")
    none = baskets.rules(0.99, stratify="auto")
    assert list(none.df()) == list(baskets.rules(0.2, stratify="auto").df())
    assert len(none) == len(none.strata()) == len(none.breakdown()) == 0
    none.save("none")
    assert len(db.result("none").strata()) == len(db.result("none").breakdown()) == 0


def test_each_column_that_is_not_tried_is_named_with_its_reason(db, rng):
    store = rng.integers(3, size=6000)
    held, _ = dealt(rng, np.where(store == 0, 8, 1), share=0.15)
    total = (held @ rng.lognormal(1, 0.6, held.shape[1])).round(2)
    lines = long_table(
        held,
        store=store,
        currency=np.full(6000, "EUR"),
        receipt=np.char.add("R", np.arange(6000).astype(str)),
        remark=np.char.add(
            "The shopper left a long remark about the queue. " * 5, store.astype(str)
        ),
        total=total,
        free_delivery=total > np.median(total),
        lines=held.sum(axis=1),
        id_checked=held[:, 10:13].any(axis=1),
    )
    lines["shelf"] = lines["item"] % 4
    notes = noted(opened(db, lines).pairs(top=1, stratify="auto"))
    assert {kind: set(facts["columns"]) for kind, facts in notes.items() if "columns" in facts} == {
        "tried": {"basket_size", "store"},
        "untried_varies": {"shelf"},
        "untried_one_value": {"currency"},
        "untried_too_thin": {"receipt"},
        "untried_follow": {"total", "free_delivery", "lines", "id_checked"},
        "not_labels": {"remark"},
    }


def test_the_total_does_not_reverse_a_pair_of_dear_items(db, rng):
    held, lift = dealt(rng, np.ones(BASKETS))
    total = (held @ np.r_[30, 25, rng.lognormal(1, 0.6, 28)]).round(2)
    found = opened(db, long_table(held, total=total, free_delivery=total > 40)).findings()
    assert_only_the_link_is_left(found, lift)


def test_a_store_with_its_own_catalogue_is_a_cause_by_any_name(db, rng):
    branch = rng.integers(3, size=BASKETS)
    held = rng.random((BASKETS, 30)) < np.where(np.arange(30) % 3 == branch[:, None], 0.25, 0.002)
    held[:, 3] |= held[:, 0] & (rng.random(BASKETS) < 0.4)
    found = opened(db, long_table(held, x=np.array([*"abc"])[branch])).findings()
    assert sets(found) == [{0, 3}]
    assert "x" in blamed(found)


def test_a_quantity_with_decimals_is_a_cause(db, rng):
    temperature = rng.normal(12, 7, BASKETS).round(2)
    held, lift = dealt(rng, np.exp(0.14 * temperature))
    found = opened(db, long_table(held, temperature=temperature)).findings()
    assert_only_the_link_is_left(found, lift)
    assert "temperature" in blamed(found)


def test_a_csv_with_decimal_commas_and_dates_as_text_gives_the_same(db, rng, tmp_path):
    temperature, day = rng.normal(12, 7, 8000).round(2), rng.integers(140, size=8000)
    held, _ = dealt(rng, np.exp(0.14 * temperature) * np.where(day // 7 % 5, 1, 6), items=15)
    lines = long_table(held, temperature=temperature, day=dates(day))
    exported = lines.assign(day=pd.to_datetime(lines["day"]).dt.strftime("%d.%m.%Y"))
    exported.to_csv(tmp_path / "sales.csv", sep=";", decimal=",", index=False)
    typed, text = (
        opened(db, source).pairs(top=10, stratify="auto")
        for source in (lines, tmp_path / "sales.csv")
    )
    assert {"temperature", "week(day)"} <= set(noted(text)["tried"]["columns"])
    assert text.df().verdict.equals(typed.df().verdict)
    assert np.allclose(text.df().adjusted_lift, typed.df().adjusted_lift)


def days_in_weeks(rng):
    day = rng.integers(364, size=BASKETS)
    return np.where(day // 7 % 6, 1, 8), {"day": dates(day)}


def customers_in_stores(rng, loyalty=1.0):
    customer = rng.integers(1500, size=BASKETS)
    store = np.where(rng.random(BASKETS) < loyalty, customer, rng.integers(5, size=BASKETS)) % 5
    return np.where(store, 1, 8), {"store": store, "card": customer}


def mostly_loyal_customers(rng):
    return customers_in_stores(rng, 0.8)


def temperature_by_week(rng):
    day = rng.integers(364, size=BASKETS)
    temperature = (11 - 9 * np.cos(np.arange(364) / 58) + rng.normal(0, 2, 364)).round(1)[day]
    return np.exp(0.16 * temperature), {"day": dates(day), "temperature": temperature}


@pytest.mark.parametrize(
    "draw",
    [days_in_weeks, customers_in_stores, mostly_loyal_customers, temperature_by_week],
)
def test_causes_that_overlap_are_counted_once(db, rng, draw):
    effect, columns = draw(rng)
    held, lift = dealt(rng, effect)
    found = opened(db, long_table(held, **columns)).findings()
    assert_only_the_link_is_left(found, lift)
    assert found.df().lift[0] > 1.4 * lift


def test_a_column_that_repeats_another_changes_nothing(db, rng):
    store = rng.integers(5, size=BASKETS)
    held, _ = dealt(rng, np.where(store, 1, 8))
    copies = {"town": np.array([*"abcde"])[store], "manager": 100 - store}
    once, thrice = (
        opened(db, long_table(held, store=store, **more)).findings() for more in ({}, copies)
    )
    assert sets(once) == [LINK]
    assert_only_the_link_is_left(thrice, once.df().adjusted_lift[0], within=1e-6)


@pytest.mark.parametrize("named", [{"customer": "card"}, {}], ids=["named", "not named"])
@pytest.mark.parametrize("unknown", [None, "guest"])
def test_shoppers_without_a_card_have_tastes_too(db, rng, unknown, named):
    customer = rng.integers(1500, size=BASKETS)
    held, _ = dealt(rng, np.where(customer % 7, 1, 10))
    known = opened(db, long_table(held, card=customer), **named).findings()
    card = np.where(rng.random(BASKETS) < 0.4, unknown, np.char.add("c", customer.astype(str)))
    found = opened(db, long_table(held, card=card), **named).findings()
    if unknown == "guest" and named:
        # It could be one heavy customer, whose habits must not pass for a pattern.
        assert noted(found)["dominant_customer"]["share"] == pytest.approx(0.4, abs=0.02)
    else:
        assert "dominant_customer" not in noted(found)
        assert_only_the_link_is_left(found, known.df().adjusted_lift[0], within=0.1)


def test_a_promotion_in_one_store_is_a_cause(db, rng):
    store, day = rng.integers(5, size=BASKETS), rng.integers(280, size=BASKETS)
    held, lift = dealt(rng, np.where((day // 7 + store) % 10, 1, 10))
    found = opened(db, long_table(held, store=store, day=dates(day))).findings()
    assert_only_the_link_is_left(found, lift)
    assert "store × week(day)" in blamed(found)


def test_five_weak_flags_are_a_cause_together(db, rng):
    flags = rng.random((5, 2 * BASKETS)) < 0.4
    held, lift = dealt(rng, np.exp(0.7 * flags.sum(axis=0)))
    baskets = opened(db, long_table(held, **dict(zip("abcde", flags, strict=True))))
    assert len(baskets.findings(stratify="a")) > 1
    assert_only_the_link_is_left(baskets.findings(), lift)


def two_stores(*tables, filler=True):
    """Each store's baskets with both items, with only a, with only b, and with neither."""
    rows = []
    for store, counts in enumerate(tables):
        for items, count in zip(["ab", "a", "b", ""], counts, strict=True):
            others = ["filler"] if filler or not items else []
            rows += [(store, [*items, *others])] * count
    frame = pd.DataFrame(rows, columns=["store", "item"])
    return frame.rename_axis("basket").reset_index().explode("item")


@pytest.mark.parametrize("filler", [True, False], ids=["in every basket", "only alone"])
@pytest.mark.parametrize("column", ["store", "x"])
@pytest.mark.parametrize(
    ("verdict", "tables"),
    [
        ("reverses", [(850, 550, 550, 50), (5, 195, 195, 1605)]),
        ("appears", [(450, 1450, 50, 1250), (450, 50, 1450, 1250)]),
        ("mixed", [(900, 100, 100, 900), (300, 700, 700, 300)]),
    ],
)
def test_two_items_and_a_filler(db, verdict, tables, column, filler):
    lines = two_stores(*tables, filler=filler).rename(columns={"store": column})
    rule = opened(db, lines).rules(min_count=1, lhs="a", rhs="b", stratify="auto").df().iloc[0]
    assert rule.verdict == verdict
    assert rule.explained_by == column or verdict == "appears"


def test_a_pair_that_the_stores_hide_is_a_finding(db, rng):
    store = rng.random(BASKETS) < 0.5
    held = rng.random((BASKETS, 30)) < 0.1
    held[:, 0] = rng.random(BASKETS) < np.where(store, 0.17, 0.03)
    held[:, 1] = rng.random(BASKETS) < np.where(store, 0.03, 0.17) * np.where(held[:, 0], 2.1, 1)
    found = opened(db, long_table(held, store=store)).findings()
    assert sets(found) == [LINK]
    row = found.df().iloc[0]
    assert row.verdict == "appears"
    assert row.lift == pytest.approx(1, abs=0.15)
    assert row.adjusted_lift == pytest.approx(2, rel=0.2)


def test_a_pair_that_leans_both_ways_is_mixed_and_no_finding(db, rng):
    store = rng.random(BASKETS) < 0.5
    held = rng.random((BASKETS, 30)) < 0.1
    held[:, 1] = rng.random(BASKETS) < np.where(held[:, 0], np.where(store, 0.45, 0.02), 0.1)
    baskets = opened(db, long_table(held, store=store))
    pair = baskets.pairs(top=1, stratify="auto").df().iloc[0]
    assert (pair.lhs, pair.rhs, pair.verdict, pair.explained_by) == (0, 1, "mixed", "store")
    assert len(baskets.findings()) == 0


def test_a_date_that_belongs_to_the_item_is_no_cause(db, rng):
    held, lift = dealt(rng, np.ones(BASKETS))
    lines = long_table(held)
    found = opened(db, lines.assign(launched=dates(lines.item.to_numpy(int) * 9))).findings()
    assert noted(found)["untried_varies"]["columns"] == ["launched"]
    assert_only_the_link_is_left(found, lift)


def test_an_export_with_text_times_and_the_store_on_the_first_line(db, rng):
    store, day = rng.integers(5, size=BASKETS), rng.integers(70, size=BASKETS)
    held, lift = dealt(rng, np.where(day % 7 == store, 10, 1))
    lines = long_table(held, store=store, day=dates(day))
    lines = lines.assign(
        day=lines.day.astype(str), store=lines.store.mask(lines.basket.duplicated())
    )
    found = opened(db, lines).findings()
    assert_only_the_link_is_left(found, lift, within=0.3)
    assert "store × day" in blamed(found)


def test_a_birthday_is_not_handed_on(db, rng):
    customer = rng.integers(100, size=BASKETS)
    held, _ = dealt(rng, np.where(customer < 15, 10, 1))
    found = opened(db, long_table(held, born=dates(customer * 137))).findings()
    assert "week(born)" in blamed(found)
    assert {"week(born)", "born"}.isdisjoint(found.output.record.public_values)


def test_groups_and_columns_may_be_named_like_our_own(db, rng):
    store, half = rng.integers(5, size=BASKETS), rng.integers(2, size=BASKETS)
    held, _ = dealt(rng, np.where(store, 1, 10))
    found = opened(db, long_table(held, cause=half, **{"item source": store})).findings(by="cause")
    assert blamed(found) >= {"item source"}
    assert list(found.breakdown().df()) == ["cause", "lhs", "rhs", "breakdown_cause", "factor"]


def test_the_levels_of_a_taxonomy_are_checked_without_the_size(db, rng):
    held, _ = dealt(rng, np.ones(BASKETS))
    aisles = {item: f"aisle {item % 10}" for item in range(30)}
    pairs = opened(db, long_table(held)).pairs(top=3, taxonomy=aisles, stratify="auto")
    assert "untried_levels" in noted(pairs) and pairs.df().verdict[0] == "holds"
