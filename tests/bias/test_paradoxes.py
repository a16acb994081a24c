"""The scan, on the textbook tables, on planted paradoxes, and where there is none."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import corrsql
from benchmarks.paradoxes import KINDS, is_right, table
from tests.notes import noted

COLUMNS = "treatment value reference outcome covariate naive adjusted verdict p query"


@pytest.mark.parametrize(
    ("file", "known"),
    [
        ("ucb_admissions.csv", ("Gender", "Admit", "Dept")),
        ("kidney_stone.csv", ("treatment", "success", "stone_size")),
        ("covid_delta_uk.parquet", ("vaccine_status", "outcome", "age_group")),
        ("penguins.csv", ("bill_length_mm", "bill_depth_mm", "species")),
    ],
)
def test_the_known_paradox_is_near_the_top_and_its_query_shows_it(db, data, file, known):
    found = db.paradoxes(data / "confounding" / file).df()
    assert list(found) == COLUMNS.split()
    (row,) = (r for r in found[:3].itertuples() if (r.treatment, r.outcome, r.covariate) == known)
    assert row.verdict == "reverses"
    reference = {} if pd.isna(row.reference) else {"reference": row.reference}
    effects = db.bias(row.query, covariates=row.covariate, **reference).effects.df()
    assert effects.difference[:2].tolist() == approx([row.naive, row.adjusted])


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_silent_unless_a_paradox_is_planted(db, kind):
    assert sum(is_right(db, kind, seed) for seed in range(500, 510)) >= 8 + (kind != "summed")


@pytest.fixture
def planted():
    return table("planted", 3, rows=4_000, columns=5)


def test_a_data_frames_query_runs_and_an_erasure_follows_a_reversal(db, planted, rng):
    planted["echo"] = rng.normal(2 * planted.c0)
    result = db.paradoxes(planted, treatment="t")
    found = result.df()
    assert found[["outcome", "verdict"]].to_numpy().tolist() == [
        ["y", "reverses"],
        ["echo", "vanishes"],
    ]
    assert db.bias(found["query"][0], covariates="c0").effects.df().difference[1] == approx(
        -0.4, abs=0.1
    )
    assert "does not tell which figure is right" in str(result)


def test_a_copy_is_no_covariate_and_no_second_finding(db, planted):
    copies = {
        "same": planted.t.map({True: "yes", False: "no"}),
        "cubed": np.exp(planted.y),
        "cents": 100 * planted.y,
    }
    found = db.paradoxes(planted.assign(**copies), outcome=["y", "cents"]).df()
    assert found.query("treatment in ('t', 'same')").covariate.tolist() == ["c0"]
    assert "cubed" not in set(db.paradoxes(planted.assign(**copies), outcome="y").df().covariate)


def test_counts_are_their_rows(db, data):
    rows = pd.read_csv(data / "confounding/ucb_admissions.csv")
    counts = rows.value_counts().reset_index()
    one, other = (
        each.df().drop(columns="query")
        for each in (db.paradoxes(rows), db.paradoxes(counts, weight="count"))
    )
    pd.testing.assert_frame_equal(one, other)


def test_a_cluster_counts_once(db, data):
    rows = pd.read_csv(data / "confounding/kidney_stone.csv")
    repeated = rows.loc[rows.index.repeat(10)].reset_index(names="who")
    plain, clustered = (
        db.paradoxes(repeated, exclude="who", cluster=each).df() for each in (None, "who")
    )
    assert plain.p[0] < 1e-5
    assert clustered.p[0] == approx(db.paradoxes(rows).df().p[0], rel=0.1)


def test_a_page_holds_no_person_and_no_path(db, planted, tmp_path):
    planted.assign(email=np.where(planted.t, "ann@x.org", "bo@x.org")).drop(columns="t").to_csv(
        tmp_path / "a.csv"
    )
    assert "email" not in set(db.paradoxes(tmp_path / "a.csv").df().treatment)
    planted.to_csv(tmp_path / "b.csv", index=False)
    command = [sys.executable, "-m", "corrsql", "paradoxes", tmp_path / "b.csv", "--outcome", "y"]
    subprocess.run([*command, "-o", tmp_path / "page.html"], check=True, capture_output=True)
    page = (tmp_path / "page.html").read_text()
    assert "reverses" in page
    assert tmp_path.name not in page


def test_a_scan_is_saved_whole(db, planted):
    found = db.paradoxes(planted)
    found.save("scan")
    pd.testing.assert_frame_equal(db.result("scan").df(), found.df())


@pytest.mark.parametrize("rows", [1, 50])
def test_columns_that_cannot_be_scanned_are_named(db, rows):
    found = db.paradoxes(
        pd.DataFrame({"same": "a", "tags": [[1]] * rows, "x": np.arange(rows) / 7})
    )
    assert len(found) == 0
    assert "same" in noted(found)["not_scanned"]["columns"]


@pytest.mark.parametrize("columns", [190, 400])
def test_a_wide_table_is_refused_with_the_remedy(db, rng, columns):
    wide = pd.DataFrame(rng.normal(size=(60, columns))).add_prefix("x")
    with pytest.raises(corrsql.LimitError, match="Name an outcome"):
        db.paradoxes(wide)


def test_a_column_that_cannot_be_an_outcome_is_refused(db, planted):
    with pytest.raises(corrsql.InputError, match="two values"):
        db.paradoxes(planted.assign(kind=planted.c0.astype(str)), outcome="kind")


def test_a_time_is_no_outcome(db, planted):
    minutes = (100 * planted.y + 700).astype(int)
    for times in {"hour": planted.y}, {"left": minutes // 60 * 100 + minutes % 60}:
        found = db.paradoxes(planted.assign(**times).drop(columns="y"), treatment="t").df()
        assert found.empty
