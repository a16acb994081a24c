"""Tells the findings in plain sentences and small tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from corrsql.bias.adjustment import LEAST_MATCHED_SHARE
from corrsql.bias.analysis import Findings
from corrsql.bias.phrases import (
    estimate,
    group,
    listed,
    names_of,
    percentage,
    rows_for_prose,
    where,
)
from corrsql.bias.reasons import explanation, notes
from corrsql.engine import Run
from corrsql.report.blocks import CONFOUNDED, Block, Grid, Heading, counted, harmless
from corrsql.report.preview import grid_of

_MOST_ROWS = 20
_MOST_SENTENCES = 3
# An adjusted average is called thin when it is worth less than this share of its group's rows.
_THIN_SHARE = 0.1
_SMALL_GROUP = 100
_VERDICTS = {
    "reverses": "the difference reverses",
    "vanishes": "the difference vanishes, and what is left could be chance",
    "weakens": "less than half of the difference is left",
    "holds": "the difference holds",
    "inconclusive": "the figure is too uncertain to say whether the difference holds",
    "appears": "a difference appears that the query hid",
    "none": "either figure could be chance",
}


class Account:
    def __init__(self, run: Run, findings: Findings) -> None:
        self._run = run
        self._findings = findings
        self._study = study = findings.study
        self._adjustment = adjustment = findings.adjustment
        self._treatment = study.treatment.name
        self._reference = group(study, study.reference)
        self._covariates = names_of(adjustment.covariates)
        self._undecided = adjustment.basis == "assumed" and findings.balance.rejected
        self._naive_heading = "if effects (as queried)" if self._undecided else "as queried"
        self._total_heading = "if causes (adjusted)" if self._undecided else "adjusted"
        self._if_causes = (
            f"If {self._covariates} is a cause"
            if len(adjustment.covariates) == 1
            else "If these are causes"
        )
        self._comparisons = rows_for_prose(
            run,
            study,
            "report.comparisons",
            intervals=findings.intervals,
            confounded=CONFOUNDED,
            least_share=LEAST_MATCHED_SHARE,
            most=_MOST_ROWS,
        )

    def blocks(self) -> list[Block]:
        sections: list[list[Block]] = [
            [*self._verdict()],
            [Heading(f"Warning: {warning}") for warning in self._warnings()],
            [*self._averages(), *self._differences()],
            [*explanation(self._run, self._findings)],
            [*notes(self._findings)],
        ]
        blocks = [block for section in sections if section for block in (*section, "")]
        return [
            type(block)(harmless(block)) if isinstance(block, str) else block
            for block in blocks[:-1]
        ]

    def _verdict(self) -> Iterator[str]:
        balance, groups = self._findings.balance, f"the {self._treatment} groups"
        contexts = counted(self._study.contexts, "context")
        if self._study.contexts > 1:
            evidence = f"in {balance.balanced.count(False):,} of {contexts}"
        else:
            p = balance.p[0] or 0.0
            evidence = "(p < 0.001)" if p < 0.001 else f"(p = {p:.2g})"
        if not self._covariates and self._adjustment.basis == "given":
            yield Heading("Not adjusted: with no covariates, there is no bias to test for.")
        elif not self._covariates:
            yield Heading(f"No bias found: no column searched seems to decide {self._treatment}.")
            yield from self._blind_spots()
        elif self._findings.biased:
            yield Heading(f"Biased: {groups} differ in {self._covariates} {evidence}.")
            yield "The query does not compare like with like; the adjusted figures do."
        elif self._undecided:
            yield Heading(f"Undecided: {groups} differ in {self._covariates} {evidence}.")
            yield from self._both_readings()
        elif self._findings.biased is None:
            yield Heading(
                f"Undecided: the rows are too few to tell whether {groups} differ in "
                f"{self._covariates}."
            )
        else:
            yield Heading(f"No bias found: {groups} are alike in {self._covariates}.")
            if False in balance.balanced:
                yield f"They differ {evidence}, but no more clearly than chance would make them."
        if None in balance.balanced and self._findings.biased is not None:
            yield f"In {balance.balanced.count(None):,} of {contexts} the rows are too few to tell."

    def _blind_spots(self) -> Iterator[str]:
        """Why a search that found nothing may still have missed something."""
        if self._adjustment.inseparable:
            fixed = f"{self._treatment} is all but fixed by {listed(self._adjustment.inseparable)}"
            yield f"But {fixed}, so their effects cannot be told apart."
        if self._study.runner_up_rows < _SMALL_GROUP:
            yield "The groups are small, so only a strong imbalance could have been found."

    def _both_readings(self) -> Iterator[str]:
        names = [each.name for each in self._adjustment.covariates]
        if_effects = "If it is an effect" if len(names) == 1 else "If these are effects"
        yield "The data cannot show which came first, so there are two readings:"
        yield (
            f"- {self._if_causes} of {self._treatment}, settled before it, use the adjusted "
            f"figures. To say so, pass covariates={names!r}."
        )
        yield (
            f"- {if_effects} of {self._treatment}, the query's own figures stand. "
            f"To say so, pass covariates=[], mediators={names!r}."
        )

    def _warnings(self) -> Iterator[str]:
        for outcome in self._study.outcomes:
            if outcome.distinct == 1:
                yield f"{outcome.name} is the same in every row. Check how its values are spelled."
        if not self._covariates:
            return
        study, first = self._study, self._comparisons[0]
        several = first.comparisons > 1

        def among(some: int) -> str:
            return f" in {some:,} of {first.comparisons:,} comparisons" if several else ""

        if first.unmatched:
            yield (
                f"no adjusted difference{among(first.unmatched)}, for want of "
                f"{counted(study.request.min_block, 'row')} on each side that are alike in "
                f"{self._covariates}. Use fewer or coarser covariates, or a lower min_block."
            )
        if first.thin:
            share = "half or fewer" if several else f"only {percentage(first.total_share)}"
            yield (
                f"{share} of the rows could be matched{among(first.thin)}. "
                "The adjusted figures speak for the matched rows alone."
            )
        (thinnest,) = rows_for_prose(
            self._run, study, "report.thinnest", adjusted=self._findings.adjusted
        )
        if len(study.arms) > 2 and thinnest.least_share <= LEAST_MATCHED_SHARE:
            few, fault = (
                ("few", "speak for those") if thinnest.least_share else ("no", "are missing")
            )
            yield (
                f"{few} rows can be matched across all values of {self._treatment} at once"
                f"{' in some contexts' if study.context else ''}, so the adjusted averages "
                f"{fault}. The differences match each value with {self._reference} alone."
            )
        if thinnest.effective_n is not None and thinnest.effective_n < _THIN_SHARE * thinnest.n:
            yield (
                f"the adjusted average for {group(study, thinnest.arm)}"
                f"{where(study, thinnest.context)} leans on a few of its {thinnest.n:,.0f} rows, "
                f"and is only as precise as {thinnest.effective_n:,.0f} would make it."
            )

    def _averages(self) -> Iterator[Block]:
        output = self._findings.outputs["averages"]
        grid = grid_of(self._run, output, _MOST_ROWS)
        *keys, outcomes, naive, total, direct, share, _ = zip(*grid.rows, strict=True)
        columns: list[tuple[str, Iterable[Any]]] = list(zip(grid.names, keys, strict=False))
        columns += [("average of", outcomes), (self._naive_heading, naive)]
        if self._covariates and any(value is not None for value in total):
            columns += [(self._total_heading, total), ("rows matched", map(percentage, share))]
        if self._adjustment.all_mediators and any(value is not None for value in direct):
            columns.append(("direct", direct))
        yield _grid(columns)
        yield from _more(output.table.rows, "averages")

    def _differences(self) -> Iterator[Block]:
        study, rows = self._study, self._comparisons
        if rows[0].comparisons <= _MOST_SENTENCES:
            for row in rows:
                yield from self._sentences(row)
            return
        lead = f"Differences from {self._reference}, with 95% intervals."
        tally = [f"{name} in {n:,}" for name, n in zip(CONFOUNDED, rows[0].tally, strict=True) if n]
        if tally:
            lead += f" Once adjusted, the difference {listed(tally)} of {rows[0].comparisons:,}."
        yield lead
        columns: list[tuple[str, Iterable[Any]]] = [
            (each.name, [row.context[place] for row in rows])
            for place, each in enumerate(study.context)
        ]
        columns.append((self._treatment, [study.arms[row.arm] for row in rows]))
        if len(study.outcomes) > 1:
            columns.append(
                ("average of", [study.outcomes[r.outcome_number - 1].name for r in rows])
            )
        columns.append((self._naive_heading, [estimate(row, "naive") for row in rows]))
        if self._covariates:
            columns += [
                (self._total_heading, [estimate(row, "total") for row in rows]),
                ("rows matched", [percentage(row.total_share) for row in rows]),
                ("verdict", [row.verdict for row in rows]),
            ]
        if self._adjustment.all_mediators:
            columns += [
                ("direct", [estimate(row, "direct") for row in rows]),
                ("rows in direct", [percentage(row.direct_share) for row in rows]),
            ]
        yield _grid(columns, [row.verdict if row.verdict in CONFOUNDED else None for row in rows])
        yield from _more(rows[0].comparisons, "effects")

    def _sentences(self, row: Any) -> Iterator[str]:
        study = self._study
        yield (
            f"The difference in {study.outcomes[row.outcome_number - 1].name}, "
            f"{group(study, row.arm)} minus {self._reference}{where(study, row.context)}:"
        )
        if row.naive is None:
            yield "- None, since one of the two has no rows with this outcome."
            return
        yield f"- As queried: {estimate(row, 'naive', '95% interval ')}."
        if self._covariates and row.total is not None:
            lead = f"{self._if_causes}, " if self._undecided else "So "
            verdict = f" {lead}{_VERDICTS[row.verdict]}." if row.verdict else ""
            yield f"- Among rows alike in {self._covariates}: {estimate(row, 'total')}.{verdict}"
        if mediators := self._adjustment.mediators[row.outcome_number - 1]:
            figure = "none, since too few rows are alike in them"
            if row.direct is not None:
                figure = (
                    f"{estimate(row, 'direct')}, from {percentage(row.direct_share)} of the rows"
                )
            yield f"- Direct, not by way of {names_of(mediators)}: {figure}."


def _grid(columns: list[tuple[str, Iterable[Any]]], marks: Iterable[str | None] = ()) -> Grid:
    names, values = zip(*columns, strict=True)
    return Grid(names, list(zip(*values, strict=True)), marks=list(marks))


def _more(rows: int, table: str) -> Iterator[Block]:
    if rows > _MOST_ROWS:
        yield f"{_MOST_ROWS} of {rows:,} are shown. The table `{table}` has them all."
