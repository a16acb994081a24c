import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import corrsql
from corrsql.measures import MEASURES, PROPERTIES


def test_the_docs_hold_the_registry():
    page = (Path(__file__).parents[2] / "docs" / "measures.md").read_text(encoding="utf-8")
    for one in MEASURES.values():
        cells = f"`{one.name}`", one.formula, one.takes, one.properties, one.description
        assert f"| {' | '.join(cells)} |" in page
    for name, meaning in PROPERTIES.items():
        assert f"| {name} | {meaning} |" in page


def test_the_command_pipes_the_same_rows():
    command = [sys.executable, "-m", "corrsql", "measures", "--support", "0.2", "--length", "3"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    piped = pd.read_csv(io.StringIO(done.stdout))
    described = corrsql.describe_measures(support=0.2, length=3)
    assert list(piped.measure) == list(MEASURES)
    pd.testing.assert_series_equal(piped.upper_bound, described.upper_bound)
    assert "For rare patterns" in done.stderr


def test_the_chart_shows_the_support_that_each_measure_favours():
    chart = corrsql.plot_bounds().to_dict()
    curves = pd.DataFrame(chart["data"].get("values") or next(iter(chart["datasets"].values())))
    upper = curves[curves.bound == "upper"]
    peaks = upper.loc[upper.groupby("measure").score.idxmax()].sort_values("support")
    assert list(peaks.measure) == [
        "bcpnn",
        "scwcc",
        "likelihood_ratio",
        "two_way_support",
        "leverage",
    ]
    with pytest.raises(corrsql.InputError, match="No bounds are known for phi"):
        corrsql.plot_bounds("phi", length=3)
