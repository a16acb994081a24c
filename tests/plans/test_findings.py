"""`findings` gives just what is planted, among confounders, habits and noise."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import corrsql
from corrsql.plans import findings, sifting
from corrsql.synthetic.shop import shop
from tests.macros.calls import assert_same, call
from tests.notes import noted
from tests.plans.test_chance import long_table, noise, opened, regulars

PLANTED = {frozenset({0, 1}), frozenset({2, 3}), frozenset({4, 5})}


def grocer(seed, baskets=20_000, items=50):
    """Items 1 and 10 to 17 sell in one store, 20 to 25 in one season, and all with appetite."""
    chance = np.random.default_rng(seed)
    store, season, till = chance.integers(4, size=(3, baskets))
    shares = np.full((baskets, items), 0.04) * chance.choice([0.5, 1, 2], (baskets, 1))
    shares[:, [1, *range(10, 18)]] *= np.where(store == 0, 5, 0.3)[:, None]
    shares[:, 20:26] *= np.where(season == 1, 5, 0.3)[:, None]
    held = chance.random((baskets, items)) < shares
    for one, other in map(sorted, PLANTED):
        held[:, other] |= held[:, one] & (chance.random(baskets) < 0.45)
    return long_table(held, store=store, season=season, till=till)


def sets(found):
    frame = found.df()
    return [frozenset(lhs + rhs) for lhs, rhs in zip(frame["lhs"], frame["rhs"], strict=True)]


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_just_what_is_planted(db, seed):
    found = opened(db, grocer(seed)).findings()
    assert sorted(sets(found), key=min) == sorted(PLANTED, key=min)
    frame = found.df()
    assert frame["significant"].all()
    assert set(frame["verdict"]) == {"holds"}
    assert frame["adjusted_p"].is_monotonic_increasing
    blamed = {name for names, _ in noted(found)["confounders"]["causes"] for name in names}
    assert blamed >= {"store", "season"}
    assert "till" not in blamed


def test_every_set_of_items_is_accounted_for(db):
    baskets = opened(db, grocer(3))
    found = baskets.findings(top=2)
    notes = noted(found)
    candidates = len(baskets.itemsets(min_count=5, min_len=2, max_len=3))
    sifted = notes["sifted"]
    assert (sifted["sets"], sifted["least_count"], sifted["found"]) == (candidates, 5, 3)
    assert len(found) == 2
    aside = sum(notes["set_aside"]["sets"].values())
    confounded = sum(number for _, number in notes["confounders"]["causes"])
    assert aside + confounded + 3 == candidates


def accounted(found):
    """The sets that the summary gives a fate."""
    notes = noted(found)
    confounded = sum(number for _, number in notes.get("confounders", {}).get("causes", []))
    return sum(notes["set_aside"]["sets"].values()) + confounded + notes["sifted"]["found"]


@pytest.mark.parametrize("top", [2, None])
@pytest.mark.parametrize("two_passes", [False, True])
def test_small_batches_change_neither_the_best_nor_the_account(db, monkeypatch, top, two_passes):
    baskets = opened(db, grocer(4, baskets=8000, items=30))
    whole = baskets.findings(top=top)
    monkeypatch.setattr(sifting, "_FIRST_BUDGET", 2000)
    monkeypatch.setattr(sifting, "_BUDGET", 20_000)
    if two_passes:
        monkeypatch.setattr(findings, "_IN_REACH", 500)
        monkeypatch.setattr(findings, "_LONGER_CANDIDATES", 500)
    found = baskets.findings(top=top)
    pd.testing.assert_frame_equal(found.df(), whole.df())

    sifted = noted(found)["sifted"]
    assert bool(sifted["longer"]) == two_passes
    least = sifted["least_count"]
    longer = sifted["longer"].facts["least_count"] if two_passes else least
    pairs = baskets.itemsets(min_count=least, min_len=2, max_len=2)
    triples = baskets.itemsets(min_count=longer, min_len=3, max_len=3)
    assert accounted(found) == sifted["sets"] == len(pairs) + len(triples)
    assert noted(found)["set_aside"]["sets"].keys() & {"unchecked", "unchecked_chance"}


@pytest.mark.parametrize(("top", "is_enough"), [(1, True), (4, False)])
def test_the_common_sets_are_enough_only_if_they_fill_the_top(db, monkeypatch, top, is_enough):
    baskets = opened(db, grocer(4, baskets=8000, items=30))
    whole = baskets.findings(top=top)
    monkeypatch.setattr(findings, "_LINES_WORTH_A_TRIAL", 0)
    monkeypatch.setattr(findings, "_IN_REACH", 2000)
    found = baskets.findings(top=top)
    pd.testing.assert_frame_equal(found.df(), whole.df())
    sifted = noted(found)["sifted"]
    assert (sifted["least_count"] > 20) == is_enough
    assert accounted(found) == sifted["sets"]


def test_an_item_that_only_marks_a_store_adds_nothing_to_a_true_rule(db):
    chance = np.random.default_rng(4)
    store = chance.random(60_000) < 0.3
    marker, cause, draw = chance.random((3, len(store)))
    cause = cause < 0.2
    effect = draw < np.where(store, 0.2, 0.05) * np.where(cause, 4, 1)
    held = np.column_stack([cause, effect, marker < np.where(store, 0.6, 0.02), store | True])
    baskets = opened(db, long_table(held, store=store))
    assert frozenset({0, 1, 2}) in sets(baskets.findings(stratify=None, rhs=1))
    assert sets(baskets.findings(stratify="store", rhs=1)) == [{0, 1}]
    assert sets(baskets.findings()) == [{0, 1}]


def test_a_true_interaction_is_kept(db):
    held, _ = noise(5, baskets=20_000, items=30)
    held[:, 29] |= held[:, 0] & held[:, 1] & (np.random.default_rng(6).random(len(held)) < 0.5)
    found = opened(db, long_table(held)).findings(rhs=29).df()
    assert found["lhs"][0] == [0, 1]
    assert set(map(tuple, found["lhs"])) <= {(0,), (1,), (0, 1)}


def test_missing_answers_are_not_taken_for_small_baskets(db):
    chance = np.random.default_rng(9)
    survey = pd.DataFrame(chance.choice([*"abc"], (5000, 10))).add_prefix("q")
    survey["q1"] = survey["q1"].mask((survey["q0"] == "a") & (chance.random(5000) < 0.3), "b")
    survey = survey.mask(chance.random(survey.shape) < 0.01)
    records = db.baskets(survey, layout="records")
    with pytest.raises(corrsql.InputError, match="But for missing values"):
        records.pairs(stratify="basket_size")
    found = records.findings()
    assert sets(found)[0] == {"q0=a", "q1=b"}
    assert noted(found)["untried_size_says_little"]["columns"] == ["basket_size"]


def test_noise_and_habits_give_nothing(db):
    held, run = noise(7, runs=10)
    found = opened(db, long_table(held, run=run)).findings(by="run")
    assert len(found) <= 1
    assert noted(found)["set_aside"]["sets"]["chance"] > 0
    found = opened(db, regulars(0), customer="customer").findings()
    assert sets(found) == [{0, 1}]
    assert noted(found)["set_aside"]["sets"]["habit"] > 0


def test_the_least_count_rises_with_the_size_of_the_baskets(db):
    held = np.random.default_rng(8).random((300, 400)) < 0.2 / np.linspace(0.3, 3, 400)
    baskets = opened(db, long_table(held))
    assert baskets.findings(max_len=2).summary.parameters["min_count"] == 5
    assert noted(baskets.findings(max_len=5))["sifted"]["longer"].facts["least_count"] > 30
    assert baskets.findings(min_count=40).summary.parameters["min_count"] == 40


def test_a_published_note_names_the_items_as_they_are(tmp_path):
    sales = shop()["sales"].replace({"product": {"sorbet": "ices/'sorbet'"}})
    with corrsql.connect() as db:
        db.baskets(sales, basket="invoice", item="product").findings(stratify="store").save("best")
        db.publish(tmp_path / "copy.duckdb")
    with corrsql.connect(tmp_path / "copy.duckdb") as copy:
        assert "{ices/'sorbet'} → {ice cream} reverses" in str(copy.result("best"))


def test_too_few_baskets_give_an_empty_result_and_the_reason(db):
    found = db.baskets([["a", "b"], ["a"], ["b", "c"]]).findings()
    assert len(found) == 0
    assert noted(found)["nothing_frequent"]["count"] == 1


def test_the_macro_and_a_saved_copy_agree_with_the_method():
    tables = shop()
    sales = tables["sales"].merge(tables["products"]).eval("who = invoice % 900")
    reading = {"basket": "invoice", "item": "product", "customer": "who"}
    with duckdb.connect() as connection, corrsql.connect(connection) as db:
        connection.from_df(sales).create("sales")
        db.install()
        baskets = db.baskets("sales", **reading)
        for asked in {"stratify": None}, {"stratify": "store", "across": "aisle", "top": 5}:
            found = baskets.findings(**asked)
            assert_same(
                connection.sql(call("findings", "sales", **reading, **asked)), found.relation
            )
        best = baskets.findings().filter("adjusted_lift > 5")
        best.save("weekly")
        pd.testing.assert_frame_equal(db.result("weekly").df(), best.df())
        tempting = [note.facts for note in best.output.record.notes if note.kind == "tempting"]
        assert ("reverses", ["store"]) in [(each["verdict"], each["cause"]) for each in tempting]
        assert "tempting" in noted(db.result("weekly"))
        assert db.result("weekly").summary.notes == best.summary.notes
        assert len(db.result("weekly").strata(top=1)) > 1
