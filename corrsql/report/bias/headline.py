"""The start of the account: what was found, what it rests on, and what to beware of."""

from collections.abc import Iterator
from typing import Any

from corrsql.bias.account.tables import Analysis
from corrsql.bias.estimation.methods import LEAST_MATCHED_SHARE
from corrsql.report.bias.details import Details
from corrsql.report.bias.phrases import (
    amount,
    estimate,
    group,
    label,
    labels,
    listed,
    names_of,
    percentage,
    value_of,
    where,
)
from corrsql.report.blocks import Heading, cell, counted

# An adjusted average is called thin when it is worth less than this share of its group's rows.
_THIN_SHARE = 0.1
_MOST_GROUPS_NAMED = 3


class Headline:
    def __init__(self, analysis: Analysis, details: Details, *, advising: bool) -> None:
        self._advising = advising
        self._analysis, self._details = analysis, details
        self._study = study = analysis.study
        self._adjustment = analysis.adjustment
        self._treatment = study.treatment.name
        self._covariates = names_of(analysis.adjustment.covariates)
        self._groups = (
            f"the rows with high and low {self._treatment}"
            if study.is_trend
            else f"the {self._treatment} groups"
        )

    def verdict(self) -> Iterator[str]:
        balance, adjustment = self._analysis.balance, self._adjustment
        contexts = counted(self._study.contexts, "context")
        if self._study.contexts > 1:
            alone = balance.balanced.count(False)
            evidence = f"in {alone:,} of {contexts}" if alone else f"over the {contexts} together"
        else:
            p = balance.p[0] or 0.0
            evidence = "(p < 0.001)" if p < 0.001 else f"(p = {p:.2g})"
        differ = f"{self._groups} differ in {names_of(self._details.differing)} {evidence}"
        if adjustment.inseparable and not balance.rejected:
            yield Heading(f"Undecided: {self._inseparable()}")
        elif self._study.losses.unequal and not balance.rejected:
            yield Heading(f"Undecided: {self._unequal_loss()}")
        elif not self._covariates:
            yield from self._without_covariates()
        elif balance.rejected:
            yield from self._imbalance(differ)
        elif adjustment.omitted:
            yield Heading(
                f"Undecided: {self._groups} differ in {listed(adjustment.omitted)}, which you "
                "left out."
            )
        elif self._analysis.biased is None:
            yield self._too_few("the other columns" if balance.has_power else self._covariates)
        else:
            yield Heading(f"No bias found: {self._groups} are alike in {self._covariates}.")
            if False in balance.balanced:
                yield f"They differ {evidence}, but no more clearly than chance would make them."
        if None in balance.balanced and self._analysis.biased is not None:
            yield f"In {balance.balanced.count(None):,} of {contexts} the rows are too few to tell."

    def _inseparable(self) -> str:
        columns = listed(self._adjustment.inseparable)
        return (
            f"{self._treatment} is all but fixed by {columns}, so their effects cannot be told "
            "apart."
        )

    def _unequal_loss(self) -> str:
        study = self._study
        most, *_, least = study.losses.unequal
        outcome = study.outcomes[most.outcome_number - 1].name
        shares = (
            f"{percentage(row.lost / row.n)} of the rows for {value_of(study, row.value)}"
            for row in (most, least)
        )
        return (
            f"{outcome} is missing{', or has no weight,' * study.request.surveyed} in "
            f"{' but in '.join(shares)}{where(study, most.context) if most.context else ''}. The "
            "rows that are left may differ for that reason alone."
        )

    def _without_covariates(self) -> Iterator[str]:
        if self._study.has_only_keys:
            yield Heading(
                f"Undecided: no two rows are alike in {listed(self._study.keys)}, so nothing was "
                "adjusted."
            )
        elif self._adjustment.basis == "given":
            yield Heading("Not adjusted: with no covariates, there is no bias to test for.")
        elif not self._adjustment.searched:
            yield Heading(
                f"Undecided: no column could be searched, so nothing is known of how "
                f"{self._groups} differ."
            )
        elif self._analysis.biased is None:
            yield self._too_few("the other columns")
        else:
            yield Heading(f"No bias found: no column searched seems to decide {self._treatment}.")

    def _too_few(self, columns: str) -> Heading:
        units = "independent units" if self._study.cluster else "rows"
        return Heading(
            f"Undecided: the {units} are too few to tell whether {self._groups} differ in "
            f"{columns}."
        )

    def _imbalance(self, differ: str) -> Iterator[str]:
        basis, fact = self._adjustment.basis, self._fact()
        if basis == "given":
            yield Heading(f"Biased: {differ}.")
        elif basis == "discovered":
            yield Heading(
                f"Biased, assuming that {self._covariates} came before {self._treatment} and "
                f"helped to decide it: {differ}."
            )
        else:
            fair = (
                f"Which figure is fair is undecided: the second assumes that {self._covariates} "
                f"came before {self._treatment}."
            )
            yield Heading(
                f"{fact} {fair}"
                if fact
                else f"Undecided: {differ}, and adjusting assumes that these came first."
            )
        sentences = [fact if basis != "assumed" else fact and f"T{differ[1:]}.", self._reason()]
        if self._compares_like_with_like():
            sentences.append("The adjusted figures compare like with like.")
        yield from filter(None, sentences)

    def _compares_like_with_like(self) -> bool:
        first = self._details.comparisons[0]
        doubts = self._adjustment.omitted, self._details.unbalanced, self._analysis.binned
        gaps = self._study.losses.unequal or any(c.has_nulls for c in self._adjustment.covariates)
        is_sound = first.estimated and not any(doubts) and not gaps
        return self._adjustment.basis == "given" and is_sound and self._analysis.search_has_power

    def _fact(self) -> str | None:
        """What is true of the rows, whatever caused what."""
        study, lead = self._study, self._details.lead
        if lead.total is None or lead.naive is None:
            return None
        outcome = study.outcomes[lead.outcome_number - 1]
        covariates = self._adjustment.covariates
        alike = (
            f"within the same {self._covariates}"
            if len(covariates) == 1
            else f"among rows alike in {self._covariates}"
        )
        link = "but" if lead.verdict in ("reverses", "vanishes", "weakens", "appears") else "and"
        chance = (
            ", which could be chance" + " or bias" * bool(self._adjustment.gaps)
            if lead.total_low is not None and lead.total_low <= 0 <= lead.total_high
            else ""
        )
        place = where(study, lead.context)
        if study.is_trend:
            naive, total = (
                f"{'rises' if each > 0 else 'falls'} by {cell(abs(each))}"
                for each in (lead.naive, lead.total)
            )
            return (
                f"For each unit of {self._treatment}{place}, {outcome.name} {naive} overall, "
                f"{link} {total} {alike}{chance}."
            )
        naive, total = (
            f"{amount(outcome, lead, kind)} {'higher' if getattr(lead, kind) > 0 else 'lower'}"
            for kind in ("naive", "total")
        )
        between = f"for {group(study, lead.arm)} than for {group(study, study.reference)}"
        return (
            f"Overall{place}, {outcome.name} is {naive} {between}, {link} it is {total} "
            f"{alike}{chance}."
        )

    def _reason(self) -> str | None:
        """The main covariate's groups that flatter one side of the comparison."""
        study, details, lead = self._study, self._details, self._details.lead
        if study.is_trend or not details.main or lead.total is None:
            return None
        rows = details.within
        sides = {lead.arm: "treated_n", study.reference: "base_n"}
        favoured, other = sides if lead.naive > lead.total else reversed(sides)

        def share(some: list[Any], arm: int) -> float:
            return float(
                sum(getattr(row, sides[arm]) for row in some)
                / sum(getattr(row, sides[arm]) for row in rows)
            )

        def lean(row: Any) -> float:
            return share([row], favoured) - share([row], other)

        high = [row for row in rows if lean(row) > 0 and _average([row]) > _average(rows)]
        if not details.main.cuts or " or " in labels(details.main, high):
            most = sorted(high, key=lambda row: -lean(row) * (_average([row]) - _average(rows)))
            high = [row for row in high if row in most[:_MOST_GROUPS_NAMED]]
        if not high:
            return None
        names = labels(details.main, high)
        outcome = study.outcomes[lead.outcome_number - 1]
        show = percentage if outcome.is_share else cell
        return (
            f"{'That is because' if len(details.shares) == 1 else 'For one thing,'} "
            f"{details.main.name} is {names} in "
            f"{percentage(share(high, favoured))} of the rows for {group(study, favoured)}, and in "
            f"{percentage(share(high, other))} for {group(study, other)}. There {outcome.name} "
            "averages "
            f"{show(_average(high))}, against "
            f"{show(_average([row for row in rows if row not in high]))} elsewhere."
        )

    def warnings(self) -> Iterator[str]:
        study = self._study
        for outcome in study.outcomes:
            if outcome.distinct == 1:
                yield f"{outcome.name} is the same in every row. Check how its values are spelled."
        if omitted := self._adjustment.omitted:
            it = "it" if len(omitted) == 1 else "each"
            yield (
                f"{listed(omitted)}, not adjusted for, still "
                f"{'predicts' if it == 'it' else 'predict'} both "
                f"{self._treatment} and {names_of(study.outcomes)}."
            ) + self._advising * (
                f" Add {it} to covariates= if it came before {self._treatment}, and to mediators= "
                "or exclude= if it came after."
            )
        if study.losses.unequal and (
            self._analysis.balance.rejected or self._adjustment.inseparable
        ):
            yield self._unequal_loss()
        if self._adjustment.gaps and any(map(_depends_on_gaps, self._details.comparisons)):
            yield self._gaps()
        if split := self._details.opposed:
            high, low = (
                f"{row.difference:+.3g} where it is {label(split.covariate, row)}"
                for row in split.rows
            )
            lead = self._details.lead
            which = f" for {group(study, lead.arm)}{where(study, lead.context)}"
            yield (
                f"the difference{which * (lead.comparisons > 1)} changes sign with "
                f"{split.covariate.name}: it is {high}, but {low}. The adjusted figure is an "
                "average over such groups, and depends on their mix."
            )
        if self._adjustment.inseparable and self._analysis.balance.rejected:
            yield self._inseparable()
        if study.keys and self._covariates:
            yield f"no two rows are alike in {listed(study.keys)}, so that was left out."
        if self._covariates:
            yield from self._overlap_warnings()
        if self._details.unbalanced:
            yield (
                f"after adjusting, {self._groups} still differ in "
                f"{names_of(self._details.unbalanced)}."
            ) + self._advising * " See the table covariate_balance."

    def _gaps(self) -> str:
        gaps, lead = self._adjustment.gaps, self._details.lead
        figure = f" In the complete rows the figure is {estimate(lead, 'complete')}."
        allows = " The adjusted interval allows for both readings."
        if lead.complete_low is None:
            figure, allows = "", " The complete rows give no figure to check that by."
        return (
            f"some rows have no value of {names_of(gaps)}. They are taken to be alike in "
            f"{'it' if len(gaps) == 1 else 'each'}, which may leave its bias among them."
            f"{figure * (lead.comparisons == 1)}{allows}"
        ) + self._advising * " To adjust the complete rows alone, keep only those in WHERE."

    def _overlap_warnings(self) -> Iterator[str]:
        study, first = self._study, self._details.comparisons[0]
        several, is_matched = first.comparisons > 1, self._analysis.method.name == "matching"

        def among(some: int) -> str:
            return f" in {some:,} of {first.comparisons:,} comparisons" if several else ""

        if first.unmatched and study.is_trend:
            yield (
                f"no adjusted slope was computed{among(first.unmatched)}, since {self._treatment} "
                f"does not vary among rows alike in {self._covariates}."
            )
        elif first.unmatched:
            cause = f"the groups do not overlap enough in {self._covariates}"
            if is_matched and not study.request.least_share:
                cause = (
                    f"no {counted(study.request.least_block, 'row')} on each side are alike in "
                    f"{self._covariates}"
                )
            yield (
                f"no adjusted difference was computed{among(first.unmatched)}, since {cause}. The "
                "effect is unknown, not zero."
            )
        if first.thin:
            share = "half or fewer" if several else f"only {percentage(first.total_share)}"
            yield (
                f"{share} of the rows have a counterpart{among(first.thin)}. The adjusted figures "
                "speak for those rows alone."
            ) + (self._advising and not study.is_trend) * (
                ' If the other group has rows like the treated, try population="treated".'
            )
        if study.is_trend or not first.estimated:
            return
        thinnest = self._details.thinnest
        if len(study.arms) > 2 and thinnest.least_share <= LEAST_MATCHED_SHARE:
            few, fault = (
                ("few", "speak for those") if thinnest.least_share else ("no", "are missing")
            )
            yield (
                f"{few} rows can be matched across all values of {self._treatment} at once"
                f"{' in some contexts' if study.context else ''}, so "
                f"{'some ' * (not is_matched)}adjusted averages "
                f"{fault}. The differences match each value with {group(study, study.reference)} "
                "alone."
            )
        if thinnest.effective_n is not None and thinnest.effective_n < _THIN_SHARE * thinnest.n:
            yield (
                f"the adjusted average for {group(study, thinnest.arm)}"
                f"{where(study, thinnest.context)} leans on a few of its {thinnest.n:,.0f} rows, "
                f"and is only as precise as {thinnest.effective_n:,.0f} would make it."
            )


def _depends_on_gaps(row: Any) -> bool:
    """Whether the complete rows' figure is over about a standard error from that of all."""
    if row.total is None or row.complete_low is None:
        return row.total is not None
    return bool(abs(row.total - row.complete) > (row.complete_high - row.complete_low) / 4)


def _average(rows: list[Any]) -> float:
    """Of the outcome, in some rows of report.within."""
    total = sum(row.treated_n * (row.treated or 0) + row.base_n * (row.base or 0) for row in rows)
    return float(total / sum(row.treated_n + row.base_n for row in rows))
