"""The commands that put saved rules to use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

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
from corrsql.errors import InputError

if TYPE_CHECKING:
    from corrsql import Database, Result
    from corrsql.api.rules import Rules

app = typer.Typer()

_rules = partial(option, "Rules")

Side = Annotated[list[str] | None, _rules("ITEM", "An item of that side. May be repeated.")]

Source = Annotated[
    str | None, _rules("SOURCE", "Where the baskets are, if not where they were mined.")
]


@dataclass
class Saved:
    name: Annotated[str, typer.Argument(metavar="NAME", help="Rules or pairs saved with --save.")]
    database: DatabaseOptions
    output: OutputOptions

    def run(self, job: Callable[["Database", "Rules"], "Result"]) -> None:
        if self.database.db is None:
            raise InputError("Name the database file that holds the rules, with --db FILE.")
        produce(self.database, self.output, lambda db: job(db, self._read(db)))

    def _read(self, db: "Database") -> "Rules":
        from corrsql.api.rules import Rules

        result = db.result(self.name)
        if not isinstance(result, Rules):
            raise InputError(f"The saved result {self.name!r} holds neither rules nor pairs.")
        return result


def _opened(baskets: BasketOptions, db: "Database", rules: "Rules") -> object:
    """The baskets, with the columns that were mined unless the options name others."""
    from corrsql import Baskets
    from corrsql.analysis.reading import read_alike

    with db.engine.run() as run:
        return Baskets(db.engine, read_alike(run, record=rules.output.record, **given(baskets)))


@app.command()
@grouped
def strata(
    saved: Saved,
    lhs: Side = None,
    rhs: Side = None,
    top: Annotated[int | None, _rules("N", "Only the first N rules.")] = None,
) -> None:
    """Show stratified rules in each of their strata."""
    saved.run(lambda _, rules: rules.strata(lhs, rhs, top=top))


@app.command()
@grouped
def breakdown(
    saved: Saved,
    lhs: Side = None,
    rhs: Side = None,
    top: Annotated[int | None, _rules("N", "Only the first N rules.")] = None,
) -> None:
    """Split the lifts of checked rules into a factor for each cause."""
    saved.run(lambda _, rules: rules.breakdown(lhs, rhs, top))


@app.command()
@grouped
def recommend(
    saved: Saved,
    baskets: BasketOptions,
    top: Annotated[int, _rules("N", "The items for each basket.", show_default=True)] = 5,
    fill: Annotated[
        bool, _rules(None, "Rank by confidence, and let the commonest items take part.", "--fill")
    ] = False,
) -> None:
    """Rank the items that each basket lacks, by saved rules."""
    saved.run(lambda db, rules: rules.recommend(_opened(baskets, db, rules), top, fill))


@app.command()
@grouped
def evaluate(
    saved: Saved,
    baskets: BasketOptions,
    top: Annotated[int, _rules("N", "The items for each basket.", show_default=True)] = 10,
    seed: Annotated[int, _rules("N", "Chooses the hidden items.", show_default=True)] = 0,
) -> None:
    """Hide an item of each basket, and see how often saved rules recommend it."""
    saved.run(lambda db, rules: rules.evaluate(_opened(baskets, db, rules), top, seed))


@app.command()
@grouped
def supporting(
    saved: Saved,
    lhs: Side = None,
    rhs: Side = None,
    source: Source = None,
) -> None:
    """Show the source's rows for the baskets that hold a rule."""
    saved.run(lambda _, rules: rules.supporting(lhs, rhs, source=source))


@app.command()
@grouped
def score(
    saved: Saved,
    baskets: BasketOptions,
    stratify: Annotated[
        list[str] | None, _rules("COLUMN", "Check across this column. May be repeated.")
    ] = None,
    value: Annotated[
        list[str] | None, _rules("COLUMN", "Sum this column. Several are multiplied.")
    ] = None,
) -> None:
    """Count and measure saved rules on other baskets."""
    saved.run(
        lambda db, rules: rules.score(_opened(baskets, db, rules), stratify=stratify, value=value)
    )


@app.command()
@grouped
def changes(
    saved: Saved,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The earlier saved run.")],
    alpha: Annotated[
        str, _rules("LEVEL", "The corrected level; none lists every difference.", show_default=True)
    ] = "0.05",
    tolerance: Annotated[
        float, _rules("SHARE", "Pass over measures that moved by this share or less.")
    ] = 0,
) -> None:
    """List the rules that are new, gone or changed since an earlier run."""
    try:
        level = None if alpha.casefold() == "none" else float(alpha)
    except ValueError:
        raise InputError(f"alpha must be a number from 0 to 1, or none, not {alpha!r}.") from None
    saved.run(lambda _, rules: rules.changes(old, alpha=level, tolerance=tolerance))


@app.command()
@grouped
def trend(
    saved: Saved,
    period: Annotated[
        str, _rules("NAME", "day, week, month, quarter or year.", show_default=True)
    ] = "month",
    source: Source = None,
) -> None:
    """Follow saved rules from period to period, and test whether their lift moves."""
    saved.run(lambda _, rules: rules.trend(period, source=source))
