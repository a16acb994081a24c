"""Tells the findings in plain sentences and small tables."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from corrsql.bias.adjustment import LEAST_MATCHED_SHARE
from corrsql.bias.analysis import Findings
from corrsql.engine import Run
from corrsql.report.blocks import CONFOUNDED, Block, Grid, Heading, cell, counted, harmless
from corrsql.report.preview import grid_of, read_rows

_MOST_ROWS = 20
_MOST_SENTENCES = 3
_MOST_COVARIATES_EXPLAINED = 3
_MOST_NAMES = 8
# An adjusted average is called thin when it is worth less than this share of its group's rows.
_THIN_SHARE = 0.1
_VERDICTS = {
    "reverses": "The difference reverses.",
    "vanishes": "The difference vanishes: what is left could be chance.",
    "weakens": "Less than half of the difference is left.",
    "holds": "The difference holds.",
    "inconclusive": "That is too uncertain to say whether the difference holds.",
    "appears": "A difference appears that the query hid.",
    "none": "Either could be chance.",
}


class Account:
    def __init__(self, run: Run, findings: Findings) -> None:
        self._run = run
        self._findings = findings
        self._study = study = findings.study
        self._adjustment = adjustment = findings.adjustment
        self._treatment = study.treatment.name
        self._reference = self._arm(study.reference)
        self._names = [each.name for each in adjustment.covariates]
        self._covariates = _listed(self._names)
        self._assumed = adjustment.basis == "assumed"
        self._comparisons = self._rows(
            "comparisons",
            intervals=findings.intervals,
            confounded=CONFOUNDED,
            least_share=LEAST_MATCHED_SHARE,
            most=_MOST_ROWS,
        )

    def blocks(self) -> list[Block]:
        sections = [
            [*self._verdict(), *self._warnings()],
            [*self._averages(), *self._differences()],
            [*self._explanation()],
            [*self._method()],
        ]
        blocks = [block for section in sections if section for block in (*section, "")]
        return [
            type(block)(harmless(block)) if isinstance(block, str) else block
            for block in blocks[:-1]
        ]

    def _verdict(self) -> Iterator[Block]:
        balance, groups = self._findings.balance, f"the {self._treatment} groups"
        contexts = counted(self._study.contexts, "context")
        if self._study.contexts > 1:
            evidence = f"in {balance.balanced.count(False):,} of {contexts}"
        else:
            evidence = f"({_p(balance.p[0])})"
        if not self._names and self._adjustment.basis == "given":
            yield Heading(
                "Not adjusted: no covariates were given, so there is no bias to test for."
            )
        elif not self._names:
            yield Heading(f"No bias found: no column searched seems to decide {self._treatment}.")
        elif self._findings.biased:
            yield Heading(f"Biased: {groups} differ in {self._covariates} {evidence}.")
            yield "The query does not compare like with like. Use the adjusted figures."
        elif balance.rejected:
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
        if balance.balanced.count(None) and self._study.contexts > 1:
            yield f"In {balance.balanced.count(None):,} of {contexts} the rows are too few to tell."

    def _both_readings(self) -> Iterator[Block]:
        one = len(self._names) == 1
        these = f"{self._names[0]} is a cause" if one else "these are causes"
        effects = "it is an effect" if one else "these are effects"
        yield f"The data cannot show whether {these} of {self._treatment}, so both readings follow."
        yield (
            f"If {these} of {self._treatment} (settled before it), the query is biased. "
            f"To say so, pass covariates={self._names!r}."
        )
        yield (
            f"If {effects} of {self._treatment} (following from it), the query's own figures "
            f"stand. To say so, pass covariates=[], mediators={self._names!r}."
        )

    def _warnings(self) -> Iterator[Block]:
        if not self._comparisons:
            yield Heading(f"Warning: no context has two values of {self._treatment} to compare.")
        if not self._comparisons or not self._names:
            return
        first, min_block = self._comparisons[0], self._study.request.min_block
        (thinnest,) = self._rows("thinnest", adjusted=self._findings.adjusted)
        remedy = "Use fewer or coarser covariates, or a lower min_block."
        if first.unmatched:
            yield Heading(
                f"Warning: no adjusted difference{_of(first.unmatched, first.comparisons)}, for "
                f"want of {counted(min_block, 'row')} on each side alike in {self._covariates}. "
                f"{remedy}"
            )
        if first.thin:
            share = f"only {first.total_share:.0%}" if first.comparisons == 1 else "half or fewer"
            yield Heading(
                f"Warning: {share} of the rows could be matched"
                f"{_of(first.thin, first.comparisons)}. The adjusted figures speak for those alone."
            )
        if len(self._study.arms) > 2 and thinnest.least_share <= LEAST_MATCHED_SHARE:
            yield Heading(
                f"Warning: {'few' if thinnest.least_share else 'no'} rows can be matched across "
                f"all values of {self._treatment} at once, so adjusted averages are "
                f"{'narrow' if thinnest.least_share else 'missing'}. The differences match each "
                f"value with {self._reference} alone."
            )
        if thinnest.effective_n is not None and thinnest.effective_n < _THIN_SHARE * thinnest.n:
            yield Heading(
                f"Warning: the adjusted average for {self._arm(thinnest.arm)}"
                f"{self._where(thinnest.context)} leans on a few rows. It is as precise as "
                f"{thinnest.effective_n:,.0f} rows, not {thinnest.n:,.0f}."
            )

    def _averages(self) -> Iterator[Block]:
        output = self._findings.outputs["averages"]
        grid = grid_of(self._run, output, _MOST_ROWS)
        *keys, outcomes, naive, total, direct, share, _ = zip(*grid.rows, strict=True)
        columns = list(zip(grid.names, keys, strict=False))
        columns += [("average of", outcomes), (self._naive_heading, naive)]
        if self._names and any(value is not None for value in total):
            columns += [(self._total_heading, total), ("rows matched", _percentages(share))]
        if self._adjustment.all_mediators and any(value is not None for value in direct):
            columns.append(("direct", direct))
        yield _grid(columns)
        yield from _more(output.table.rows, "averages")

    def _differences(self) -> Iterator[Block]:
        rows = self._comparisons
        if len(rows) <= _MOST_SENTENCES:
            yield from map(self._sentences, rows)
            return
        tally = [f"{name} in {n:,}" for name, n in zip(CONFOUNDED, rows[0].tally, strict=True) if n]
        yield f"Differences from {self._reference}, with 95% intervals." + (
            f" Once adjusted, the difference {_listed(tally)} of {rows[0].comparisons:,}."
            if tally
            else ""
        )
        columns: list[tuple[str, Any]] = [
            (each.name, [row.context[place] for row in rows])
            for place, each in enumerate(self._study.context)
        ]
        columns.append((self._treatment, [self._study.arms[row.arm] for row in rows]))
        if len(self._study.outcomes) > 1:
            columns.append(("average of", [self._outcome(row) for row in rows]))
        columns.append((self._naive_heading, [_estimate(row, "naive") for row in rows]))
        if self._names:
            columns += [
                (self._total_heading, [_estimate(row, "total") for row in rows]),
                ("rows matched", _percentages(row.total_share for row in rows)),
                ("verdict", [row.verdict for row in rows]),
            ]
        if self._adjustment.all_mediators:
            columns.append(("direct", [_estimate(row, "direct") for row in rows]))
        yield _grid(columns, [row.verdict if row.verdict in CONFOUNDED else None for row in rows])
        yield from _more(rows[0].comparisons, "effects")

    def _sentences(self, row: Any) -> str:
        compared = f"{self._arm(row.arm)} against {self._reference}{self._where(row.context)}"
        if row.naive is None:
            return f"{compared} cannot be compared: one of them has no {self._outcome(row)}."
        naive = _estimate(row, "naive", "95% interval ")
        text = f"{self._outcome(row)}, {compared}: {naive} as queried"
        if self._names and row.total is not None:
            text += f", and {_estimate(row, 'total')} among rows alike in {self._covariates}"
        text += "."
        if self._names and row.verdict:
            verdict = _VERDICTS[row.verdict]
            text += f" Read as causes: {verdict.lower()}" if self._assumed else f" {verdict}"
        mediators = [each.name for each in self._adjustment.mediators[row.outcome_number - 1] or ()]
        if mediators and row.direct is not None:
            text += (
                f" With {_listed(mediators)} held at {self._reference}'s mix, the direct "
                f"difference is {_estimate(row, 'direct')}, from {row.direct_share:.0%} of the rows."
            )
        return text

    def _explanation(self) -> Iterator[Block]:
        balance = self._findings.balance
        if not balance.rejected:
            return
        examples = self._rows(
            "examples",
            triples=self._findings.triples,
            grp=balance.worst,
            most=_MOST_SENTENCES if len(self._names) == 1 else 2,
        )
        if not examples:
            return
        yield Heading(f"How the groups differ{self._where(examples[0].context)}")
        shares = self._responsibility(balance.worst)
        if len(shares) > 1:
            listed = [f"{name} {share:.0%}" for name, share in shares]
            yield f"Share of the imbalance: {_listed(listed)}."
        outcome = self._study.outcomes[0]
        for name, _ in shares[:_MOST_COVARIATES_EXPLAINED]:
            for row in examples:
                if self._names[row.covariate_number - 1] != name:
                    continue
                others = "the rest"
                if len(self._study.arms) == 2:
                    others = self._arm(1 - row.arm)
                if outcome.cuts:
                    there = f"is above average in {row.value_average:.0%} of them"
                    elsewhere = f"{row.other_average:.0%}"
                else:
                    there = f"averages {cell(row.value_average)} in them"
                    elsewhere = cell(row.other_average)
                yield (
                    f"- Rows with {name} {row.value} are {row.share_of_arm:.0%} of "
                    f"{self._arm(row.arm)} but {row.share_of_others:.0%} of {others}; "
                    f"{outcome.name} {there}, against {elsewhere} elsewhere."
                )

    def _responsibility(self, grp: int) -> list[tuple[str, float]]:
        output, count = self._findings.outputs["responsibility"], len(self._names)
        rows = read_rows(self._run, output, count, start=grp * count)
        return [(row["covariate"], row["responsibility"] or 0.0) for row in rows]

    def _method(self) -> Iterator[Block]:
        adjustment, study = self._adjustment, self._study
        yield Heading("Notes")
        if self._names and adjustment.basis == "discovered":
            yield f"- The data's pattern points to {self._covariates} as deciding {self._treatment}."
        if adjustment.unmatched:
            yield (
                f"- The groups also differ in {_listed(adjustment.unmatched)}, but adjusting for "
                "more would leave too few rows to compare."
            )
        for outcome, found in zip(study.outcomes, adjustment.mediators, strict=True):
            if found is None:
                yield (
                    f"- No direct difference in {outcome.name}: the data does not show what it "
                    f"depends on. Pass mediators= for the columns that {self._treatment} acts "
                    "through."
                )
            elif found and study.mediators is None:
                names = _listed([each.name for each in found])
                yield f"- {outcome.name} seems to depend directly on {names} (the mediators)."
        if any(row.direct_share == 0 and row.total_share for row in self._comparisons):
            yield "- A direct difference is missing where too few rows are alike in the mediators."
        by_reason = defaultdict(list)
        for name, reason in adjustment.left_out.items():
            by_reason[reason].append(name)
        if by_reason:
            listed = (f"{', '.join(names)} ({reason})" for reason, names in by_reason.items())
            yield f"- Left out of the search: {'; '.join(listed)}."
        if adjustment.binned:
            yield f"- Binned into ranges: {', '.join(adjustment.binned)}."
        yield from (f"- {note}" for note in study.scope.notes)
        if study.covariates is None or (study.mediators is None and adjustment.all_mediators):
            yield (
                "- Data cannot show that a column was recorded after the outcome. "
                "Name any such column in exclude=."
            )
        yield "- These are associations. A cause that is not in the data could change them."

    @property
    def _naive_heading(self) -> str:
        return "if effects (as queried)" if self._assumed else "as queried"

    @property
    def _total_heading(self) -> str:
        return "if causes (adjusted)" if self._assumed else "adjusted"

    def _rows(self, template: str, **parameters: Any) -> list[Any]:
        context = [(each.key, each.name) for each in self._study.context]
        return self._run.rows(
            f"bias/{template}", groups=self._study.groups, context=context, **parameters
        )

    def _arm(self, arm: int) -> str:
        """A value that means nothing alone, such as 1, comes with its column's name."""
        text, treatment = self._study.arms[arm], self._study.treatment
        speaks = any(map(str.isalpha, text)) and treatment.type != "BOOLEAN" and text != "NULL"
        return text if speaks else f"{self._treatment} = {text}"

    def _outcome(self, row: Any) -> str:
        return str(self._study.outcomes[row.outcome_number - 1].name)

    def _where(self, values: list[str]) -> str:
        pairs = zip(self._study.context, values, strict=True)
        return " where " + _listed([f"{c.name} is {value}" for c, value in pairs]) if values else ""


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _estimate(row: Any, kind: str, label: str = "") -> str | None:
    difference, low, high = (getattr(row, kind + end) for end in ("", "_low", "_high"))
    if difference is None or low is None:
        return None if difference is None else f"{difference:+.3g}"
    # To the second digit of the interval's width, and no further.
    digits = max(0, 1 - math.floor(math.log10(high - low))) if high > low else 3
    return f"{difference:+,.{digits}f} ({label}{low:+,.{digits}f} to {high:+,.{digits}f})"


def _p(p: float | None) -> str:
    return "p < 0.001" if p is None or p < 0.001 else f"p = {p:.2g}"


def _of(some: int, comparisons: int) -> str:
    return f" in {some:,} of {comparisons:,} comparisons" if comparisons > 1 else ""


def _percentages(shares: Iterable[float | None]) -> list[str | None]:
    return [None if share is None else f"{share:.0%}" for share in shares]


def _grid(columns: list[tuple[str, Any]], marks: Iterable[str | None] = ()) -> Grid:
    names, values = zip(*columns, strict=True)
    return Grid(names, list(zip(*values, strict=True)), marks=list(marks))


def _more(rows: int, table: str) -> Iterator[Block]:
    if rows > _MOST_ROWS:
        yield f"{_MOST_ROWS} of {rows:,} are shown. The table `{table}` has them all."
