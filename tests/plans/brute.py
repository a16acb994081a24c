"""The measures in plain Python, and every search by listing all that there is."""

import math
from collections import Counter
from itertools import combinations

from scipy.stats import hypergeom

from tests.oracle import frequent


def _times_log(weight, above, below):
    return weight * math.log(above / below) if weight else 0


def _over(above, below):
    return above / below if below else math.inf if above else None


def score(name, count, margins, n, any_count=None):
    """A measure of the itemset whose items have these counts."""
    tp, ep, cc = count / n, math.prod(margins) / n ** len(margins), 0.5 / n
    sign = (tp > ep) - (tp < ep)
    f11, f10, f01 = count, margins[0] - count, margins[1] - count
    f00 = n - f11 - f10 - f01
    edges = margins[0] * margins[1] * (n - margins[0]) * (n - margins[1])
    return {
        "support": lambda: tp,
        "any_confidence": lambda: count / min(margins),
        "all_confidence": lambda: count / max(margins),
        "bond": lambda: count / (any_count or f11 + f10 + f01),
        "lift": lambda: tp / ep,
        "leverage": lambda: tp - ep,
        "simplified_chi_square": lambda: sign * n * (tp - ep) ** 2 / ep,
        "likelihood_ratio": lambda: (
            sign * (_times_log(count, tp, ep) + _times_log(n - count, 1 - tp, 1 - ep))
        ),
        "bcpnn": lambda: math.log((tp + cc) / (ep + cc)),
        "scwcc": lambda: sign * n * (tp - ep) ** 2 / (ep + cc),
        "is_measure": lambda: tp / math.sqrt(ep),
        "two_way_support": lambda: _times_log(tp, tp, ep),
        "scws": lambda: sign * n * tp * (tp - ep) ** 2 / ep,
        "phi": lambda: (f11 * f00 - f10 * f01) / math.sqrt(edges),
        "chi_square": lambda: n * (f11 * f00 - f10 * f01) ** 2 / edges,
        "odds_ratio": lambda: _over(f11 * f00, f10 * f01),
        "conviction": lambda: _over(margins[0] * (n - margins[1]), n * f10),
        "added_value": lambda: count / margins[0] - margins[1] / n,
        "fisher_p": lambda: (
            hypergeom.sf(count - 1, n, *margins) if sign > 0 else hypergeom.cdf(count, n, *margins)
        ),
    }[name]()


def tables(baskets, sign):
    """(lhs, rhs) -> (count, lhs_count, rhs_count), both ways round, for pairs of this sign."""
    counts = Counter(frequent(baskets, 1, 2))
    items = sorted(itemset[0] for itemset in counts if len(itemset) == 1)
    found = {}
    for one, other in combinations(items, 2):
        count, a, b = counts[one, other], counts[one,], counts[other,]
        if sign * (count * len(baskets) - a * b) > 0:
            found[one, other], found[other, one] = (count, a, b), (count, b, a)
    return found


def scored_itemsets(baskets, name, min_count, max_len):
    counts, held = frequent(baskets, min_count, max_len), [set(basket) for basket in baskets]
    return {
        itemset: score(
            name,
            count,
            [counts[item,] for item in itemset],
            len(baskets),
            name == "bond" and sum(not basket.isdisjoint(itemset) for basket in held),
        )
        for itemset, count in counts.items()
        if len(itemset) > 1
    }


def fully_correlated(scores, threshold):
    kept = set()
    for itemset in sorted(scores, key=len):
        subsets = combinations(itemset, len(itemset) - 1)
        if scores[itemset] >= threshold and (len(itemset) == 2 or kept.issuperset(subsets)):
            kept.add(itemset)
    return kept


def between(scores, place):
    """A threshold that about `place` of these scores pass, and that none of them is near."""
    distinct = sorted({round(value, 7) for value in scores if math.isfinite(value)}, reverse=True)
    place = min(place, len(distinct) - 1)
    return (distinct[place - 1] + distinct[place]) / 2 if place else distinct[0] - 1
