import math
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from scipy.stats.contingency import expected_freq
from statsmodels.stats.contingency_tables import StratifiedTable

import corrsql
from corrsql.strata import check, counts, estimates, tables
from tests.notes import noted
from tests.shops import baskets_of, items_of, random_shop

COUNTS = ["count", "lhs_count", "rhs_count", "n"]


def from_tables(db, *strata):
    """Baskets with the 2x2 table (both, only a, only b, neither) in each store."""
    cells = (["a", "b"], ["a"], ["b"], [])
    rows = [
        (store, items, times)
        for store, table in enumerate(strata)
        for items, times in zip(cells, table, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["store", "items", "times"])
    return db.baskets(frame, item="items", weight="times")


def tables_by_hand(baskets, lhs, rhs, stratify):
    def rank(side):
        return len(side), -sum(basket.weight for basket in baskets if side <= basket.items)

    found, shorter = {}, min(lhs, rhs, key=rank)
    if rank(lhs) == rank(rhs) and "basket_size" in stratify:
        return None
    for basket in baskets:
        facts = basket.facts | {"basket_size": len(basket.items - shorter)}
        table = found.setdefault(tuple(facts[name] for name in stratify), np.zeros((2, 2)))
        table[int(not lhs <= basket.items), int(not rhs <= basket.items)] += basket.weight
    return found


def margins(table):
    return table[0, 0], table[0].sum(), table[:, 0].sum(), table.sum()


def lean(table):
    return np.sign(table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0])


def lift_by_hand(strata):
    """With each basket's own pair valued among all the baskets, not in its stratum."""
    count, *_, n = margins(sum(strata))
    cells = [margins(table) for table in strata]
    observed = sum(joint * (size - 1) / size for joint, _, _, size in cells)
    expected = sum((one * other - joint) / size for joint, one, other, size in cells)
    return (observed + count / n) / (expected + count / n)


def by_statsmodels(strata):
    pooled = sum(strata)
    informative = [table for table in strata if table.sum(0).all() and table.sum(1).all()]
    leans = [lean(table) for table in informative]
    expected = {
        "strata": len(informative),
        "strata_positive": leans.count(1),
        "strata_negative": leans.count(-1),
        "all_strata_reverse": len(leans) > 1 and lean(pooled) and set(leans) == {-lean(pooled)},
    }
    if not informative:
        return expected | {"adjusted_odds_ratio": math.nan, "adjusted_p": math.nan}
    model = StratifiedTable(np.dstack(informative))
    odds, (low, high) = model.oddsratio_pooled, model.oddsratio_pooled_confint()
    expected["adjusted_odds_ratio"] = odds
    if all(expected_freq(table).min() >= 5 for table in informative):
        expected["adjusted_lift"] = lift_by_hand(strata)
        expected["adjusted_p"] = chi2.sf(model.test_null_odds().statistic, 1)
    if 0 < odds < math.inf:
        expected |= {"adjusted_odds_ratio_low": low, "adjusted_odds_ratio_high": high}
        # statsmodels divides by 1 - odds.
        if abs(odds - 1) > 1e-4:
            expected["homogeneity_p"] = chi2.sf(model.test_equal_odds().statistic, len(leans) - 1)
    return expected


def assert_equal_to_statsmodels(row, strata, names=check.COLUMNS):
    with warnings.catch_warnings(action="ignore"):
        expected = {name: value for name, value in by_statsmodels(strata).items() if name in names}
    assert {name: float(row[name]) for name in expected} == pytest.approx(
        {name: float(value) for name, value in expected.items()}, rel=1e-6, nan_ok=True
    )


def of_the_tables(stratify):
    """By basket size, the adjusted figures may be those of the second opinion."""
    by_size = "basket_size" in stratify
    return [name for name in check.COLUMNS if not (by_size and name.startswith("adjusted"))]


def assert_verdict_fits_the_figures(row, strata):
    """What the manual promises of each verdict."""
    pooled, verdict = sum(strata), row["verdict"]
    with np.errstate(all="ignore"):
        crude = pooled[0, 0] * pooled[1, 1] / (pooled[0, 1] * pooled[1, 0])
        is_slight, was_slight = np.abs(np.log([row["adjusted_odds_ratio"], crude])) <= np.log(1.1)
        kept = np.log(row["adjusted_lift"]) / np.log(row["lift"])
    if verdict in ("holds", "weakens", "reverses", "appears"):
        assert row["adjusted_p"] <= 0.05 and not is_slight
    promises = {
        "holds": kept >= 0.5,
        "weakens": 0 < kept < 0.5,
        "reverses": np.sign(row["adjusted_odds_ratio"] - 1) == -lean(pooled),
        "mixed": row["strata_positive"] and row["strata_negative"],
        "negligible": is_slight and was_slight,
        "vanishes": row["adjusted_odds_ratio_low"] <= 1.1 >= 1 / row["adjusted_odds_ratio_high"]
        if verdict == "vanishes"
        else None,
        "appears": not row["significant"],
        "none": not row["significant"],
    }
    assert promises.get(verdict, True)


def test_random_tables_equal_statsmodels(db):
    chance = random.Random(1)
    trials = []
    for _ in range(400):
        scale = chance.choice([3, 10, 60, 2000])
        trials.append(
            [
                [1 + chance.randrange(scale * chance.choice([1, 6]))]
                + [chance.randrange(scale * chance.choice([1, 6])) for _ in range(3)]
                for _ in range(chance.choice([1, 2, 2, 3, 12]))
            ]
        )
    rows = [
        (trial, store, items, times)
        for trial, strata in enumerate(trials)
        for store, table in enumerate(strata)
        for items, times in zip((["a", "b"], ["a"], ["b"], []), table, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["trial", "store", "items", "times"])
    baskets = db.baskets(frame, item="items", weight="times")
    found = baskets.rules(min_count=1, by="trial", stratify="store").df()
    assert len(found) == 2 * len(trials)
    assert found["verdict"].nunique() >= 8
    for row in found.to_dict("records"):
        strata = [np.reshape(table, (2, 2)).astype(float) for table in trials[row["trial"]]]
        assert_equal_to_statsmodels(row, strata)
        assert_verdict_fits_the_figures(row, strata)


@pytest.mark.parametrize(
    ("stratify", "by", "weight"),
    [
        (["store"], None, None),
        (["store", "season"], None, "times"),
        (["store"], "season", "times"),
        (["basket_size"], None, None),
        (["store", "basket_size"], "season", "times"),
    ],
)
def test_rules_of_a_shop(db, stratify, by, weight):
    shop = random_shop(len(stratify) + bool(by))
    source = db.baskets(shop, basket="invoice", item="product", weight=weight)
    rules = source.rules(0.04, by=by, stratify=stratify)
    assert rules.df().iloc[:, : -len(check.COLUMNS) - 1].equals(source.rules(0.04, by=by).df())
    behind = {}
    for row in rules.strata().relation.fetchall():
        group, (lhs, rhs, *rest) = row[: bool(by)], row[bool(by) :]
        stratum, table = tuple(rest[: len(stratify)]), tuple(rest[len(stratify) :][:4])
        behind.setdefault((*group, frozenset(lhs), frozenset(rhs)), {})[stratum] = table
    rows = rules.df().to_dict("records")
    assert max(len(row["lhs"]) + len(row["rhs"]) for row in rows) >= 4
    groups = baskets_of(shop, by=by, weight=weight)
    for row in rows[:: len(rows) // 120]:
        group, lhs, rhs = (row[by],) if by else (), items_of(row["lhs"]), items_of(row["rhs"])
        strata = tables_by_hand(groups[group], lhs, rhs, stratify)
        if strata:
            by_hand = {key: margins(table) for key, table in strata.items()}
            assert behind[*group, lhs, rhs] == by_hand
            assert_equal_to_statsmodels(row, list(strata.values()), of_the_tables(stratify))


@pytest.mark.parametrize("stratify", ["store", "basket_size"])
def test_pairs_that_never_meet(db, stratify):
    shop = random_shop(5)
    shop.loc[shop["product"] == "p0", "product"] = "p0" + (shop["invoice"] % 2).astype(str)
    source = db.baskets(shop, basket="invoice", item="product")
    rows = source.pairs(direction="negative", stratify=stratify).df().to_dict("records")
    assert (rows[0]["lhs"], rows[0]["rhs"], rows[0]["count"]) == ("p00", "p01", 0)
    assert (rows[0]["adjusted_odds_ratio"], rows[0]["verdict"]) == (0, "holds")
    for row in rows:
        strata = tables_by_hand(baskets_of(shop)[()], {row["lhs"]}, {row["rhs"]}, [stratify])
        if strata:
            assert_equal_to_statsmodels(row, list(strata.values()), of_the_tables([stratify]))


def test_rolled_up_stores(db):
    baskets = from_tables(db, (60, 20, 19, 1), (1, 19, 20, 60))
    row = baskets.rules(stratify="store", measures="odds_ratio").df().iloc[0]
    assert (row.odds_ratio, row.adjusted_odds_ratio) == pytest.approx((2.446, 3 / 19), rel=1e-3)
    assert (row.verdict, row.all_strata_reverse) == ("reverses", True)


def test_a_common_odds_ratio_of_one_still_has_a_homogeneity_test(db):
    row = from_tables(db, (30, 10, 10, 30), (10, 30, 30, 10)).rules(stratify="store").df().iloc[0]
    assert row.adjusted_odds_ratio == 1
    assert row.homogeneity_p == pytest.approx(chi2.sf(40, 1))


@pytest.mark.parametrize(
    ("file", "lhs", "rhs", "stratify", "figures", "verdict"),
    [
        (
            "ucb_admissions.csv",
            *("Gender=Female", "Admit=Admitted", "Dept"),
            (1.10534, 0.94310, 1.29549, 1.02835, 0.216924, 0.00207139),
            ("vanishes", False),
        ),
        (
            "kidney_stone.csv",
            *("treatment=A", "success=1", "stone_size"),
            (1.44685, 0.91579, 2.28585, 1.02572, 0.118741, 0.325068),
            ("none", True),
        ),
        (
            "covid_delta_uk.parquet",
            *("vaccine_status=vaccinated", "outcome=death", "age_group"),
            (0.311694, 0.26371, 0.36840, 0.779959, 0, 0.000232443),
            ("reverses", True),
        ),
    ],
)
def test_the_classic_paradoxes(db, data, file, lhs, rhs, stratify, figures, verdict):
    columns = [item.partition("=")[0] for item in (lhs, rhs)]
    baskets = db.baskets(data / "confounding" / file, item=columns)
    row = baskets.rules(min_count=1, lhs=lhs, rhs=rhs, stratify=stratify).df().iloc[0]
    names = [*check.COLUMNS[1:4], "adjusted_p", "homogeneity_p"]
    assert list(row[names]) == pytest.approx(figures[:3] + figures[4:], rel=3e-5, abs=1e-15)
    assert row.adjusted_lift == pytest.approx(figures[3], rel=2e-4)
    assert (row.verdict, row.all_strata_reverse) == verdict


@pytest.mark.parametrize("strata", [2, 20, 300])
def test_random_strata_confound_next_to_nothing(db, strata):
    shop = random_shop(strata, baskets=3000, products=14)
    shop["random"] = np.random.default_rng(strata).integers(strata, size=3000)[shop["invoice"]]
    source = db.baskets(shop, basket="invoice", item="product")
    verdicts = source.rules(0.01, stratify="random").df()["verdict"]
    assert (verdicts == "holds").sum() > 1000
    assert verdicts.isin(["vanishes", "reverses"]).mean() <= 0.001


def test_slices_give_the_same_answer(db, monkeypatch):
    source = db.baskets(random_shop(2), basket="invoice", item="product")
    whole = source.rules(0.05, stratify="store").df()
    monkeypatch.setattr(estimates, "CELLS_A_SLICE", len(whole) // 2)
    pd.testing.assert_frame_equal(source.rules(0.05, stratify="store").df(), whole)


@pytest.mark.parametrize("weight", [None, "times"])
@pytest.mark.parametrize(("other", "shown"), [("s", "'n' and 's'"), (None, "'n' and NULL")])
def test_a_column_that_varies_names_a_basket(db, other, shown, weight):
    rows = [(1, "a", "n", 1), (1, "b", "n", 1), (7, "a", "n", 1), (7, "b", other, 1)]
    frame = pd.DataFrame(rows, columns=["invoice", "product", "store", "times"])
    source = db.baskets(frame, basket="invoice", item="product", weight=weight)
    with pytest.raises(corrsql.InputError, match=f"'store', which varies.*basket '7' has {shown}"):
        source.rules(stratify=["times", "store"])


def test_a_real_column_named_basket_size_wins(db):
    shop = random_shop(3)
    renamed = shop.rename(columns={"store": "Basket_Size"})
    found = [
        db.baskets(frame, basket="invoice", item="product").rules(0.1, stratify=column).df()
        for frame, column in ((shop, "store"), (renamed, "basket_size"))
    ]
    pd.testing.assert_frame_equal(*found)


def test_columns_named_like_ours(db):
    shop = random_shop(3).rename(columns={"store": "n", "season": "rule", "price": "verdict"})
    source = db.baskets(shop, basket="invoice", item="product")
    rules = source.rules(0.2, by="rule", stratify=["n", "rule"])
    assert list(rules.strata().df())[:8] == ["rule", "lhs", "rhs", "stratum_n", *COUNTS]
    with pytest.raises(corrsql.InputError, match="column 'verdict' of its own"):
        source.rules(0.2, by="verdict", stratify="n")


@pytest.mark.parametrize("stratify", ["store", "basket_size"])
def test_no_rules(db, stratify):
    source = db.baskets(random_shop(3), basket="invoice", item="product")
    rules = source.rules(0.99, stratify=stratify, value="price")
    assert tuple(rules.df())[-len(check.COLUMNS) - 2 :] == (
        *check.COLUMNS,
        "excess",
        "excess_value",
    )
    assert len(rules) == len(rules.strata()) == 0


def test_refusals(db, monkeypatch):
    source = db.baskets(random_shop(3), basket="invoice", item="product")
    with pytest.raises(corrsql.InputError, match="Did you mean 'basket_size'"):
        source.rules(stratify="basketsize")
    with pytest.raises(corrsql.InputError, match="not stratified"):
        source.rules(0.2).strata()
    with pytest.raises(corrsql.InputError, match="No rule of this result"):
        source.rules(0.2, stratify="store").strata("p0", "tea")
    with pytest.raises(corrsql.InputError, match="Every basket has the size 2"):
        db.baskets([["a", "b"], ["c", "d"]] * 3).rules(stratify="basket_size")
    monkeypatch.setattr(counts, "MOST_TERMS", 10)
    with pytest.raises(corrsql.LimitError, match="max_len"):
        source.rules(0.1, stratify="basket_size")


def test_strata_are_saved(db):
    source = db.baskets(random_shop(4), basket="invoice", item="product")
    rules = source.rules(0.1, by="season", stratify="store")
    rules.save("weekly")
    first = rules.df().iloc[0]
    for chosen in ({}, {"top": 3}, {"lhs": first.lhs, "rhs": first.rhs}):
        fresh = rules.strata(**chosen).df()
        assert len(fresh)
        pd.testing.assert_frame_equal(db.result("weekly").strata(**chosen).df(), fresh)


def test_a_large_result_saves_the_strata_of_its_confounded_rules_first(db, monkeypatch):
    monkeypatch.setattr(tables, "MOST_SAVED", 9)
    rules = db.baskets(random_shop(3), basket="invoice", item="product").rules(stratify="store")
    rules.save("weekly")
    saved = db.result("weekly")
    assert noted(rules)["strata_saved"] == {"rules": 2}
    assert "strata_saved" in noted(saved) and saved.summary.notes == rules.summary.notes
    verdicts = {(*row.lhs, "→", *row.rhs): row.verdict for row in rules.df().itertuples()}
    kept = [verdicts[*row.lhs, "→", *row.rhs] for row in saved.strata().df().itertuples()]
    assert len(kept) == 8 and set(kept) <= {"reverses", "vanishes"}
    with pytest.raises(corrsql.InputError, match="not among them"):
        saved.strata(*rules.df().iloc[-1][["lhs", "rhs"]])
