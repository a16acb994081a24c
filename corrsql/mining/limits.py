"""Refuses a search that would explode, before it fills the memory or the disk."""

from math import comb

from corrsql.errors import LimitError

MAX_ITEMSETS = 25_000_000
REMEDIES = "Raise min_support or min_count, set max_len"
_LARGEST_SHOWN = 10**15


def subsets(free: int, room: int | None) -> int:
    """How many sets of at most `room` items can be made of `free` ones, the empty set included."""
    if room is None or room >= free:
        return 1 << free
    return sum(comb(free, size) for size in range(room + 1))


def too_many(what: str, count: int, limit: int, length: int, remedies: str) -> LimitError:
    amount = f"at least {count:,}" if count < _LARGEST_SHOWN else "over a thousand trillion"
    return LimitError(
        f"The search was stopped at level {length}: it would make {amount} {what}, and the limit "
        f"is {limit:,}. {remedies}, or raise max_itemsets."
    )
