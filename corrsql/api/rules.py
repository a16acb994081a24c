"""Rules or pairs, and what can be done with them once they are found."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from corrsql.analysis.changes import changes
from corrsql.analysis.evaluation import evaluate
from corrsql.analysis.reading import read_again, read_alike
from corrsql.analysis.recommend import common_items, recommend
from corrsql.analysis.supporting import supporting_rows
from corrsql.api.outputs import delivered
from corrsql.api.result import Result
from corrsql.arguments import (
    Names,
    fraction,
    item_texts,
    optional_whole_number,
    strict,
    whole_number,
)
from corrsql.engine import Engine, Output, Run, Summary, Table
from corrsql.errors import InputError
from corrsql.plans import score
from corrsql.sources import BasketSource
from corrsql.storage import load
from corrsql.strata.tables import note_on_saving, tables_of, tables_to_save
from corrsql.transactions.frequencies import Transactions, count_transactions
from corrsql.transactions.lines import read_lines
from corrsql.transactions.taxonomy import Taxonomy


class Rules(Result):
    """Where a method takes baskets, they are a `Baskets`, a list of lists, or a source with the
    columns that were mined. They pass through the taxonomy that the rules were mined with.
    """

    @strict
    def strata(self, lhs: Any = None, rhs: Any = None, *, top: int | None = None) -> Result:
        """Each rule's 2x2 table in each stratum, also where it never occurs.

        `lhs` and `rhs` choose the rules with just those sides, and `top` the first rules.
        """
        sides = {side: items for side, items in _sides(lhs, rhs).items() if items}
        top, output = optional_whole_number("top", top), self.output
        with self.engine.run() as run:
            table = tables_of(run, output, sides, top)
            run.keep(table)
        told = {"stratify": self.summary.parameters["stratify"], **sides, "top": top}
        summary = Summary(self.summary.source, parameters=told, seconds=run.seconds)
        return Result(self.engine, Output("table", table, summary, output.by, None, run.statements))

    @strict
    def recommend(self, baskets: object, top: int = 5, fill: bool = False) -> Result:
        """For each basket, the best `top` items that it lacks, each with the rule behind it.

        A rule with a lift of 1 or less offers nothing. With `fill`, the rules rank by confidence,
        and the commonest items take part as rules with an empty left side.
        """
        top = whole_number("top", top)
        with self.engine.run() as run:
            common = self._common_items(run) if fill else None
            counted = self._count(run, self._read(run, baskets))
            output = recommend(run, self.output, counted, top, common)
            return Result(self.engine, delivered(run, output, counted.source))

    @strict
    def evaluate(self, baskets: object, top: int = 10, seed: int = 0) -> Result:
        """How often an item that is hidden from a basket is among the `top` recommended.

        It has a row for the `rules`, for the rules `filled`, and for the `popular` items alone.
        """
        top, seed = whole_number("top", top), whole_number("seed", seed, 0)
        with self.engine.run() as run:
            common = self._common_items(run)
            counted = self._count(run, self._read(run, baskets))
            output = evaluate(run, self.output, counted, common, top, seed)
            return Result(self.engine, delivered(run, output, counted.source))

    @strict
    def supporting(self, lhs: Any, rhs: Any, *, source: object = None) -> Result:
        """The source's rows for the baskets that hold the rule; or those of another `source`."""
        sides = _sides(lhs, rhs)
        if not all(sides.values()):
            raise InputError("Name the rule by the items of both its lhs and its rhs.")
        with self.engine.run() as run:
            baskets = self._source(run, source)
            baskets.source.loaded(run)  # Another database is read once, for lines and rows alike.
            counted = self._count(run, baskets)
            rows = supporting_rows(run, counted, sides["lhs"] + sides["rhs"])
            return Result(self.engine, delivered(run, rows, counted.source))

    @strict
    def score(self, baskets: object, *, stratify: Names = None, value: Names = None) -> "Rules":
        """The same rules in the same order, counted and measured on other baskets."""
        with self.engine.run() as run:
            counted = self._count(run, self._read(run, baskets), stratify, value)
            output = score.plan(run, counted, self.output)
            return Rules(self.engine, delivered(run, output, counted.source))

    @strict
    def changes(self, old: "Rules | str", *, tolerance: float = 0) -> Result:
        """The rules that are new, gone or changed since `old`: a result, or a saved one's name.

        A rule has changed when its verdict has, or when its support, confidence or lift has moved
        by more than the share `tolerance` of its old value.
        """
        tolerance = fraction("tolerance", tolerance)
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
                earlier = replace(old.output, table=run.load(old.df()))
            return Result(self.engine, changes(run, self.output, earlier, tolerance))

    @strict
    def save(self, name: str, replace: bool = False) -> None:
        """Store the rules as tables, with any `<name>_strata` and `<name>_taxonomy`."""
        if self.output.strata:
            with self.engine.run() as run:
                notes = note_on_saving(run, self.output)
            self.summary.notes += [note for note in notes if note not in self.summary.notes]
        super().save(name, replace)

    def _extras(self) -> dict[str, Table]:
        if not self.output.strata:
            return self.output.extras
        with self.engine.run() as run:
            strata = tables_to_save(run, self.output)
            run.keep(strata)
        return self.output.extras | {"strata": strata}

    def _strata(self, lhs: Any, rhs: Any) -> Table:
        return self.strata(lhs, rhs).output.table

    def _source(self, run: Run, source: object = None) -> BasketSource:
        """The baskets that were mined, as they are now, unless another `source` is named."""
        if source is not None:
            return self._read(run, source)
        return self.output.baskets or read_again(run, self.summary)

    def _common_items(self, run: Run) -> Table:
        # A run of its own, so that the summary does not speak of these baskets.
        with self.engine.run() as aside, suppress(InputError):
            mined = self._count(aside, self._source(aside))
            # A source that has changed since would not agree with the rules' confidences.
            if mined.totals.baskets == self.summary.baskets:
                return common_items(run, self.output, mined)
        run.summary.notes.append(
            "The baskets that were mined are gone or have changed, so the commonest items are "
            "taken from among the rules' own."
        )
        return common_items(run, self.output, None)

    def _read(self, run: Run, baskets: object) -> BasketSource:
        opened: Any = baskets
        if not isinstance(getattr(opened, "source", None), BasketSource):
            return read_alike(run, baskets, self.summary)
        if opened.engine is not self.engine:
            raise InputError("These baskets are in another database. Open them in the rules' own.")
        source: BasketSource = opened.source
        return source

    def _count(
        self, run: Run, baskets: BasketSource, stratify: Names = None, value: Names = None
    ) -> Transactions:
        output = self.output
        for name in output.by:
            if name.casefold() not in map(str.casefold, baskets.source.columns):
                raise InputError(
                    f"These rules were mined by {name!r}, so the baskets need that column too. "
                    f"{baskets.source.choices}"
                )
        taxonomy = None
        if names := output.extras.get("taxonomy"):
            taxonomy = Taxonomy(names, self.summary.parameters["level"])
        run.report(where=baskets.where, weight=baskets.weight)
        return count_transactions(
            run, read_lines(run, baskets, output.by, taxonomy, stratify, value)
        )


def result_of(engine: Engine, output: Output) -> Result:
    """`output`, whose table its run has kept, as the class that suits its kind."""
    return (Rules if output.kind in ("rules", "pairs") else Result)(engine, output)


def _sides(lhs: Any, rhs: Any) -> dict[str, list[str]]:
    return {"lhs": item_texts(lhs), "rhs": item_texts(rhs)}
