import pandas as pd
import pytest

import corrsql
from corrsql.synthetic.quest import Quest


def rows(name, **settings):
    return pd.concat(Quest.named(name, **settings).batches())


@pytest.mark.parametrize(("name", "size"), [("T5.I2.D20K", 5), ("t20i6d20k", 20)])
def test_baskets_have_the_number_and_size_in_their_name(name, size):
    lines = rows(name)
    assert sorted(set(lines["basket"])) == list(range(1, 20_001))
    assert len(lines) / 20_000 == pytest.approx(size, rel=0.05)
    assert lines["item"].between(1, 1000).all()
    assert not lines.duplicated().any()


def test_the_seed_decides_the_rows():
    assert rows("T10.I4.D1K", seed=3).equals(rows("T10.I4.D1K", seed=3))
    assert not rows("T10.I4.D1K", seed=3).equals(rows("T10.I4.D1K", seed=4))


def test_planted_patterns_make_long_itemsets_that_chance_would_not(db):
    lines = rows("T10.I4.D20K")
    shuffled = lines.assign(item=lines["item"].sample(frac=1, random_state=0).to_numpy())
    planted, chance = (
        db.baskets(frame, basket="basket", item="item").itemsets(0.002).df()["length"].max()
        for frame in (lines, shuffled)
    )
    assert planted >= 5
    assert chance <= 2


def test_a_bad_name_shows_a_good_one():
    with pytest.raises(corrsql.InputError, match=r"T10\.I4\.D100K"):
        Quest.named("big")
