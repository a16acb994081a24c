import pandas as pd
import pytest

from corrsql.engine.strategies import forcing


@pytest.fixture(autouse=True)
def small_trials():
    """Small data takes the paths that are otherwise kept for large data."""
    with forcing(trial="yes", gather="as_needed", trials="narrow"):
        yield


@pytest.fixture
def stores(db):
    """Opens lists of baskets, by store, as one table with `store` and a weight `times`."""

    def opened(by_store, times=lambda number: 1, **options):
        rows = [
            (store, number, item, times(number))
            for store, baskets in by_store.items()
            for number, basket in enumerate(baskets)
            for item in basket or [None]
        ]
        frame = pd.DataFrame(rows, columns=["store", "basket", "item", "times"])
        return db.baskets(frame, basket=["store", "basket"], item="item", **options)

    return opened


@pytest.fixture
def groceries(db, data):
    path = data / "baskets" / "groceries.parquet"
    basket, item = pd.read_parquet(path).columns[:2]
    return db.baskets(path, basket=basket, item=item)
