"""What is known about each measure. The formulas themselves are in sql/measures/formulas.sql."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from corrsql.engine import render

# "itemset": any itemset. "pair": only a 2x2 table. "rule": a 2x2 table whose sides cannot swap.
Takes = Literal["itemset", "pair", "rule"]


@dataclass(frozen=True)
class Measure:
    name: str
    formula: str
    description: str
    # Those of PROPERTIES that hold.
    properties: str
    takes: Takes = "itemset"
    # "further" is for a statistic with no sign, which grows on both sides of independence.
    better: Literal["higher", "lower", "further"] = "higher"
    # What it reads of an itemset, beyond its count.
    needs: tuple[str, ...] = ("log_ep",)
    # Where a search can prune by it: there it never gets worse as the count moves further from
    # what is expected.
    prunes: tuple[str, ...] = ("positive", "negative")
    # Whether two items that are each seen once, together, get the best score that a pair can.
    favours_coincidences: bool = False

    @property
    def symmetric(self) -> bool:
        return self.takes != "rule"


@lru_cache(maxsize=512)
def formula_sql(
    name: str, *, cc: Any = None, negative: Any = False, of_itemset: bool = False
) -> str:
    """A self-contained expression over a 2x2 table's counts, or an itemset's count and margins."""
    of_two = name in MEASURES and MEASURES[name].takes != "itemset"
    sql = render(
        "measures/expression",
        name=name,
        cc=cc,
        negative=negative,
        of_itemset=of_itemset,
        of_two=of_two,
    )
    return " ".join(sql.split())


PROPERTIES = {
    "P1": "It has one constant value whenever the items are independent.",
    "P2": "It rises with the count, when the items' own counts stay the same.",
    "P3": "It falls as one item gets commoner, when the other counts stay the same.",
    "P4": "It cannot grow without limit as the support nears 0, at a fixed length.",
    "P5": "It moves towards independence when an independent item is added.",
    "P6": "Its lower bound is lowest where the support is least.",
    "P7": "It moves away from independence as the sample grows, when the supports stay the same.",
    "AP1": "It stays the same when presence and absence are exchanged.",
    "AP2": "It stays the same when baskets with neither side are added.",
    "AP3": "It stays the same when a row or a column of the 2x2 table is scaled.",
}

_WALD_ESTIMATES: tuple[tuple[str, str, str, Takes], ...] = (
    ("odds_ratio", "1/f11 + 1/f10 + 1/f01 + 1/f00", "AP1", "pair"),
    ("relative_risk", "1/f11 − 1/f1+ + 1/f01 − 1/f0+", "", "rule"),
)

_MEASURES = (
    Measure("support", "tp", "The share of baskets that hold all the items.", "P2 P4 P6", needs=()),
    Measure(
        "confidence",
        "f11 / f1+",
        "The share of the baskets with the left side that also hold the right side.",
        "P2 P4 P6 AP2",
        takes="rule",
        favours_coincidences=True,
    ),
    Measure(
        "lift",
        "tp / ep",
        "How many times as often the items meet as independent items would.",
        "P1 P2 P3 P6",
        favours_coincidences=True,
    ),
    Measure(
        "leverage",
        "tp − ep",
        "The share of baskets that hold the items, less the share expected by chance.",
        "P1 P2 P3 P4 P5 P6 AP1",
    ),
    Measure(
        "likelihood_ratio",
        "s·n·[tp·ln(tp/ep) + (1−tp)·ln((1−tp)/(1−ep))]",
        "The evidence that the items meet more (or, if negative, less) often than by chance.",
        "P1 P2 P3 P4 P5 P6 P7",
    ),
    Measure(
        "any_confidence",
        "tp / the least support",
        "The share of the rarest item's baskets that hold all the items.",
        "P2 P4 P6 AP2",
        needs=("least_count",),
        favours_coincidences=True,
    ),
    Measure(
        "all_confidence",
        "tp / the greatest support",
        "The share of the commonest item's baskets that hold all the items.",
        "P2 P4 P6 AP2",
        needs=("greatest_count",),
        favours_coincidences=True,
    ),
    Measure(
        "bond",
        "tp / P(any of the items)",
        "The share of the baskets with any of the items that hold them all; Jaccard's index.",
        "P2 P3 P4 P6 AP2",
        needs=("any_count",),
        favours_coincidences=True,
    ),
    Measure(
        "simplified_chi_square",
        "s·n·(tp−ep)² / ep",
        "The term of Pearson's χ² for the baskets that hold all the items, with a sign.",
        "P1 P2 P3 P5 P6 P7",
        favours_coincidences=True,
    ),
    Measure(
        "probability_ratio",
        "ln(tp/ep)",
        "The natural log of the lift.",
        "P1 P2 P3 P6",
        favours_coincidences=True,
    ),
    Measure(
        "bcpnn",
        "ln((tp+cc) / (ep+cc))",
        "The log of the lift, shrunk towards 0 where the counts are small.",
        "P1 P2 P3 P4 P5 P6 P7",
    ),
    Measure(
        "scwcc",
        "s·n·(tp−ep)² / (ep+cc)",
        "The simplified χ² with a continuity correction, which damps coincidences.",
        "P1 P2 P3 P4 P5 P6 P7",
    ),
    Measure(
        "is_measure",
        "tp / √ep",
        "The geometric mean of the lift and the support; for a pair, the cosine.",
        "P2 P3 P6 AP2",
        favours_coincidences=True,
    ),
    Measure(
        "two_way_support",
        "tp·ln(tp/ep)",
        "The support times the log of the lift.",
        "P1 P3 P4 P5",
        prunes=("positive",),
    ),
    Measure(
        "scws",
        "s·n·tp·(tp−ep)² / ep",
        "The support times the simplified χ².",
        "P1 P3 P5 P7",
        prunes=("positive",),
    ),
    Measure(
        "phi",
        "(f11·f00 − f10·f01) / √(f1+·f0+·f+1·f+0)",
        "Pearson's correlation between the two sides.",
        "P1 P2 P3 P4 P6 AP1",
        takes="pair",
        favours_coincidences=True,
    ),
    Measure(
        "relative_risk",
        "(f11/f1+) / (f01/f0+)",
        "The right side's rate with the left side over its rate without; the PRR of drug safety.",
        "P1 P2 P3 P6",
        takes="rule",
        favours_coincidences=True,
    ),
    Measure(
        "odds_ratio",
        "f11·f00 / (f10·f01)",
        "The right side's odds with the left side over its odds without; the ROR of drug safety.",
        "P1 P2 P3 P6 AP1 AP3",
        takes="pair",
        favours_coincidences=True,
    ),
    Measure(
        "conviction",
        "f1+·f+0 / (n·f10)",
        "How many times as often the rule would fail if its sides were independent.",
        "P1 P2 P3 P6",
        takes="rule",
        favours_coincidences=True,
    ),
    Measure(
        "added_value",
        "f11/f1+ − f+1/n",
        "The confidence less the right side's support.",
        "P1 P2 P3 P4 P6",
        takes="rule",
        favours_coincidences=True,
    ),
    Measure(
        "kulczynski",
        "(f11/f1+ + f11/f+1) / 2",
        "The mean of the confidences in the two directions.",
        "P2 P3 P4 P6 AP2",
        takes="pair",
        favours_coincidences=True,
    ),
    Measure(
        "zhang",
        "(f11·f00 − f10·f01) / max(f11·f0+, f01·f1+)",
        "Zhang's measure: the relative risk, mapped onto −1 to 1.",
        "P1 P2 P3 P4 P6",
        takes="rule",
        favours_coincidences=True,
    ),
    Measure(
        "certainty",
        "(f11/f1+ − f+1/n) / (f+0/n)",
        "The added value, as a share of the most that it could be.",
        "P1 P2 P3 P4 P6",
        takes="rule",
        favours_coincidences=True,
    ),
    Measure(
        "chi_square",
        "n·phi²",
        "Pearson's χ² for the 2x2 table, with no continuity correction.",
        "P1 P4 P7 AP1",
        takes="pair",
        better="further",
        favours_coincidences=True,
    ),
    Measure(
        "chi_square_yates",
        "n·max(abs(f11·f00 − f10·f01) − n/2, 0)² / (f1+·f0+·f+1·f+0)",
        "Pearson's χ² with Yates's continuity correction, as in Evans's rule for drug safety.",
        "P1 P4 AP1",
        takes="pair",
        better="further",
        prunes=(),
    ),
    Measure(
        "g_test",
        "2·Σ f·ln(f / its expected value)",
        "Dunning's G² for the 2x2 table.",
        "P1 P4 P7 AP1",
        takes="pair",
        better="further",
    ),
    Measure(
        "fisher_p",
        "P(a count at least this extreme, given the margins)",
        "The p-value of Fisher's exact test, one-sided in the direction searched.",
        "P4 AP1",
        takes="pair",
        better="lower",
    ),
    Measure(
        "log_fisher_p",
        "ln(fisher_p)",
        "The natural log of Fisher's p-value, which stays exact where the p-value underflows.",
        "P4 AP1",
        takes="pair",
        better="lower",
    ),
    *(
        Measure(
            f"{estimate}_{end}",
            f"{estimate}·exp({sign}1.96·√({variance}))",
            f"The {word} 95% limit of the {estimate.replace('_', ' ')}, by Wald's method.",
            properties,
            takes=takes,
            prunes=(),
            favours_coincidences=end == "high" or takes == "rule",
        )
        for estimate, variance, properties, takes in _WALD_ESTIMATES
        for end, sign, word in (("low", "−", "lower"), ("high", "+", "upper"))
    ),
    Measure(
        "ic",
        "bcpnn / ln 2",
        "The information component of drug safety: BCPNN in bits.",
        "P1 P2 P3 P4 P5 P6 P7",
    ),
    Measure(
        "ic025",
        "ic − 3.3·(count+0.5)^−0.5 − 2·(count+0.5)^−1.5",
        "The lower 95% limit of the information component, by Norén's approximation.",
        "P2 P3 P4 P6",
    ),
)

MEASURES = {measure.name: measure for measure in _MEASURES}
# Those that take an itemset of any length.
GENERAL = [name for name, measure in MEASURES.items() if measure.takes == "itemset"]
# Only `pairs` has these, and only when asked by name: they rest on a prior fitted to all the pairs.
SHRUNK = {
    name: Measure(name, formula, description, "", takes="pair", prunes=())
    for name, formula, description in (
        ("ebgm", "exp(E[ln lift])", "The lift, shrunk by a prior that is fitted to all the pairs."),
        ("eb05", "P(lift < eb05) = 0.05", "The lower limit of EBGM. From 2 up, it is a signal."),
        ("eb95", "P(lift < eb95) = 0.95", "The upper limit of EBGM."),
    )
}
ALSO_CALLED = {
    "prr": "relative_risk",
    "ror": "odds_ratio",
    "jaccard": "bond",
    "cosine": "is_measure",
    "zhangs_metric": "zhang",
}
