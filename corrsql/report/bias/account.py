"""Tells the analysis in plain sentences and small tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from corrsql.bias.account.tables import Analysis
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.bias.details import MOST_ROWS, NEGLIGIBLE, Details
from corrsql.report.bias.headline import Headline
from corrsql.report.bias.phrases import estimate, group, listed, names_of, percentage, where
from corrsql.report.bias.reasons import explanation, grounds, moved, readings
from corrsql.report.blocks import Block, Figure, Grid, Heading, cell, harmless

_MOST_SENTENCES = 3
_MOST_GROUPS = 12
_VERDICTS = {
    "reverses": "the {0} reverses",
    "vanishes": "the {0} vanishes, and what is left could be chance",
    "weakens": "less than half of the {0} is left",
    "holds": "the {0} holds",
    "inconclusive": "the figure is too uncertain to say whether the {0} holds",
    "appears": "a {0} appears that the query hid",
    "negligible": "the {0} is too small to matter, as queried and adjusted",
    "none": "either figure could be chance",
}


class Account:
    def __init__(self, analysis: Analysis, details: Details) -> None:
        self._analysis, self._details = analysis, details
        self._study = study = analysis.study
        self._adjustment = adjustment = analysis.adjustment
        self._treatment = study.treatment.name
        self._reference = group(study, study.reference)
        self._covariates = names_of(adjustment.covariates)
        self._noun = "slope" if study.is_trend else "difference"
        self._kept = (
            "rows matched" if analysis.method.name == "matching" else "rows with a counterpart"
        )

    def blocks(self) -> list[Block]:
        """For the analyst who ran it."""
        analysis = self._analysis
        return _spaced(
            *self._lead(advising=True),
            [*self._averages(), *self._differences()],
            [*self._within()],
            [*moved(self._study, self._details)],
            [*explanation(analysis, self._details)],
            [*readings(analysis, advising=True)],
            *grounds(analysis, self._details, advising=True),
        )

    def page(self) -> tuple[list[Block], ...]:
        """For whoever is handed it: the answer, figures, parts, reasons and grounds."""
        analysis = self._analysis
        return (
            _spaced(*self._lead(advising=False), [*readings(analysis, advising=False)]),
            _spaced([*self._averages(), *self._differences()]),
            _spaced([*moved(self._study, self._details)]),
            _spaced([*self._balance()], [*self._within()], [*explanation(analysis, self._details)]),
            _spaced(*grounds(analysis, self._details, advising=False)),
        )

    def _lead(self, *, advising: bool) -> list[list[Block]]:
        headline = Headline(self._analysis, self._details, advising=advising)
        return [
            [*headline.verdict()],
            [Heading(f"Warning: {warning}") for warning in headline.warnings()],
        ]

    def _balance(self) -> Iterator[Block]:
        if not (grid := self._details.balance).rows:
            return
        yield (
            "How far the groups differ in each column, in standard deviations. Up to "
            f"{NEGLIGIBLE} either way is too little to matter."
        )
        yield Grid([*grid.names[:-3], "column", "before adjusting", "after"], grid.rows)

    def _averages(self) -> Iterator[Block]:
        if self._study.is_trend:
            return
        output = self._analysis.outputs["averages"]
        grid = self._details.averages
        *keys, outcomes, naive, total, direct, share, _ = zip(*grid.rows, strict=True)
        columns: list[tuple[str, Iterable[Any]]] = list(zip(output.by, keys, strict=True))
        columns += [
            ("rows", [Figure(f"{n:,}") for n in self._details.sizes]),
            ("average of", outcomes),
        ]
        columns.append(("as queried", naive))
        if self._covariates and any(value is not None for value in total):
            columns += [("adjusted", total), (self._kept, map(percentage, share))]
        if self._adjustment.all_mediators and any(value is not None for value in direct):
            columns.append(("direct", direct))
        yield _grid(columns)
        yield from _more(output.table.rows, "averages")

    def _differences(self) -> Iterator[Block]:
        study, rows = self._study, self._details.comparisons
        if rows[0].comparisons <= _MOST_SENTENCES:
            for row in rows:
                yield from self._sentences(row)
            return
        lead = (
            f"Slopes on {self._treatment}"
            if study.is_trend
            else f"Differences from {self._reference}"
        )
        lead += ", with 95% intervals."
        tally = [f"{name} in {n:,}" for name, n in zip(CONFOUNDED, rows[0].tally, strict=True) if n]
        if tally:
            lead += f" Once adjusted, the {self._noun} {listed(tally)} of {rows[0].comparisons:,}."
        yield lead
        columns: list[tuple[str, Iterable[Any]]] = [
            (each.name, [row.context[place] for row in rows])
            for place, each in enumerate(study.context)
        ]
        if not study.is_trend:
            columns.append((self._treatment, [study.arms[row.arm] for row in rows]))
        if len(study.outcomes) > 1:
            columns.append(("outcome", [study.outcomes[r.outcome_number - 1].name for r in rows]))
        columns.append(("as queried", [estimate(row, "naive") for row in rows]))
        if self._covariates:
            columns += [
                ("adjusted", [estimate(row, "total") for row in rows]),
                (self._kept, [percentage(row.total_share) for row in rows]),
                ("verdict", [None if self._is_doubtful(row) else row.verdict for row in rows]),
            ]
        if self._adjustment.gaps:
            columns.append(("in complete rows", [estimate(row, "complete") for row in rows]))
        if self._adjustment.all_mediators:
            columns += [
                ("direct", [estimate(row, "direct") for row in rows]),
                ("rows in direct", [percentage(row.direct_share) for row in rows]),
            ]
        yield _grid(columns, [row.verdict if row.verdict in CONFOUNDED else None for row in rows])
        yield from _more(rows[0].comparisons, "effects")

    def _sentences(self, row: Any) -> Iterator[str]:
        study = self._study
        outcome, place = study.outcomes[row.outcome_number - 1].name, where(study, row.context)
        if study.is_trend:
            yield f"The slope of {outcome} on {self._treatment}{place}:"
        else:
            yield (
                f"The difference in {outcome}, {group(study, row.arm)} minus "
                f"{self._reference}{place}:"
            )
        if row.naive is None:
            yield "- Not computed, for want of rows to compare."
            return
        yield f"- As queried: {estimate(row, 'naive', '95% interval ')}."
        if self._covariates:
            yield (
                f"- Among rows alike in {self._covariates}: "
                f"{estimate(row, 'total')}.{self._conclusion(row)}"
            )
        if gaps := names_of(self._adjustment.gaps):
            yield f"- The same, in only the rows that have {gaps}: {estimate(row, 'complete')}."
        if (
            self._covariates
            and not self._adjustment.omitted
            and row.ratio_low is not None
            and not row.ratio_low <= 1 <= row.ratio_high
        ):
            yield (
                f"- As a ratio, that is {cell(row.ratio)} ({cell(row.ratio_low)} to "
                f"{cell(row.ratio_high)}). "
                "To explain it away, a cause not in the data would need a ratio of "
                f"{cell(row.e_value)} "
                f"with both {self._treatment} and {outcome}."
            )
        if mediators := self._adjustment.mediators[row.outcome_number - 1]:
            figure = "not computed, since too few rows are alike in them"
            if row.direct is not None:
                figure = (
                    f"{estimate(row, 'direct')}, from {percentage(row.direct_share)} of the rows"
                )
            yield f"- Direct, not by way of {names_of(mediators)}: {figure}."

    def _conclusion(self, row: Any) -> str:
        if self._is_doubtful(row):
            omitted = listed(self._adjustment.omitted)
            return f" That still leaves out {omitted}." if omitted else ""
        lead = "So" if self._adjustment.basis == "given" else "On that assumption,"
        return f" {lead} {_VERDICTS[row.verdict].format(self._noun)}." if row.verdict else ""

    def _is_doubtful(self, row: Any) -> bool:
        """Whether the verdict would vouch for a figure that missing data may explain."""
        is_unchecked = self._adjustment.gaps and row.complete_low is None
        return bool(self._adjustment.omitted or is_unchecked) and row.verdict in (
            "holds",
            "appears",
        )

    def _within(self) -> Iterator[Block]:
        study, details, lead = self._study, self._details, self._details.lead
        if not details.main or not details.within or not self._analysis.balance.rejected:
            return
        largest = sorted(
            details.within,
            key=lambda row: -(row.n if study.is_trend else row.treated_n + row.base_n),
        )
        rows = [row for row in details.within if row in largest[:_MOST_GROUPS]]
        outcome = study.outcomes[lead.outcome_number - 1].name
        columns: list[tuple[str, Iterable[Any]]] = [(details.main.name, map(details.label, rows))]
        if study.is_trend:
            yield Heading(f"The slope within each {details.main.name}{where(study, lead.context)}")
            columns += [
                ("rows", [Figure(f"{row.n:,.0f}") for row in rows]),
                (f"average {self._treatment}", [row.x for row in rows]),
                (f"average {outcome}", [row.y for row in rows]),
                ("slope", [row.slope for row in rows]),
            ]
        else:
            yield Heading(
                f"The average of {outcome} within each "
                f"{details.main.name}{where(study, lead.context)}"
            )
            for arm, side in ((lead.arm, "treated"), (study.reference, "base")):
                columns += [
                    (group(study, arm), [getattr(row, side) for row in rows]),
                    (
                        f"rows for {group(study, arm)}",
                        [Figure(f"{getattr(row, f'{side}_rows'):,.0f}") for row in rows],
                    ),
                ]
            pairs = [(row.treated, row.base) for row in rows]
            columns.append(
                ("difference", [None if None in pair else pair[0] - pair[1] for pair in pairs])
            )
        yield _grid(columns)
        if len(rows) < len(largest):
            yield f"These are the {len(rows)} largest of {len(largest)}."


def _spaced(*sections: Sequence[Block]) -> list[Block]:
    blocks = [block for section in sections if section for block in (*section, "")]
    return [
        type(block)(harmless(block)) if isinstance(block, str) else block for block in blocks[:-1]
    ]


def _grid(columns: list[tuple[str, Iterable[Any]]], marks: Iterable[str | None] = ()) -> Grid:
    names, values = zip(*columns, strict=True)
    return Grid(names, list(zip(*values, strict=True)), marks=list(marks))


def _more(rows: int, table: str) -> Iterator[Block]:
    if rows > MOST_ROWS:
        yield f"{MOST_ROWS} of {rows:,} are shown. The table `{table}` has them all."
