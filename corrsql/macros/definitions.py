"""Every macro that corrsql installs: its name, parameters, comment and body."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import corrsql
from corrsql.engine import Table, render
from corrsql.macros import adjusted, correlated, frequent, pairs
from corrsql.macros.parameters import Arguments, Parameter, parameter
from corrsql.macros.query import Query
from corrsql.macros.text import as_expression
from corrsql.measures import GENERAL, MEASURES, Measure
from corrsql.measures.significance import CORRECTIONS
from corrsql.mining.itemsets import KINDS
from corrsql.mining.limits import MAX_ITEMSETS
from corrsql.search.fully import MAX_FULLY_CORRELATED

# Ends each macro's comment. A macro that a user has made, or made anew, lacks it.
MARK = "Installed by corrsql"


@dataclass(frozen=True)
class Macro:
    name: str
    is_table: bool
    # What follows the name in CREATE MACRO.
    definition: str
    description: str

    @property
    def comment(self) -> str:
        return f"{self.description} {MARK} {corrsql.__version__}."


@dataclass(frozen=True)
class Verb:
    name: str
    steps: Callable[[Query, Arguments], Table]
    description: str
    # Those after `source`.
    parameters: Sequence[Parameter]


_BASKETS = [
    parameter("basket", "names"),
    parameter("item", "names"),
    parameter("weight", "name"),
    parameter("by", "names"),
]
_SUPPORT = [parameter("min_support", "fraction"), parameter("min_count", "whole")]
_SIDES = [parameter("lhs", "items"), parameter("rhs", "items")]
_OF_RULES = [
    parameter("measures", "measures", choices=list(MEASURES), everything=list(MEASURES)),
    parameter("cc", "amount"),
    parameter("alpha", "fraction"),
    parameter("correction", "choice", choices=list(CORRECTIONS)),
    parameter("stratify", "names"),
]
_OF_ITEMSETS = [
    parameter("measures", "measures", choices=list(MEASURES), everything=GENERAL),
    parameter("cc", "amount"),
]
_TOP = parameter("top", "whole")
_SEARCH = [parameter("top", "top", "auto"), parameter("threshold", "number")]
_LIMIT = parameter("max_itemsets", "whole", MAX_ITEMSETS)


def _ranked_by(name: str, default: str | None = "likelihood_ratio") -> Parameter:
    return parameter(name, "choice", default, choices=[*MEASURES, "count"])


VERBS = [
    Verb(
        "itemsets",
        frequent.itemsets,
        "The frequent, closed or maximal itemsets of a table of baskets, most frequent first.",
        [
            *_BASKETS,
            *_SUPPORT,
            parameter("max_len", "whole"),
            parameter("kind", "choice", "all", choices=list(KINDS)),
            parameter("contains", "names"),
            _ranked_by("sort", None),
            *_OF_ITEMSETS,
            _TOP,
            _LIMIT,
        ],
    ),
    Verb(
        "rules",
        frequent.rules,
        "The association rules of a table of baskets, best first.",
        [
            *_BASKETS,
            *_SUPPORT,
            parameter("min_confidence", "fraction", 0),
            parameter("max_len", "whole", least=2),
            parameter("max_rhs", "whole"),
            *_SIDES,
            parameter("nonredundant", "flag", False),
            _ranked_by("sort"),
            *_OF_RULES,
            _TOP,
            _LIMIT,
        ],
    ),
    Verb(
        "pairs",
        pairs.pairs,
        "The best pairs of items by a measure, positive or negative, with no support to guess.",
        [
            *_BASKETS,
            _ranked_by("measure"),
            *_SEARCH,
            parameter("min_count", "whole", least=0),
            parameter("direction", "choice", "positive", choices=["positive", "negative"]),
            *_SIDES,
            parameter("per_item", "whole"),
            *_OF_RULES,
            _LIMIT,
        ],
    ),
    Verb(
        "correlated",
        correlated.correlated,
        "The best itemsets of two or more items by a measure.",
        [
            *_BASKETS,
            _ranked_by("measure"),
            *_SEARCH,
            parameter("min_count", "whole", 3),
            parameter("max_len", "whole", 4, least=2, nullable=True),
            *_OF_ITEMSETS,
            _LIMIT,
        ],
    ),
    Verb(
        "fully_correlated",
        correlated.fully_correlated,
        "The itemsets whose every subset of two or more items scores at least a threshold.",
        [
            *_BASKETS,
            _ranked_by("measure"),
            parameter("threshold", "number"),
            parameter("min_count", "whole", 3),
            parameter("maximal", "flag", True),
            _TOP,
            parameter("max_len", "whole", least=2),
            *_OF_ITEMSETS,
            parameter("max_itemsets", "whole", MAX_FULLY_CORRELATED),
        ],
    ),
    Verb(
        "adjusted",
        adjusted.adjusted,
        "Each treatment's average outcome: naive, and adjusted for the covariates (total).",
        [
            parameter("treatment", "name"),
            parameter("outcome", "name"),
            parameter("covariates", "names", keep_empty=True),
            parameter("weight", "name"),
            parameter("by", "names"),
            parameter("min_block", "whole", 5),
        ],
    ),
]


@cache
def all_macros() -> list[Macro]:
    return [*map(_table_macro, VERBS), *map(_scalar_macro, MEASURES.values())]


def _table_macro(verb: Verb) -> Macro:
    query, read = Query(), [parameter("source", "source"), *verb.parameters]
    text = query.text(verb.steps(query, Arguments(read)))
    definition = render(
        "macros/table_macro", parameters=read, query=query, text=as_expression(text)
    )
    usage = render("macros/signature", parameters=read).replace('"', "")
    name = f"corrsql_{verb.name}"
    return Macro(name, True, definition, f"{verb.description} FROM {name}{usage}.")


def _scalar_macro(measure: Measure) -> Macro:
    definition = render("macros/scalar_macro", expression=measure.sql())
    return Macro(f"corrsql_{measure.name}", False, definition, measure.description)
