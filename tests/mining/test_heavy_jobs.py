"""A job that is too heavy is answered or refused. It neither runs on nor fills the disk."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import corrsql

# The system ends the process after this much work, however busy the machine is.
CPU_SECONDS = 30
JOB = """
import resource, numpy, pandas, corrsql
resource.setrlimit(resource.RLIMIT_CPU, ({seconds}, {seconds}))
db = corrsql.connect(memory_limit="1GB", threads=2)

def visits():
    "Ten customers have 100,000 baskets of ten lines, one a minute."
    select = '''
        SELECT range // 10 AS basket, hash(range) % 20 AS item, basket % 10 AS who,
            TIMESTAMP '2024-01-01' + to_minutes(basket) AS time
        FROM range(1000000)
    '''
    return db.baskets(select, basket="basket", item="item", customer="who", time="time")

def records(rows, values):
    cells = numpy.random.default_rng(0).integers(values, size=(rows, 200))
    return db.baskets(pandas.DataFrame(cells).add_prefix("c"), layout="records")

try:
    print(len({call}))
except corrsql.LimitError:
    print("refused")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on CPU time")
@pytest.mark.parametrize(
    "call",
    [
        "visits().pairs(then='30 days')",
        "records(1000, 4).rules()",
        "records(2000, 3).itemsets()",
    ],
)
def test_an_answer_or_a_refusal(tmp_path, call):
    command = [sys.executable, "-c", JOB.format(seconds=CPU_SECONDS, call=call)]
    environment = os.environ | {"PYTHONPATH": str(Path(corrsql.__file__).parents[1])}
    said = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()
    assert said == "refused" or said.isdigit()


@pytest.fixture(params=["own", "lent"])
def small(request, tmp_path, monkeypatch):
    """A Database with little memory, which spills into the test's folder."""
    monkeypatch.chdir(tmp_path)
    limits = {"memory_limit": "100MB", "threads": 1}
    with duckdb.connect(config=limits) as connection:
        is_lent = request.param == "lent"
        with corrsql.connect(connection) if is_lent else corrsql.connect(**limits) as db:
            yield db


def test_a_search_that_spills_too_much_is_refused_and_frees_the_disk(small, tmp_path, monkeypatch):
    monkeypatch.setattr("corrsql.engine.spill.BYTES_A_ROW", 1, raising=False)
    baskets = small.baskets([list(range(23))] * 3)
    with pytest.raises(corrsql.LimitError, match="min_support"):
        baskets.itemsets()
    assert sum(file.stat().st_size for file in tmp_path.rglob("*")) < 25_000_000
    assert len(baskets.itemsets(max_len=2)) == 23 + 23 * 22 // 2


@pytest.mark.parametrize("small", ["own"], indirect=True)
def test_a_search_may_spill_within_reason(small):
    assert len(small.baskets([list(range(21))] * 3).itemsets()) == 2**21 - 1
