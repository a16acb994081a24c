import pandas as pd
import pytest
from typer.testing import CliRunner

import corrsql
from corrsql.cli.app import assembled
from tests.shops import random_shop

COLUMNS = {"basket": "invoice", "item": "product"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    with corrsql.connect(folder / "shop.duckdb") as db:
        for seed, name in enumerate(("may", "june")):
            shop = random_shop(seed)
            shop["day"] = [f"2025-05-{1 + invoice % 28:02}" for invoice in shop["invoice"]]
            shop.to_csv(folder / f"{name}.csv", index=False)
            baskets = db.baskets(folder / f"{name}.csv", **COLUMNS, time="day")
            baskets.rules(0.1, stratify="store").save(name)
        db.baskets([["a"]]).itemsets(min_count=1).save("sets")
    return folder


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("strata may --lhs p0 --rhs p1", lambda db, may: may.strata("p0", "p1")),
        ("recommend may june.csv --top 2", lambda db, may: may.recommend("june.csv", 2)),
        ("recommend may june.csv --fill", lambda db, may: may.recommend("june.csv", fill=True)),
        ("evaluate may june.csv --seed 2", lambda db, may: may.evaluate("june.csv", seed=2)),
        ("changes may june --alpha none", lambda db, may: may.changes("june", alpha=None)),
        ("trend may --period week", lambda db, may: may.trend("week")),
        (
            "report may --filter lift>1 --sort count --ascending --top 3",
            lambda db, may: may.filter("lift > 1").sort("count", True).top(3),
        ),
        ("supporting may --lhs p0 --rhs p1", lambda db, may: may.supporting("p0", "p1")),
        ("changes may june --tolerance 0.3", lambda db, may: may.changes("june", tolerance=0.3)),
        (
            "score may june.csv --weight times --value price",
            lambda db, may: may.score(
                db.baskets("june.csv", **COLUMNS, weight="times"), value="price"
            ),
        ),
    ],
)
def test_a_command_equals_its_method(folder, monkeypatch, command, call):
    monkeypatch.chdir(folder)
    for name in ("found.csv", "expected.csv"):
        (folder / name).unlink(missing_ok=True)
    outcome = CliRunner().invoke(
        assembled(), [*command.split(), "--db", "shop.duckdb", "-o", "found.csv"]
    )
    assert outcome.exit_code == 0, outcome.exception
    with corrsql.connect("shop.duckdb", read_only=True) as db:
        expected = call(db, db.result("may"))
        assert len(expected)
        expected.export("expected.csv")
    # Threads add up a sum of floats in any order, which shows in its last digit.
    pd.testing.assert_frame_equal(pd.read_csv("found.csv"), pd.read_csv("expected.csv"), rtol=1e-12)


def test_itemsets_recommend_nothing(folder):
    outcome = CliRunner().invoke(
        assembled(), ["strata", "sets", "--db", str(folder / "shop.duckdb")]
    )
    assert "neither rules nor pairs" in str(outcome.exception)
