"""How many frequent itemsets there would be, if the items were independent."""

from collections.abc import Iterator, Sequence
from math import log

_STEPS = 48


def itemsets_led(supports: Sequence[float], least: float, longest: int | None) -> Iterator[float]:
    """For each item, the frequent itemsets that it makes with items before it in the list.

    A set is frequent if its items' log supports add up to little enough. So this counts the ways
    to fill a knapsack, in whole steps.
    """
    step = -log(min(least, 0.999)) / _STEPS
    # By length, and by the steps that they take. Without a limit, the lengths are not told apart.
    sets = [[float(length == 0)] + [0.0] * _STEPS for length in range(longest or 1)]
    for support in supports:
        taken = min(round(-log(support) / step), _STEPS)
        with_item = [[0.0] * taken + row[: _STEPS + 1 - taken] for row in sets]
        yield sum(map(sum, with_item))
        longer = [[0.0] * (_STEPS + 1), *with_item[:-1]] if longest else with_item
        sets = [
            [min(one + other, 1e18) for one, other in zip(*rows, strict=True)]
            for rows in zip(sets, longer, strict=True)
        ]
