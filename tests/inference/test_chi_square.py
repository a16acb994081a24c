import numpy as np
import pandas as pd
import pytest
from scipy import stats

from corrsql.engine.templates import macros


def tail(connection, cases, df="df"):
    chi_square = macros("inference/chi_square")
    connection.register("cases", cases)
    select = f"SELECT {chi_square.chi_square_tail('statistic', df)} FROM cases"
    return [row[0] for row in connection.execute(select).fetchall()]


@pytest.mark.parametrize("df", [1, 2, 3, 4, 5, 10, 33, 99, 100, 1999, 5000, 100_001])
def test_equals_scipy_from_the_centre_to_the_far_tail(connection, df):
    levels = np.concatenate([1 - np.logspace(-12, -1, 23), np.logspace(-0.1, -290, 400)])
    cases = pd.DataFrame({"statistic": stats.chi2.isf(levels, df), "df": df})
    expected = stats.chi2.sf(cases.statistic, df)
    np.testing.assert_allclose(tail(connection, cases), expected, rtol=1e-9)


def test_the_short_form_for_one_degree_of_freedom(connection):
    cases = pd.DataFrame({"statistic": np.concatenate([np.logspace(-20, 3.1, 500), [77.9, 78.1]])})
    expected = stats.chi2.sf(cases.statistic, 1)
    np.testing.assert_allclose(tail(connection, cases, df=1), expected, rtol=1e-12)


def test_the_edges(connection):
    cases = connection.sql("""
        FROM (VALUES (0e0, 3), (-1e-17, 1), ('inf'::DOUBLE, 4), (1e14, 7), (1e-300, 5000),
                     ('nan'::DOUBLE, 2), (NULL, 2), (1, 0), (1, NULL)) AS t(statistic, df)
    """)
    assert tail(connection, cases) == [1, 1, 0, 0, 1, None, None, None, None]
