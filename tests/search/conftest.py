import pandas as pd
import pytest

from corrsql.search import correlated, pairs


@pytest.fixture(autouse=True)
def small_trials(monkeypatch):
    """Small data takes the paths that are otherwise kept for large data."""
    monkeypatch.setattr(pairs, "_PAIRS_WORTH_A_TRIAL", 0)
    monkeypatch.setattr(pairs, "_LINES_GATHERED_AT_ONCE", 1000)
    monkeypatch.setattr(correlated, "_ITEMS_IN_FIRST_TRIAL", 6)
    monkeypatch.setattr(correlated, "_BEAM_PER_ROW_WANTED", 2)
    monkeypatch.setattr(correlated, "_NARROWEST_BEAM", 10)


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
