import duckdb
import pandas as pd
import pytest

from corrsql.engine.duck import DuckEngine
from corrsql.measures import Scoring


@pytest.fixture(scope="module")
def engine():
    opened = DuckEngine(duckdb.connect(), lent=False)
    yield opened
    opened.close()


@pytest.fixture(scope="module")
def score(engine):
    """Scores tables (f11, f10, f01, f00) by the SQL itself. The SQL may hold NULL, never NaN."""

    def scored(tables, measures="all", **options):
        f11, f10, f01, f00 = pd.DataFrame(list(tables)).to_numpy().T
        frame = pd.DataFrame(
            {"count": f11, "lhs_count": f11 + f10, "rhs_count": f11 + f01},
        ).assign(n=f11 + f10 + f01 + f00)
        scoring = Scoring.for_rules(measures, **options)
        with engine.run() as run:
            table = scoring.score(run, run.load(frame))
            table = run.table("engine/rows", table=table)
            assert not any(engine.fetch(f"SELECT bool_or(isnan(COLUMNS(*))) FROM {table}")[1][0])
            return run.df("engine/rows", table=table)

    return scored
