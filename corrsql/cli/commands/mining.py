"""The commands that mine baskets. Each passes its options to the method of the same name."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import typer

from corrsql.cli.options import (
    BasketOptions,
    DatabaseOptions,
    OutputOptions,
    given,
    grouped,
    option,
)
from corrsql.cli.session import produce

app = typer.Typer()

_search = partial(option, "Search")
_ranking = partial(option, "Measures")
_checks = partial(option, "Checks")

# An option left at None is not passed on, so each default is the Python method's own.
MinCount = Annotated[int | None, _search("N", "The least number of baskets.")]
MaxLen = Annotated[int | None, _search("N", "The most items in a result.")]
Top = Annotated[int | None, _ranking("N", "Keep the best N, in each group.")]
Sort = Annotated[str | None, _ranking("MEASURE", "What to rank by; see `corrsql measures`.")]
Threshold = Annotated[
    float | None, _ranking("VALUE", "Keep all that score this well, in place of the top.")
]


@dataclass
class Common:
    by: Annotated[
        list[str] | None, _search("COLUMN", "Mine each group on its own. May be repeated.")
    ] = None
    taxonomy: Annotated[
        str | None, _search("SOURCE", "A table or file that gives each item's parents.")
    ] = None
    level: Annotated[
        list[str] | None, _search("NAME", "A level of the taxonomy to mine. May be repeated.")
    ] = None
    value: Annotated[
        list[str] | None, _ranking("COLUMN", "Sum this over the items. Several are multiplied.")
    ] = None
    max_itemsets: Annotated[
        int | None, _search("N", "Raise the limit at which a runaway search is refused.")
    ] = None
    measures: Annotated[
        list[str] | None, _ranking("NAMES", "More columns: names with commas, all, or NAME=SQL.")
    ] = None
    cc: Annotated[float | None, _ranking("VALUE", "The continuity correction; 0.5 / n.")] = None

    def __post_init__(self) -> None:
        if self.measures:
            self.measures = [
                name.strip()
                for entry in self.measures
                for name in ([entry] if "=" in entry else entry.split(","))
            ]


@dataclass
class Frequent:
    min_support: Annotated[
        float | None, _search("SHARE", "The least share of baskets; 0.01, and at least 3.")
    ] = None
    min_count: MinCount = None
    max_len: MaxLen = None
    algorithm: Annotated[
        str | None, _search("NAME", "auto, apriori, apriori_tid or apriori_hybrid.")
    ] = None
    sort: Sort = None
    top: Top = None


@dataclass
class Correlation:
    measure: Sort = None
    top: Top = None
    threshold: Threshold = None
    min_count: MinCount = None


@dataclass
class TwoSided:
    lhs: Annotated[
        list[str] | None, _search("ITEM", "An item, or a column, allowed on the left. Repeatable.")
    ] = None
    rhs: Annotated[list[str] | None, _search("ITEM", "The same for the right.")] = None
    alpha: Annotated[
        float | None, _checks("LEVEL", "Keep what is significant by Fisher's test.")
    ] = None
    correction: Annotated[str | None, _checks("NAME", "bonferroni, holm or bh.")] = None
    stratify: Annotated[
        list[str] | None,
        _checks("COLUMN", "Check for Simpson's paradox across this column. May be repeated."),
    ] = None


@dataclass
class Job:
    baskets: BasketOptions
    common: Common
    output: OutputOptions
    database: DatabaseOptions

    def run(self, verb: str, *groups: object, **own: Any) -> None:
        arguments = {name: value for name, value in own.items() if value is not None}
        for group in (self.common, *groups):
            arguments |= given(group)
        produce(
            self.database, self.output, lambda db: getattr(self.baskets.open(db), verb)(**arguments)
        )


@app.command()
@grouped
def itemsets(
    job: Job,
    frequent: Frequent,
    kind: Annotated[str | None, _search("KIND", "all, closed or maximal.")] = None,
    contains: Annotated[
        list[str] | None, _search("ITEM", "An item that each itemset holds. May be repeated.")
    ] = None,
) -> None:
    """Find the sets of items that are often in one basket."""
    job.run("itemsets", frequent, kind=kind, contains=contains)


@app.command()
@grouped
def rules(
    job: Job,
    frequent: Frequent,
    sides: TwoSided,
    min_confidence: Annotated[float | None, _search("SHARE", "The least confidence.")] = None,
    max_rhs: Annotated[int | None, _search("N", "The most items on the right.")] = None,
    nonredundant: Annotated[
        bool | None,
        _checks(None, "Drop a rule when a simpler one is as confident.", "--nonredundant"),
    ] = None,
) -> None:
    """Find rules: baskets with these items tend to hold those too."""
    job.run(
        "rules",
        frequent,
        sides,
        min_confidence=min_confidence,
        max_rhs=max_rhs,
        nonredundant=nonredundant,
    )


@app.command()
@grouped
def pairs(
    job: Job,
    correlation: Correlation,
    sides: TwoSided,
    direction: Annotated[str | None, _search("WAY", "positive or negative.")] = None,
    per_item: Annotated[int | None, _ranking("N", "Keep each item's best N partners.")] = None,
) -> None:
    """Find the most correlated pairs of items, with no support to guess."""
    job.run("pairs", correlation, sides, direction=direction, per_item=per_item)


@app.command()
@grouped
def correlated(job: Job, correlation: Correlation, max_len: MaxLen = None) -> None:
    """Find the most correlated sets of two or more items."""
    job.run("correlated", correlation, max_len=max_len)


@app.command()
@grouped
def fully_correlated(
    job: Job,
    correlation: Correlation,
    max_len: MaxLen = None,
    maximal: Annotated[
        bool | None,
        _search(
            None, "Keep only the sets that cannot grow; the default.", "--maximal/--no-maximal"
        ),
    ] = None,
) -> None:
    """Find the sets of items in which every subset is correlated."""
    job.run("fully_correlated", correlation, max_len=max_len, maximal=maximal)
