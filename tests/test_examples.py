"""The worked examples run on the real data, and leave what they promise."""

import subprocess
import sys
from pathlib import Path

import duckdb

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(script, source, folder):
    command = [sys.executable, EXAMPLES / script, source, folder]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_shop(data, tmp_path):
    assert "TEACUP" in run("shop.py", data / "baskets" / "online_retail.parquet", tmp_path)
    with duckdb.connect(tmp_path / "dashboard.duckdb", read_only=True) as dashboard:
        assert dashboard.sql("SELECT count(*) FROM trend").fetchall() == [(20 * 5,)]
        summary = "SELECT min(excess_value) > 0, max(json_array_length(family_label)) FROM findings"
        ((is_worth_something, largest_family),) = dashboard.sql(summary).fetchall()
        assert is_worth_something
        assert largest_family > 4
    assert (tmp_path / "findings.html").exists()


def test_drug_safety(data, tmp_path):
    run("drug_safety.py", data / "baskets" / "caers.parquet", tmp_path)
    cases = duckdb.read_csv(str(tmp_path / "cases.csv"))
    assert cases.aggregate("count(DISTINCT id)").fetchall() == [(16,)]
    assert "REUMOFAN PLUS" in (tmp_path / "cases.csv").read_text()


def test_the_biased_query(data, tmp_path):
    printed = run("biased_query.py", data / "confounding" / "flights.parquet", tmp_path)
    assert "0.191" in printed
    assert (tmp_path / "carriers.html").exists()
