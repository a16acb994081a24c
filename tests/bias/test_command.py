import subprocess
import sys

import pytest

QUERY = "SELECT drug, avg(days) FROM 'trial.csv' GROUP BY drug"


@pytest.fixture
def bias(trial, tmp_path):
    trial[["drug", "age", "fit", "days"]].to_csv(tmp_path / "trial.csv", index=False)

    def run(*arguments):
        command = [sys.executable, "-m", "corrsql", "bias", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_the_account_speaks_of_options_and_can_be_written_as_a_page(bias, tmp_path):
    done = bias(QUERY, "-o", "page.html")
    assert "the second assumes that age came before drug" in done.stdout.splitlines()[0]
    assert "--covariates 'age'" in done.stdout
    assert "--covariates '' --mediators 'age'" in done.stdout
    assert "<svg" in (tmp_path / "page.html").read_text()


def test_one_table_as_csv(bias):
    done = bias(QUERY, "--covariates", "age,fit", "--mediators", "", "--table", "responsibility")
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == ["covariate", "age", "fit"]


def test_the_rewritten_query(bias, connection, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sql = bias(QUERY, "--covariates", "age", "--sql").stdout
    (_, new), (_, old) = connection.sql(sql).fetchall()
    assert new - old == pytest.approx(-1, abs=0.1)


def test_the_method_population_and_cluster_are_options(bias):
    arguments = "--covariates", "age", "--method", "weighting", "--population", "treated"
    done = bias(QUERY, *arguments, "--cluster", "", "--table", "covariate_balance")
    header, row = done.stdout.splitlines()
    assert header == "covariate,before,after"
    assert abs(float(row.split(",")[2])) < 0.01 < abs(float(row.split(",")[1]))


def test_a_mistake_is_one_message(bias):
    done = bias("SELECT 1")
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
