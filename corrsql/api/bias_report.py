"""What `Database.bias` found."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from corrsql.api.rules import result_of
from corrsql.arguments import one_of, strict
from corrsql.engine import Engine
from corrsql.errors import InputError
from corrsql.passwords import without_passwords
from corrsql.report import page
from corrsql.report.blocks import Heading
from corrsql.report.html import as_html
from corrsql.storage.files import FilePath, destination, replacing
from corrsql.storage.overwriting import check_replaceable

if TYPE_CHECKING:
    from corrsql.bias.account.tables import Analysis
    from corrsql.report.bias.details import Details


class BiasReport:
    """Prints as a short account. Its tables are `Result`s, each led by the context's columns.

    Attributes:
        biased: Whether the groups differ in the covariates. None if those are only assumed, or
            the rows are too few to tell.
        identified: False if the covariates are only assumed, not given or discovered.
        covariates, mediators: The columns adjusted for.
        method, population: "matching" or "weighting", and whom the figures speak for.
        cluster: The columns, given or found, of the unit whose rows are not independent.
        reference: The treatment value, as text, that the others are compared with.
        left_out: The columns that discovery did not consider, each with the reason.
        binned: The columns that were cut into ranges.
        balance, covariate_balance, averages, effects, breakdown, responsibility, explanations: The
            tables.
        sql: The query, rewritten to give the adjusted (total) averages.
    """

    def __init__(self, engine: Engine, analysis: "Analysis", details: "Details") -> None:
        from corrsql.report.bias.account import Account
        from corrsql.report.bias.phrases import group, where

        study, adjustment = analysis.study, analysis.adjustment
        self._engine = engine
        self._analysis = analysis
        self._grouping = analysis.outputs["averages"].by
        self._details = details
        self._axes = study.treatment.name, study.outcomes[details.lead.outcome_number - 1].name
        self._place = where(study, details.lead.context)
        self._between = (
            f"{group(study, details.lead.arm)} minus {group(study, study.reference)}{self._place}"
        )
        self.blocks = Account(analysis, details).blocks()
        self.biased = analysis.biased
        self.identified = adjustment.basis != "assumed"
        self.covariates = [each.name for each in adjustment.covariates]
        self.mediators = [each.name for each in adjustment.all_mediators]
        self.method = analysis.methods[0].name
        self.population = study.request.population
        self.cluster = [each.name for each in study.cluster]
        self.reference = None if study.is_trend else study.arms[study.reference]
        self.left_out = adjustment.left_out
        self.binned = list(dict.fromkeys([*adjustment.binned, *analysis.binned]))
        self.covariate_balance = result_of(engine, analysis.outputs["covariate_balance"])
        self.balance = result_of(engine, analysis.outputs["balance"])
        self.averages = result_of(engine, analysis.outputs["averages"])
        self.effects = result_of(engine, analysis.outputs["effects"])
        self.breakdown = result_of(engine, analysis.outputs["breakdown"])
        self.responsibility = result_of(engine, analysis.outputs["responsibility"])
        self.explanations = result_of(engine, analysis.outputs["explanations"])
        self.sql = without_passwords(analysis.sql)

    @strict
    def plot(self, kind: str | None = None) -> Any:
        """An Altair chart: `averages` or `trend`, `balance`, `responsibility` or `breakdown`."""
        from corrsql.report import charts

        first = "averages" if self._details.scatter is None else "trend"
        kind = one_of(
            "chart",
            kind or first,
            (first, "balance", "responsibility", "breakdown", "covariate_balance"),
        )
        if kind == "breakdown":
            main = self._details.main
            return charts.waterfall(
                self._details.parts, main.name if main else "", self._axes[1], self._between
            )
        if kind == "responsibility":
            return charts.responsibility(self.responsibility.df())
        if kind != first:
            return charts.balance(self.covariate_balance.df())
        if (points := self._details.scatter) is None:
            *context, treatment = self._grouping
            return charts.averages(self.averages.df(), treatment, context)
        details = self._details
        points = points.assign(group=[details.label(row) for row in points.itertuples()])
        lines = {details.label(row): row for row in details.within}
        covariate = details.main.name if details.main else None
        return charts.slopes(points, lines, details.overall, *self._axes, covariate, self._place)

    @strict
    def export(self, path: FilePath, *, include_sql: bool = False, replace: bool = False) -> None:
        """Write the account and its charts as one HTML page, which works offline.

        The page holds no condition, constant or path of the query, unless `include_sql`. A file
        that is there already is replaced only if it is empty or an earlier page, unless `replace`.
        """
        from corrsql.report.bias.account import Account
        from corrsql.storage.bias_privacy import handed_on, public_query

        target, query = destination(path), self._analysis.study.request.query
        if Path(path).suffix.lower() != page.ENDING:
            raise InputError(f"This report is written as a page. End its name with {page.ENDING}.")
        check_replaceable(target, replace=replace)
        query = without_passwords(
            query if include_sql else public_query(query, self._engine.dialect)
        )
        kinds = ["balance", "responsibility"][: len(self.covariates)]
        with self._engine.run() as run, replacing(run, target) as draft:
            shown = handed_on(run, self._analysis, self._details, include_sql=include_sql)
            public = BiasReport(self._engine, *shown)
            answer, figures, parts, reasons, grounds = Account(*shown).page()
            sections = [
                page.Section("The figures", figures, lambda: [public.plot()]),
                page.Section("Mix and rate", parts, lambda: [public.plot("breakdown")]),
                page.Section("How the groups differ", reasons, lambda: map(public.plot, kinds)),
                page.Section("What this rests on", [*grounds, Heading("The query"), query]),
            ]
            told = [section for section in sections if section.blocks]
            page.write_account(draft, "Is this query biased?", answer, told)

    def __repr__(self) -> str:
        from corrsql.report.terminal import as_text

        return as_text(self.blocks)

    def _repr_html_(self) -> str:
        return as_html(self.blocks)
