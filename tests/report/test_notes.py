"""The words of the notes that choose among them, or write a fact in a way of their own."""

import pytest

from corrsql.notes import Note
from corrsql.report.notes import sentence

SEARCHED = Note("hypotheses", total=1225, by_length={}, grouped=False, by_customer=False)
CHANCE = {"rows": 100, "alpha": 0.05, "searched": SEARCHED}
NEAREST = {"support": 0.2, "grouped": False}
ITEM, PAIR = Note("commonest_item", among=None), Note("commonest_pair", among=None)
WORDS = {
    "Of the 100 found, none beats chance": Note("beat_chance", beating=0, **CHANCE),
    "Of the 100 found, 3 beat chance": Note("beat_chance", beating=3, **CHANCE),
    "best 3, of 6": Note("kept_of_found", top=3, found=6, grouped=False),
    "causes: basket_size, store.": Note("tried", columns=["basket_size", "store"], third=False),
    "not items: 'row', 'name'": Note("not_record_items", columns=["row", "name"]),
    "such as 'jam'": Note("items_absent", item="jam"),
    "17,189 pairs": Note("priors", pairs=17_189),
    "the best has 0.667": Note("none_confident", best=2 / 3),
    "commonest item, 'c', has a count of 6": Note(
        "nothing_frequent", best=ITEM, items=["c"], count=6, **NEAREST
    ),
    "commonest pair, 'a' and 'b', has a count of 2": Note(
        "nothing_frequent", best=PAIR, items=["a", "b"], count=2, **NEAREST
    ),
    "Of 1,225 sets of items in 5 or more baskets, 3 passed": Note(
        "sifted", sets=1225, least_count=5, longer="", found=3, best="", searched=SEARCHED
    ),
    "9 could be chance; 2 could be chance once each customer counts as one": Note(
        "set_aside", sets={"habit": 2, "chance": 9}
    ),
    "7 to store, 2 to season": Note("confounders", causes=[(["store"], 7), (["season"], 2)]),
}


@pytest.mark.parametrize("words", WORDS)
def test_a_note_is_put_in_words(words):
    assert words in sentence(WORDS[words])
