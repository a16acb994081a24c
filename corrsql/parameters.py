"""The one table of parameters, from which the methods, the commands and the macros are made.

A field's `Option` says how it is checked and described. Its place among the fields is its place
in the macro, so a new one goes last, and is listed in `macros/definitions.py`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from corrsql.arguments import Names
from corrsql.option import DEFAULT_FINDINGS, DEFAULT_TOP, Option

MAX_ITEMSETS = 25_000_000
MIN_EFFECT = 1.1
ALGORITHMS = ("auto", "apriori", "apriori_tid", "apriori_hybrid")
CORRECTIONS = ("holm", "bonferroni", "bh", "none")
# Names, "all", and the user's own measures as {name: SQL} or "name=SQL", alone or in a list.
Measures = str | Mapping[str, str] | Iterable[str | Mapping[str, str]] | None


def _search(kind: str, metavar: str | None, text: str, **more: Any) -> Option:
    return Option(kind, "Search", metavar, text, **more)


def _ranking(kind: str, metavar: str | None, text: str, **more: Any) -> Option:
    return Option(kind, "Measures", metavar, text, **more)


def _check(kind: str, metavar: str | None, text: str, **more: Any) -> Option:
    return Option(kind, "Checks", metavar, text, **more)


_LONGEST, _FEWEST = "The most items in a result.", "The least number of baskets."

MinSupport = Annotated[
    float | None, _search("fraction", "SHARE", "The least share of baskets; 0.01, and at least 3.")
]
MinCount = Annotated[int | None, _search("whole", "N", _FEWEST)]
MaxLen = Annotated[int | None, _search("whole", "N", _LONGEST, least=2, nullable=True)]
MinLen = Annotated[int | None, _search("whole", "N", "The fewest items in a result.")]
MinLift = Annotated[float | None, _search("amount", "VALUE", "The least lift.")]
MinCustomers = Annotated[
    int | None, _search("whole", "N", "The least number of different customers.")
]
Across = Annotated[
    str | None,
    _search("name", "COLUMN", "The two sides share no category of this column or level."),
]
Within = Annotated[
    str | None, _search("name", "COLUMN", "All the items share a category of this column or level.")
]
Then = Annotated[
    str | None,
    _search("name", "WHEN", "The right side comes later: next, or as '30 days'.", in_macros=False),
]
MinEffect = Annotated[
    float, _check("amount", "RATIO", "An odds ratio within this factor of 1 is negligible; 1.1.")
]
Lhs = Annotated[Any, _search("side", "ITEM", "An item, or a column, allowed on the left.")]
Rhs = Annotated[Any, _search("side", "ITEM", "An item, or a column, allowed on the right.")]
Algorithm = Annotated[
    str, _search("choice", "NAME", "How to mine:", choices=ALGORITHMS, in_macros=False)
]
Limit = Annotated[int, _search("whole", "N", "The limit at which a runaway search is refused.")]
Sort = Annotated[
    Measures, _ranking("measure", "MEASURE", "What to rank by; see `corrsql measures`.")
]
More = Annotated[Measures, _ranking("measures", "NAMES", "More columns: names, all, or NAME=SQL.")]
Cc = Annotated[float | None, _ranking("amount", "VALUE", "The continuity correction; 0.5 / n.")]
Top = Annotated[int | None, _ranking("whole", "N", "Keep the best N, in each group.")]
Best = Annotated[int | None, _ranking("top", "N", "Keep the best N; 100.", nullable=True)]
PerItem = Annotated[int | None, _ranking("whole", "N", "Keep each item's best N partners.")]
_DIRECTIONS = ("positive", "negative")
Threshold = Annotated[
    float | None, _ranking("number", "VALUE", "Keep all that score this well, in place of the top.")
]
Alpha = Annotated[
    float | None, _check("fraction", "LEVEL", "Keep what is significant by Fisher's test.")
]
Correction = Annotated[str | None, _check("choice", "NAME", "For alpha:", choices=CORRECTIONS)]
Stratify = Annotated[
    Names,
    _check("names", "COLUMN", "Check for Simpson's paradox across this, basket_size or auto."),
]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a source's rows are read as baskets."""

    basket: Annotated[Names, Option("names", "Baskets", "COLUMN", "The basket's id.")] = None
    item: Annotated[Names, Option("names", "Baskets", "COLUMN", "The item.")] = None
    layout: Annotated[
        str | None,
        Option(
            "name",
            "Baskets",
            "NAME",
            "lines (a basket a line), onehot (a column an item) or records (items like sex=f).",
            in_macros=False,
        ),
    ] = None
    where: Annotated[
        str | None,
        Option("name", "Baskets", "SQL", "A condition on the source's rows.", in_macros=False),
    ] = None
    weight: Annotated[
        str | None, Option("name", "Baskets", "COLUMN", "How many times each basket counts.")
    ] = None
    customer: Annotated[Names, Option("names", "Baskets", "COLUMN", "Whoever made the basket.")] = (
        None
    )
    exclude: Annotated[Any, Option("items", "Baskets", "ITEM", "An item to leave out.")] = None
    time: Annotated[
        str | None,
        Option("name", "Baskets", "COLUMN", "The basket's date, or its number in order."),
    ] = None
    time_zone: Annotated[
        str | None,
        Option("name", "Baskets", "ZONE", "Where days are counted; Europe/Paris.", in_macros=False),
    ] = None
    item_where: Annotated[
        str | None,
        Option("name", "Baskets", "SQL", "A row that fails this loses its item.", in_macros=False),
    ] = None
    bins: Annotated[
        Any,
        Option(
            "bins",
            "Baskets",
            "N",
            "For records: ranges a number; 4. Or cuts: age=18,65.",
            in_macros=False,
        ),
    ] = None
    label: Annotated[
        str | None, Option("name", "Baskets", "COLUMN", "The item's name, if the item is a code.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class Mining:
    """What every verb of `Baskets` takes."""

    by: Annotated[Names, _search("names", "COLUMN", "Mine each group on its own.")] = None
    taxonomy: Annotated[
        object, _search("name", "SOURCE", "A table or file of the items' parents.", in_macros=False)
    ] = None
    level: Annotated[
        str | int | Iterable[str | int] | None,
        _search("names", "NAME", "A level of the taxonomy to mine.", in_macros=False),
    ] = None
    value: Annotated[
        Names, _ranking("names", "COLUMN", "Sum this over the items; several multiply.")
    ] = None


@dataclass(frozen=True)
class Itemsets(Mining):
    """The sets of items that are often in one basket, most frequent first.

    With neither `min_support` nor `min_count`, an itemset needs 1% of the baskets and at least 3.
    A search for more than `max_itemsets` is refused with a `LimitError`.
    """

    min_support: MinSupport = None
    _: KW_ONLY
    min_count: MinCount = None
    max_len: Annotated[int | None, _search("whole", "N", _LONGEST)] = None
    kind: Annotated[
        str, _search("choice", "KIND", "Which itemsets:", choices=("all", "closed", "maximal"))
    ] = "all"
    contains: Annotated[Any, _search("items", "ITEM", "An item that each itemset holds.")] = None
    algorithm: Algorithm = "auto"
    sort: Sort = None
    measures: More = None
    cc: Cc = None
    top: Top = None
    max_itemsets: Limit = MAX_ITEMSETS
    min_len: MinLen = None


@dataclass(frozen=True)
class Sequences(Mining):
    """The sequences of itemsets that many customers buy in order, most frequent first.

    The baskets need a `customer` and a `time`. With neither `min_support` nor `min_count`, a
    sequence needs 1% of the customers and at least 3. It takes one `level`, and no `value`.
    """

    min_support: Annotated[
        float | None, _search("fraction", "SHARE", "The least share of customers; 0.01.")
    ] = None
    _: KW_ONLY
    min_count: Annotated[int | None, _search("whole", "N", "The least number of customers.")] = None
    min_steps: Annotated[int | None, _search("whole", "N", "The fewest steps.")] = None
    min_len: MinLen = None
    max_len: Annotated[int | None, _search("whole", "N", _LONGEST)] = None
    min_gap: Annotated[Any, _search("name", "TIME", "The least time between two steps.")] = None
    max_gap: Annotated[Any, _search("name", "TIME", "The greatest, such as '30 days'.")] = None
    top: Top = None
    max_itemsets: Limit = 1_000_000


@dataclass(frozen=True)
class Rules(Mining):
    """Association rules, best first: baskets with these items tend to hold those too.

    The thresholds are those of `itemsets`, and `max_len` counts the items of both sides.
    """

    min_support: MinSupport = None
    _: KW_ONLY
    min_count: MinCount = None
    min_confidence: Annotated[float, _search("fraction", "SHARE", "The least confidence.")] = 0
    max_len: MaxLen = None
    max_rhs: Annotated[int | None, _search("whole", "N", "The most items on the right.")] = None
    lhs: Lhs = None
    rhs: Rhs = None
    nonredundant: Annotated[
        bool, _check("flag", None, "Drop a rule when a simpler one is as confident.")
    ] = False
    algorithm: Algorithm = "auto"
    sort: Sort = "likelihood_ratio"
    measures: More = None
    cc: Cc = None
    alpha: Alpha = None
    correction: Correction = None
    stratify: Stratify = None
    top: Top = None
    max_itemsets: Limit = MAX_ITEMSETS
    min_len: MinLen = None
    min_lift: MinLift = None
    min_customers: MinCustomers = None
    productive: Annotated[
        bool, _check("flag", None, "Keep a rule only if it significantly beats each simpler one.")
    ] = False
    across: Across = None
    within: Within = None
    min_effect: MinEffect = MIN_EFFECT
    then: Then = None


@dataclass(frozen=True)
class Findings(Mining):
    """The patterns that can be trusted, with no threshold to guess.

    Each beats chance and every shorter rule once all its causes are allowed for: the basket's size,
    each column, the time, the customer and a third item. There is one rule for each set of items,
    the best attested first, and with a `top`, one for each family of items that all go together.
    The summary says what was set aside, and why.

    Negative findings are substitutes: pairs that the same customers buy, but seldom in one basket.
    `per_item` gives pairs, both ways round, and replaces the default `top`.
    """

    top: Annotated[
        int | None, _ranking("top", "N", "Keep the best N, in each group; 20.", nullable=True)
    ] = DEFAULT_FINDINGS
    _: KW_ONLY
    stratify: Annotated[
        Names, _check("names", "COLUMN", "What might confound; auto tries all.", nullable=True)
    ] = "auto"
    max_len: Annotated[int, _search("whole", "N", _LONGEST, least=2)] = 3
    lhs: Lhs = None
    rhs: Rhs = None
    across: Across = None
    within: Within = None
    min_customers: MinCustomers = None
    min_count: Annotated[
        int | None, _search("whole", "N", "The least number of baskets; chosen from the data.")
    ] = None
    min_effect: MinEffect = MIN_EFFECT
    measures: More = None
    cc: Cc = None
    max_itemsets: Limit = MAX_ITEMSETS
    then: Then = None
    sort: Annotated[
        Measures, _ranking("measure", "NAME", "A measure or column to rank by, as excess_value.")
    ] = None
    per_item: PerItem = None
    direction: Annotated[
        str, _search("choice", "WAY", "What goes together, or substitutes:", choices=_DIRECTIONS)
    ] = "positive"


@dataclass(frozen=True)
class Pairs(Mining):
    """The best pairs of items by a measure, with no support to guess.

    Positive pairs meet more often than expected, and `threshold` is a floor. Negative ones meet
    less often or never, come most negative first, and `threshold` is a ceiling. `threshold` and
    `per_item` replace the default `top`.
    """

    measure: Sort = "likelihood_ratio"
    _: KW_ONLY
    top: Best = DEFAULT_TOP
    threshold: Threshold = None
    min_count: Annotated[int | None, _search("whole", "N", _FEWEST, least=0)] = None
    direction: Annotated[str, _search("choice", "WAY", "Which pairs:", choices=_DIRECTIONS)] = (
        "positive"
    )
    lhs: Lhs = None
    rhs: Rhs = None
    per_item: PerItem = None
    measures: More = None
    cc: Cc = None
    alpha: Alpha = None
    correction: Correction = None
    stratify: Stratify = None
    max_itemsets: Limit = MAX_ITEMSETS
    min_lift: MinLift = None
    min_customers: MinCustomers = None
    across: Across = None
    within: Within = None
    min_effect: MinEffect = MIN_EFFECT
    then: Then = None


@dataclass(frozen=True)
class Correlated(Mining):
    """The best itemsets of two or more items by a measure.

    `threshold` replaces the default `top`. Long itemsets that are seen once or twice score well by
    any measure that compares with chance, hence `min_count` and `max_len`.
    """

    measure: Sort = "likelihood_ratio"
    _: KW_ONLY
    top: Best = DEFAULT_TOP
    threshold: Threshold = None
    min_count: MinCount = 3
    max_len: MaxLen = 4
    measures: More = None
    cc: Cc = None
    max_itemsets: Limit = MAX_ITEMSETS
    min_len: MinLen = None


@dataclass(frozen=True)
class FullyCorrelated(Mining):
    """The itemsets whose every subset of two or more items scores at least a threshold.

    With no `threshold`, the 100th best pair's score is taken.
    """

    measure: Sort = "likelihood_ratio"
    _: KW_ONLY
    threshold: Threshold = None
    min_count: MinCount = 3
    maximal: Annotated[bool, _search("flag", None, "Keep only the sets that cannot grow.")] = True
    top: Top = None
    max_len: MaxLen = None
    measures: More = None
    cc: Cc = None
    # Each of these sets is counted from its items' own bits, which costs more than a mined one.
    max_itemsets: Limit = 1_000_000


@dataclass(frozen=True)
class Adjusted:
    """Each treatment's average outcome: naive, and adjusted for the covariates (total)."""

    treatment: Annotated[Any, _search("name", "COLUMN", "What to compare by.")] = None
    outcome: Annotated[Any, _search("name", "COLUMN", "What to average.")] = None
    covariates: Annotated[Any, _search("names", "COLUMN", "What to adjust for.")] = None
    weight: Annotated[Any, _search("name", "COLUMN", "How many times a row counts.")] = None
    by: Annotated[Any, _search("names", "COLUMN", "The context.")] = None
    min_block: Annotated[Any, _search("whole", "N", "The rows that a block needs of each; 5.")] = (
        None
    )
    sampling_weight: Annotated[Any, _search("name", "COLUMN", "A survey's weights.")] = None


# Each is a method, a command and a macro.
VERBS: dict[str, type[Mining]] = {
    "findings": Findings,
    "itemsets": Itemsets,
    "rules": Rules,
    "pairs": Pairs,
    "correlated": Correlated,
    "fully_correlated": FullyCorrelated,
}
