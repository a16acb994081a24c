"""Baskets of few items as bit masks: see sql/transactions/basket_masks.sql."""

from typing import Any, NamedTuple, Self

from corrsql.engine import Steps, Table

_STEP = "transactions/basket_masks"
PLACES_A_WORD = 63


class BasketMasks(NamedTuple):
    # grp, weight, and the words of `items`. No two rows are equal.
    baskets: Table
    places: Table
    width: int

    @classmethod
    def of(cls, steps: Steps, lines: Table, shape: Any, items: Table, width: int) -> Self:
        """The baskets are a view."""
        places = steps.table(f"{_STEP}.places", items=items, width=width)
        baskets = steps.view(
            f"{_STEP}.merged", lines=lines, shape=shape, places=places, width=width
        )
        return cls(baskets, places, width)

    def as_lists(self, steps: Steps) -> Table:
        return steps.view(f"{_STEP}.baskets_as_lists", **self._asdict())
