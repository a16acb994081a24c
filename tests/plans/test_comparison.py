import pandas as pd
import pytest

from corrsql import InputError
from corrsql.synthetic.causal import CauseAndEffect
from tests.oracle import random_baskets


def test_comparison_equals_the_rankings(db):
    opened = db.baskets(random_baskets(5)[0])
    found = {
        name: opened.correlated(name, top=10, max_len=3).df() for name in ("leverage", "bcpnn")
    }
    ranked = {name: list(map(tuple, frame.itemset)) for name, frame in found.items()}
    truth = [list(ranked["leverage"][place])[::-1] for place in (0, 2, 7)] + [["no", "such"]]

    compared = opened.compare_measures(list(found), top=10, max_len=3, truth=truth).df()
    assert list(compared.measure) == list(found)
    assert list(compared.mean_count) == [frame["count"].mean() for frame in found.values()]
    assert list(compared.mean_length) == [frame.length.mean() for frame in found.values()]
    shared = len(set(ranked["leverage"]) & set(ranked["bcpnn"])) / 10
    assert list(compared.overlap_leverage) == [1, shared]
    assert compared.precision_at_k[0] == 2 / 4
    assert compared.mean_average_precision[0] == pytest.approx((1 + 2 / 3 + 3 / 8) / 4)


def test_comparison_of_pairs_by_group(stores):
    opened = stores({"north": random_baskets(1)[0], "south": random_baskets(5)[0]})
    compared = opened.compare_measures(["phi", "mine=count"], top=3, max_len=2, by="store").df()
    assert list(compared.store) == ["north", "north", "south", "south"]
    assert list(compared.measure) == ["phi", "mine"] * 2
    assert set(compared.mean_length) == {2}


@pytest.mark.filterwarnings("ignore::corrsql.DataWarning")
@pytest.mark.parametrize(
    ("verb", "options"),
    [("pairs", {}), ("correlated", {"max_len": 3}), ("fully_correlated", {"maximal": False})],
)
def test_an_item_is_never_found_with_its_own_category(db, verb, options):
    baskets = [["ale", "brie"]] * 6 + [["lager", "edam"]] * 4 + [["soap"]] * 9
    aisles = {"ale": "beer", "lager": "beer", "brie": "cheese", "edam": "cheese", "soap": "home"}
    taxonomy = pd.DataFrame(aisles.items(), columns=["item", "aisle"])
    found = getattr(db.baskets(baskets), verb)(taxonomy=taxonomy, **options).df()
    sets = found.itemset if "itemset" in found else zip(found.lhs, found.rhs, strict=True)
    named = [{name.rpartition("=")[2] for name in itemset} for itemset in sets]
    assert {"beer", "cheese"} in named
    assert {"ale", "cheese"} in named
    assert not any({item, aisle} <= one for one in named for item, aisle in aisles.items())


def test_the_simulation_plants_what_it_says(db):
    simulation = CauseAndEffect(baskets=20_000, items=12, links=6, seed=3)
    lines, causes = simulation.lines(), simulation.causes()
    pd.testing.assert_frame_equal(lines, CauseAndEffect(20_000, 12, 6, seed=3).lines())
    assert lines.basket.nunique() == 20_000

    chains = [[cause, effect] for cause, effect in zip(causes.cause, causes.effect, strict=True)]
    for chain in chains:
        chains += [[*chain, effect] for effect in causes.effect[causes.cause == chain[-1]]]
    on_a_chain = {
        tuple(sorted(item for place, item in enumerate(chain) if taken >> place & 1))
        for chain in chains
        for taken in range(2 ** len(chain))
    }
    assert set(map(tuple, simulation.truth().itemset)) == {s for s in on_a_chain if len(s) > 1}

    found = db.baskets(lines, basket="basket", item="item").pairs(alpha=0.01).df()
    strong = causes[causes.probability > 0.2]
    planted = {tuple(sorted(link)) for link in zip(strong.cause, strong.effect, strict=True)}
    assert planted
    assert planted <= set(zip(found.lhs, found.rhs, strict=True))
    with pytest.raises(InputError, match="links must be at most 3"):
        CauseAndEffect(items=3, links=4)
