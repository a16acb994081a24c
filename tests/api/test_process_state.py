"""A call leaves the user's process as it found it."""

import gc
import warnings
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

BASKETS = [["tea", "jam", "milk"], ["tea", "jam"], ["soap"]] * 5


class Knot:
    """Garbage that only the collector can free."""

    def __init__(self):
        self.itself = self


@pytest.fixture(params=["itemsets", "rules"])
def result(db, request):
    found = getattr(db.baskets(BASKETS), request.param)()
    found.df()
    return found


@pytest.fixture
def paused():
    gc.disable()
    yield
    gc.enable()


def test_df_collects_nothing_while_the_collector_is_off(result, paused):
    knot = weakref.ref(Knot())
    result.df()
    assert not gc.isenabled()
    assert knot()


def test_df_neither_ages_the_users_objects_nor_resets_the_counts(result, paused):
    for generation in (2, 1, 1, 1):
        gc.collect(generation)
    young = Knot()
    result.df()
    assert gc.get_count()[1:] == (0, 3)
    assert any(each is young for each in gc.get_objects(0))


def test_garbage_is_still_collected_in_a_service_that_calls_df(result):
    thresholds, knots = gc.get_threshold(), []
    gc.collect()
    # Each request's garbage is in use during the call, as a response would be.
    for _ in range(30):
        request = Knot()
        knots.append(weakref.ref(request))
        result.df()
    del request
    gc.collect(1)
    assert sum(knot() is not None for knot in knots) < 15
    assert (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()) == (True, thresholds, 0)


@pytest.fixture(
    params=["drug, avg(cured) FROM trial GROUP BY drug", "regr_slope(cured, dose) FROM trial"]
)
def fit(request, db, connection):
    """Runs an analysis that fits models."""
    rng = np.random.default_rng(0)
    age, dose, cured = rng.normal(size=(3, 600))
    trial = {"age": age, "dose": dose + age, "drug": dose + age > 0, "cured": cured + age}
    connection.from_df(pd.DataFrame(trial)).create("trial")
    return lambda: db.bias(f"SELECT {request.param}", covariates=["age"], method="weighting")


def test_no_deprecated_call_is_made_even_where_its_warning_would_be_hidden(fit, monkeypatch):
    fit()  # What the libraries say as they are imported is not about corrsql.
    said = []

    def warn(message, category=UserWarning, *_, **__):
        said.append(message if isinstance(message, Warning) else category(message))

    monkeypatch.setattr(warnings, "warn", warn)
    fit()
    assert not [each for each in said if isinstance(each, FutureWarning | DeprecationWarning)]


def test_a_deprecation_in_a_fit_is_not_hidden(fit, monkeypatch):
    fit()
    before, validate = list(warnings.filters), BaseEstimator._validate_params

    def deprecated(estimator):
        warnings.warn("An argument is to be removed.", FutureWarning, stacklevel=1)
        return validate(estimator)

    monkeypatch.setattr(BaseEstimator, "_validate_params", deprecated)
    with pytest.warns(FutureWarning):
        fit()
    assert warnings.filters == before
