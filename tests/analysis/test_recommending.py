from collections import Counter
from hashlib import md5

import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import corrsql
from tests.notes import noted
from tests.shops import baskets_of, items_of, random_shop, records

OLD, NEW = random_shop(21, products=14), random_shop(21, baskets=150, products=14)
COLUMNS = {"basket": "invoice", "item": "product"}


def offers(rules, mined, method):
    """Each group's (lhs, item, score), best first."""
    found = {}
    for group, baskets in mined.items():
        rows = [row for row in rules if row["lift"] > 1 and (not group or row["store"] == group[0])]
        sort = "likelihood_ratio" if method == "rules" else "confidence"
        listed = [
            (items_of(row["lhs"]), item, row[sort])
            for row in (rows if method != "popular" else ())
            for item in sorted(items_of(row["rhs"]))
        ]
        if method != "rules":
            counts = Counter(item for basket in baskets for item in basket.items)
            listed += [(set(), item, counts[item] / len(baskets)) for item in sorted(counts)]
        found[group] = sorted(listed, key=lambda offer: -offer[2])
    return found


def chosen(listed, held, top):
    best = {}
    for lhs, item, score in listed:
        if lhs <= held and item not in held:
            best.setdefault(item, score)
    return list(best.items())[:top]


@pytest.mark.parametrize(("verb", "by"), [("rules", None), ("rules", "store"), ("pairs", None)])
def test_filling(db, connection, verb, by):
    connection.from_df(OLD).create("sales")
    options = {"min_count": 20, "by": by} | ({"max_len": 3} if verb == "rules" else {"per_item": 2})
    rules = getattr(db.baskets("sales", **COLUMNS), verb)(**options)
    rules.save("offers")
    listed = offers(records(rules), baskets_of(OLD, by), "filled")
    expected = {
        (basket.invoice, rank): offer
        for group, baskets in baskets_of(NEW, by).items()
        for basket in baskets
        for rank, offer in enumerate(chosen(listed[group], basket.items, 6), 1)
    }
    assert len(expected) == 150 * 6
    for result in (rules, db.result("offers")):
        rows = records(result.recommend(NEW, 6, fill=True))
        assert {(r["basket"], r["rank"]): (r["item"], r["score"]) for r in rows} == expected
        assert {row["lift"] > 1 if row["lhs"] else row["lift"] == 1 for row in rows} == {True}


def test_filling_without_the_mined_baskets(db):
    db.baskets([["a", "b"]] * 3 + [["b"]] + [["c"]] * 4).rules().save("offers")
    found = db.result("offers").recommend([["z"], ["b"]], fill=True)
    rows = found.relation.select("basket, item, score, lhs").fetchall()
    assert rows == [(1, "b", 0.5, []), (1, "a", 0.375, []), (2, "a", 0.75, ["b"])]
    assert "commonest_of_the_rules" in noted(found)


def test_a_sorted_pair_is_scored_in_the_direction_that_it_recommends(db):
    pairs = db.baskets([["a", "b"]] * 3 + [["b"]] + [["c"]] * 4).pairs().sort("confidence")
    assert pairs.recommend([["a"], ["b"]]).df()["score"].tolist() == [1, 0.75]


@pytest.mark.parametrize(("by", "seed"), [(None, 0), ("store", 5)])
def test_evaluate(db, by, seed):
    rules = db.baskets(OLD, **COLUMNS).rules(min_count=30, max_len=3, by=by)
    found = rules.evaluate(NEW, top=2, seed=seed).df()
    assert list(found) == ["method", "hit_rate", "low", "high", "coverage"]
    assert list(found["method"]) == ["rules", "filled", "popular"]
    for row in found.itertuples():
        listed, outcomes = offers(records(rules), baskets_of(OLD, by), row.method), []
        for group, baskets in baskets_of(NEW, by).items():
            for basket in (basket for basket in baskets if len(basket.items) > 1):
                draws = {
                    md5(f"{seed} {basket.invoice} {i}".encode()).hexdigest(): i
                    for i in basket.items
                }
                hidden = draws[min(draws)]
                items = dict(chosen(listed[group], basket.items - {hidden}, 2))
                outcomes.append((hidden in items, bool(items)))
        hits, covered = map(sum, zip(*outcomes, strict=True))
        limits = proportion_confint(hits, len(outcomes), method="wilson")
        assert row[2:] == pytest.approx((hits / len(outcomes), *limits, covered / len(outcomes)))


def test_a_customers_repeated_baskets_widen_the_limits(db):
    rules = db.baskets(OLD, **COLUMNS).rules(min_count=30, max_len=2)
    again = pd.concat(NEW.assign(visit=visit) for visit in range(10))
    columns = {"basket": ["invoice", "visit"], "item": "product"}
    plain, known = (
        rules.evaluate(db.baskets(again, **columns, customer=customer), top=2).df()
        for customer in (None, "invoice")
    )
    assert plain.hit_rate.equals(known.hit_rate)
    assert (known.high - known.low > 1.3 * (plain.high - plain.low)).all()


def test_what_cannot_be_evaluated(db):
    baskets = db.baskets(OLD, **COLUMNS)
    rules = baskets.rules(0.2)
    assert "evaluated_as_mined" in noted(rules.evaluate(baskets))
    with pytest.raises(corrsql.InputError, match="two or more items"):
        rules.evaluate([["p0"], ["p1"]])
    with pytest.raises(corrsql.InputError, match="level="):
        baskets.rules(0.2, taxonomy={"p0": "a"}).evaluate(baskets)


def test_findings_recommend_by_confidence(db):
    offered = db.baskets(OLD, **COLUMNS).findings(stratify="season").recommend(NEW).df()
    assert len(offered)
    assert offered.score.equals(offered.confidence)
