"""Help in choosing a measure: its formula, properties and bounds, and the paper's advice."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

from corrsql.arguments import Names, as_list, fraction, one_of, strict, whole_number
from corrsql.engine.opening import open_engine
from corrsql.errors import InputError
from corrsql.measures.registry import MEASURES, SHRUNK
from corrsql.measures.scoring import Scoring

if TYPE_CHECKING:
    import pandas

# By goal: when it applies, and the measures, from the one that favours the commonest patterns.
ADVICE = {
    "obvious": ("the obvious patterns, in data that you do not know yet", ("leverage",)),
    "typical": ("typical patterns", ("two_way_support", "likelihood_ratio", "scwcc")),
    "rare": ("rare patterns, in data that you know well", ("bcpnn",)),
}
ADVISED = [name for _, names in ADVICE.values() for name in names]

_COLUMNS = [
    *("measure", "takes", "formula", "properties", "lower_bound", "upper_bound"),
    *("goal", "favours_coincidences", "description"),
]
# Closer together near 0, where the bounds turn fastest.
_SUPPORTS_PLOTTED = [(step / 100) ** 2 for step in range(1, 100)]


@strict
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

    if fraction("support", support) in (0, 1):
        raise InputError(f"Bounds need a support above 0 and below 1, not {support!r}.")
    goal_of = {name: goal for goal, (_, advised) in ADVICE.items() for name in advised}
    facts = pandas.DataFrame(
        vars((MEASURES | SHRUNK)[name]) | {"measure": name, "goal": goal_of.get(name)}
        for name in _chosen(measures, goal) or MEASURES
    )
    bounds = _bounds([float(support)], length, n, cc)
    return facts.merge(bounds, how="left", on="measure")[_COLUMNS]


@strict
def plot_bounds(
    measures: Names = None,
    *,
    goal: str | None = None,
    length: int = 2,
    n: int = 10_000,
    cc: float | None = None,
) -> Any:
    """An Altair chart of the measures' bounds against support; by default, the advised ones'.

    A measure favours the supports at which its upper bound peaks.
    """
    from corrsql.report import charts

    names = _chosen(measures, goal) or ADVISED
    curves = _bounds(_SUPPORTS_PLOTTED, length, n, cc).set_index("measure").sort_values("support")
    if missing := [name for name in names if name not in curves.index]:
        raise InputError(f"No bounds are known for {missing[0]} at a length of {length}.")
    table = curves.loc[names].reset_index()
    return charts.bounds(table.rename(columns={"lower_bound": "lower", "upper_bound": "upper"}))


def _chosen(measures: Names, goal: str | None) -> list[str]:
    advised = ADVICE[one_of("goal", goal, ADVICE)][1] if goal is not None else ()
    return as_list(
        [*(one_of("measure", name, MEASURES | SHRUNK) for name in as_list(measures)), *advised]
    )


def _bounds(supports: list[float], length: int, n: int, cc: float | None) -> "pandas.DataFrame":
    scoring = Scoring.for_itemsets("all", cc=cc)
    engine = open_engine(":memory:")
    with closing(engine), engine.run() as run:
        return run.df(
            "measures/bounds",
            supports=supports,
            length=whole_number("length", length, least=2),
            n=whole_number("n", n),
            expressions={name: scoring.expression(name) for name in scoring.names},
        )
