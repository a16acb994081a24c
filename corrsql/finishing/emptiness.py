"""Says why a search found nothing."""

from dataclasses import replace

from corrsql.analysis.lineage import without_relatives
from corrsql.engine import Run
from corrsql.mining.census import Census
from corrsql.mining.encoding import Focus, basket_lists, encode
from corrsql.mining.itemsets import mine
from corrsql.mining.tree import Goal

# Looking at every pair, with no threshold, could cost far more than the search did.
_ITEMS_EXAMINED = 200


def why_nothing_is_frequent(run: Run, census: Census, focus: Focus, length: int) -> str:
    """The support of the commonest itemset of `length` that the search could have found."""
    groups = run.table("finishing/no_threshold", groups=census.groups)
    unbounded = replace(census, groups=groups, least_count=1)
    encoded = encode(run, unbounded, replace(focus, commonest=_ITEMS_EXAMINED))
    goal = Goal(max_len=length, narrow=without_relatives(run, encoded))
    best = run.row(
        "finishing/commonest",
        itemsets=mine(run, encoded, basket_lists(run, encoded), goal).table,
        groups=census.groups,
        length=length,
        **encoded.form,
    )
    if best is None and not census.items:
        return "No basket holds an item."
    if best is None and encoded.required_count:
        return "No basket holds all of the items in `contains`."
    among = f" among the {_ITEMS_EXAMINED} commonest items" * (census.tally.rows > _ITEMS_EXAMINED)
    if best is None:
        return (
            f"No basket holds two items that could make a rule{among}. Is `basket` the right "
            "column?"
        )
    what = "the itemset in `contains`" if encoded.required_count else "the commonest item"
    if length == 2 and not encoded.required_count:
        what = f"the commonest pair{among}"
    if census.grouped:
        what += " of the group that comes nearest"
    return (
        f"Nothing is frequent enough: {what}, {' and '.join(map(repr, best.names))}, has a count "
        f"of {best.count:,} and a support of {best.support:.3g}. Lower min_support or min_count."
    )
