"""Help in choosing a measure: its formula, properties and bounds, and the paper's advice."""

from typing import TYPE_CHECKING, Any

from corrsql.arguments import Names, as_list, fraction, one_of, whole_number
from corrsql.engine.opening import open_engine
from corrsql.errors import InputError
from corrsql.measures.registry import MEASURES
from corrsql.measures.scoring import Scoring

if TYPE_CHECKING:
    import pandas

# By goal: when it applies, and the measures, from the one that favours the commonest patterns.
ADVICE = {
    "obvious": ("the obvious patterns, in data that you do not know yet", ("leverage",)),
    "typical": ("typical patterns", ("two_way_support", "likelihood_ratio", "scwcc")),
    "rare": ("rare patterns, in data that you know well", ("bcpnn",)),
}


def describe_measures(
    measures: Names = None,
    *,
    goal: str | None = None,
    support: float = 0.01,
    length: int = 2,
    n: int = 10_000,
    cc: float | None = None,
) -> "pandas.DataFrame":
    """Each measure's formula, properties and advised goal, one row a measure.

    `lower_bound` and `upper_bound` are the least and the most that it can be for an itemset of
    this `support` and `length` among `n` baskets. `goal` (obvious, typical or rare) keeps the
    measures advised for such patterns.
    """
    import pandas

    return pandas.DataFrame(
        guide(measures, goal=goal, support=support, length=length, n=n, cc=cc), columns=COLUMNS
    )


COLUMNS = (
    *("measure", "takes", "formula", "properties", "lower_bound", "upper_bound"),
    *("goal", "favours_coincidences", "description"),
)


def guide(
    measures: Names, *, goal: str | None, support: float, length: int, n: int, cc: float | None
) -> list[dict[str, Any]]:
    """The rows of `describe_measures`."""
    names = [one_of("measure", name, MEASURES) for name in as_list(measures)] or list(MEASURES)
    if goal is not None:
        advised = ADVICE[one_of("goal", goal, ADVICE)][1]
        names = [name for name in advised if name in names]
    goal_of = {name: goal for goal, (_, advised) in ADVICE.items() for name in advised}
    bounds = _bounds(support, length, n, cc)
    rows = (
        (
            *(measure.name, measure.takes, measure.formula, measure.properties),
            *bounds.get(measure.name, (None, None)),
            *(goal_of.get(measure.name), measure.favours_coincidences, measure.description),
        )
        for measure in (MEASURES[name] for name in names)
    )
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def _bounds(
    support: float, length: int, n: int, cc: float | None
) -> dict[str, tuple[float, float]]:
    if fraction("support", support) in (0, 1):
        raise InputError(f"Bounds need a support above 0 and below 1, not {support!r}.")
    scoring = Scoring.for_itemsets("all", cc=cc)
    engine = open_engine(":memory:", read_only=False, memory_limit=None, threads=None)
    try:
        rows = engine.run().rows(
            "measures/bounds",
            support=float(support),
            length=whole_number("length", length, least=2),
            n=whole_number("n", n),
            expressions={name: scoring.expression(name) for name in scoring.names},
        )
    finally:
        engine.close()
    return {row.measure: (row.lower_bound, row.upper_bound) for row in rows}
