"""Rules or pairs, and what can be done with them once they are found."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from corrsql.analysis.changes import changes
from corrsql.analysis.evaluation import evaluate
from corrsql.analysis.reading import read_alike
from corrsql.analysis.recommend import common_items, recommend
from corrsql.analysis.recounting import count_alike, source_of, strata_of
from corrsql.analysis.supporting import supporting_rows
from corrsql.analysis.trend import PERIODS, trend
from corrsql.api.outputs import delivered
from corrsql.api.result import Result
from corrsql.arguments import (
    Names,
    fraction,
    item_texts,
    one_of,
    optional_whole_number,
    strict,
    whole_number,
)
from corrsql.engine import Engine, Output, Run, Table
from corrsql.errors import InputError
from corrsql.plans import score
from corrsql.sources import BasketSource
from corrsql.storage import load
from corrsql.strata.breakdown import BREAKDOWN, breakdown_of
from corrsql.strata.tables import note_on_saving, tables_of, tables_to_save
from corrsql.transactions.labels import as_codes, labels_of, with_labels
from corrsql.transactions.lines import Lines


class Rules(Result):
    """Where a method takes baskets, they are a `Baskets`, a list of lists, or a source with the
    columns that were mined. They pass through the taxonomy that the rules were mined with.
    """

    @strict
    def strata(self, lhs: Any = None, rhs: Any = None, *, top: int | None = None) -> Result:
        """Each rule's 2x2 table in each stratum, also where it never occurs.

        `lhs` and `rhs` choose the rules with just those sides, and `top` the first rules.
        """
        return self._details(tables_of, lhs, rhs, top)

    @strict
    def breakdown(self, lhs: Any = None, rhs: Any = None, top: int | None = None) -> Result:
        """Each cause's factor in each rule's lift, which is `adjusted_lift` times all of them.

        `lhs` and `rhs` choose the rules with just those sides, and `top` the first rules.
        """
        return self._details(breakdown_of, lhs, rhs, top)

    @strict
    def recommend(self, baskets: object, top: int = 5, fill: bool = False) -> Result:
        """For each basket, the best `top` items that it lacks, each with the rule behind it.

        A rule with a lift of 1 or less offers nothing. With `fill`, the rules rank by confidence,
        and the commonest items take part as rules with an empty left side.
        """
        top = whole_number("top", top)
        with self.engine.run() as run:
            common = common_items(run, self.output) if fill else None
            counted = count_alike(run, self.output, self._read(run, baskets))
            output = recommend(run, self.output, counted, top, common)
            return Result(self.engine, self._delivered(run, output, counted.source, "item"))

    @strict
    def evaluate(self, baskets: object, top: int = 10, seed: int = 0) -> Result:
        """How often an item that is hidden from a basket is among the `top` recommended.

        It has a row for the `rules`, for the rules `filled`, and for the `popular` items alone.
        """
        self._check_one_basket("evaluate")
        top, seed = whole_number("top", top), whole_number("seed", seed, 0)
        with self.engine.run() as run:
            common = common_items(run, self.output)
            counted = count_alike(run, self.output, self._read(run, baskets))
            output = evaluate(run, self.output, counted, common, top, seed)
            return Result(self.engine, delivered(run, output, counted.source))

    @strict
    def supporting(self, lhs: Any, rhs: Any, *, source: object = None) -> Result:
        """The source's rows for the baskets that hold the rule; or those of another `source`."""
        self._check_one_basket("supporting")
        sides = self._sides(lhs, rhs)
        if not all(sides.values()):
            raise InputError("Name the rule by the items of both its lhs and its rhs.")
        with self.engine.run() as run:
            baskets = self._source(run, source)
            baskets.source.loaded(run)  # Another database is read once, for lines and rows alike.
            counted = count_alike(run, self.output, baskets)
            rows = supporting_rows(run, counted, sides["lhs"] + sides["rhs"])
            return Result(self.engine, delivered(run, rows, counted.source))

    @strict
    def score(self, baskets: object, *, stratify: Names = None, value: Names = None) -> "Rules":
        """The same rules in the same order, counted and measured on other baskets."""
        self._check_one_basket("score")
        with self.engine.run() as run:
            counted = count_alike(run, self.output, self._read(run, baskets), stratify, value)
            output = score.plan(run, counted, self.output)
            return Rules(self.engine, self._delivered(run, output, counted.source))

    @strict
    def changes(
        self, old: "Rules | str", alpha: float | None = 0.05, *, tolerance: float = 0
    ) -> Result:
        """The rules that are new, gone or changed since `old`: a result, or a saved one's name.

        It lists what differs by more than chance at `alpha`, corrected for the number of rules;
        `alpha=None` lists every difference. A rule has changed when its verdict has, or when its
        support, confidence or lift has moved by more than the share `tolerance` of its old value.
        If both runs were checked, it is the adjusted lift that must differ by more than chance.
        """
        tolerance = fraction("tolerance", tolerance)
        alpha = None if alpha is None else fraction("alpha", alpha)
        with self.engine.run() as run:
            if isinstance(old, str):
                earlier = load(run, old)
            elif not isinstance(old, Result):
                raise InputError(
                    f"Compare with rules or their saved name, not {type(old).__name__}."
                )
            elif old.engine is self.engine:
                earlier = old.output
            else:
                earlier = _copied(run, old)
            output = changes(run, self.output, earlier, tolerance, alpha)
            return Result(self.engine, with_labels(run, output, self.output, earlier))

    @strict
    def trend(self, period: str = "month", *, source: object = None) -> Result:
        """Each rule in each day, week, month, quarter or year of the baskets' `time`.

        `trend_p` tests whether a rule's lift stays the same, corrected for the number of rules.
        Checked rules are adjusted in each period, and it is their `adjusted_lift` that is tested.
        """
        self._check_one_basket("trend")
        period = one_of("period", period, PERIODS)
        with self.engine.run() as run:
            baskets = self._source(run, source)
            counted = count_alike(run, self.output, baskets, strata_of(self.output))
            output = trend(run, self.output, counted, period)
            return Result(self.engine, self._delivered(run, output, counted.source))

    @strict
    def save(self, name: str, replace: bool = False) -> None:
        """Store the rules as tables, with their strata, breakdown and taxonomy if they have any."""
        if self.output.strata:
            with self.engine.run() as run:
                notes = note_on_saving(run, self.output)
            self.output.record.add_notes(notes)
        super().save(name, replace)

    def _extras(self) -> dict[str, Table]:
        if not self.output.strata:
            return self.output.extras
        with self.engine.run() as run:
            details = {"strata": tables_to_save(run, self.output)}
            if self.output.strata.factors:
                details[BREAKDOWN] = breakdown_of(run, self.output, {}, None)
            run.keep(*details.values())
        return self.output.extras | details

    def _details(self, make: Callable[..., Table], lhs: Any, rhs: Any, top: int | None) -> Result:
        sides = {side: items for side, items in self._sides(lhs, rhs).items() if items}
        top, output = optional_whole_number("top", top), self.output
        with self.engine.run() as run:
            table = make(run, output, sides, top)
            run.keep(table)
            recipe = {"stratify": output.record.recipe["stratify"], **sides, "top": top}
            record = output.record.derived(recipe=recipe, seconds=run.seconds)
            details = Output("table", table, record, output.by, None, run.statements)
            return Result(self.engine, with_labels(run, details, output))

    def _sides(self, lhs: Any, rhs: Any) -> dict[str, list[str]]:
        with self.engine.run() as run:
            labels = labels_of(run, self.output)
            sides = {"lhs": lhs, "rhs": rhs}
            return {side: item_texts(as_codes(run, labels, asked)) for side, asked in sides.items()}

    def _delivered(self, run: Run, output: Output, lines: Lines, *sides: str) -> Output:
        return with_labels(
            run, delivered(run, output, lines), self.output, more=lines.labels, sides=sides
        )

    def _strata(self, lhs: Any, rhs: Any) -> Table:
        return self.strata(lhs, rhs).output.table

    def _check_one_basket(self, method: str) -> None:
        if "then" in self.output.record.recipe:
            raise InputError(
                f"{method} looks for both sides in one basket, and these rules were mined with "
                "then=. Mine the other baskets or period too, and compare the two with changes."
            )

    def _source(self, run: Run, source: object) -> BasketSource:
        return source_of(run, self.output) if source is None else self._read(run, source)

    def _read(self, run: Run, baskets: object) -> BasketSource:
        opened: Any = baskets
        if not isinstance(getattr(opened, "source", None), BasketSource):
            return read_alike(run, baskets, self.output.record)
        if opened.engine is not self.engine:
            raise InputError("These baskets are in another database. Open them in the rules' own.")
        source: BasketSource = opened.source
        return source


def result_of(engine: Engine, output: Output) -> Result:
    """`output`, whose table its run has kept, as the class that suits its kind."""
    return (Rules if output.kind in ("rules", "pairs") else Result)(engine, output)


def _copied(run: Run, other: Result) -> Output:
    """A result of another database, as far as a comparison needs it."""
    output = other.output
    table, *extras = (
        run.load(Result(other.engine, Output("table", each)).df())
        for each in (output.table, *output.extras.values())
    )
    copied = dict(zip(output.extras, extras, strict=True))
    return replace(output, table=table, extras=copied, baskets=None)
