"""What `Database.bias` found."""

from typing import TYPE_CHECKING, Any

from corrsql.api.rules import result_of
from corrsql.arguments import one_of, strict
from corrsql.engine import Engine
from corrsql.errors import without_passwords
from corrsql.report.blocks import Block
from corrsql.report.html import as_html
from corrsql.storage.files import FilePath
from corrsql.storage.privacy import public_note

if TYPE_CHECKING:
    from corrsql.bias.analysis import Findings
    from corrsql.bias.details import Details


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
        balance, covariate_balance, averages, effects, responsibility, explanations: The tables.
        sql: The query, rewritten to give the adjusted (total) averages.
    """

    def __init__(
        self, engine: Engine, findings: "Findings", details: "Details", blocks: list[Block]
    ) -> None:
        from corrsql.bias.phrases import where

        study, adjustment = findings.study, findings.adjustment
        self._engine = engine
        self._query = without_passwords(study.request.query)
        self._grouping = findings.outputs["averages"].by
        self._details = details
        self._axes = study.treatment.name, study.outcomes[details.lead.outcome_number - 1].name
        self._place = where(study, details.lead.context)
        self.blocks = blocks
        self.biased = findings.biased
        self.identified = adjustment.basis != "assumed"
        self.covariates = [each.name for each in adjustment.covariates]
        self.mediators = [each.name for each in adjustment.all_mediators]
        self.method = findings.methods[0].name
        self.population = study.request.population
        self.cluster = [each.name for each in study.cluster]
        self.reference = None if study.is_trend else study.arms[study.reference]
        self.left_out = adjustment.left_out
        self.binned = list(dict.fromkeys([*adjustment.binned, *findings.binned]))
        self.covariate_balance = result_of(engine, findings.outputs["covariate_balance"])
        self.balance = result_of(engine, findings.outputs["balance"])
        self.averages = result_of(engine, findings.outputs["averages"])
        self.effects = result_of(engine, findings.outputs["effects"])
        self.responsibility = result_of(engine, findings.outputs["responsibility"])
        self.explanations = result_of(engine, findings.outputs["explanations"])
        self.sql = without_passwords(findings.sql)

    @strict
    def plot(self, kind: str | None = None) -> Any:
        """An Altair chart: the `averages` or the `trend`, the `balance`, or `responsibility`."""
        from corrsql.report import charts

        first = "averages" if self._details.scatter is None else "trend"
        kind = one_of(
            "chart", kind or first, (first, "balance", "responsibility", "covariate_balance")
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
    def export(self, path: FilePath) -> None:
        """Write the account and its charts as one HTML page, which works offline."""
        from corrsql.bias.reasons import FileNote
        from corrsql.report.page import export_account

        kinds = [None, "balance", "responsibility"][: 1 + len(self.covariates)]
        blocks = [public_note(each) if isinstance(each, FileNote) else each for each in self.blocks]
        with self._engine.run() as run:
            export_account(
                run,
                path,
                self._query,
                "Is this query biased?",
                [self._query, *blocks],
                lambda: [self.plot(kind) for kind in kinds],
            )

    def __repr__(self) -> str:
        from corrsql.report.terminal import as_text

        return as_text(self.blocks)

    def _repr_html_(self) -> str:
        return as_html(self.blocks)
