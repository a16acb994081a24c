"""What `Database.bias` found."""

from typing import TYPE_CHECKING, Any

from corrsql.api.rules import result_of
from corrsql.arguments import one_of, strict
from corrsql.engine import Engine
from corrsql.errors import without_passwords
from corrsql.report.blocks import Block
from corrsql.report.html import as_html
from corrsql.storage.files import FilePath

if TYPE_CHECKING:
    from corrsql.bias.analysis import Findings


class BiasReport:
    """Prints as a short account. Its tables are `Result`s, each led by the context's columns.

    Attributes:
        biased: Whether the groups differ in the covariates. None if those are only assumed, or
            the rows are too few to tell.
        identified: False if the covariates are only assumed, not given or discovered.
        covariates, mediators: The columns adjusted for.
        reference: The treatment value, as text, that the others are compared with.
        left_out: The columns that discovery did not consider, each with the reason.
        binned: The columns that were cut into ranges.
        balance, averages, effects, responsibility, explanations: The tables.
        sql: The query, rewritten to give the adjusted (total) averages.
    """

    def __init__(self, engine: Engine, findings: "Findings", blocks: list[Block]) -> None:
        study, adjustment = findings.study, findings.adjustment
        self._engine = engine
        self._query = without_passwords(study.request.query)
        self._grouping = findings.outputs["averages"].by
        self.blocks = blocks
        self.biased = findings.biased
        self.identified = adjustment.basis != "assumed"
        self.covariates = [each.name for each in adjustment.covariates]
        self.mediators = [each.name for each in adjustment.all_mediators]
        self.reference = study.arms[study.reference]
        self.left_out = adjustment.left_out
        self.binned = adjustment.binned
        self.balance = result_of(engine, findings.outputs["balance"])
        self.averages = result_of(engine, findings.outputs["averages"])
        self.effects = result_of(engine, findings.outputs["effects"])
        self.responsibility = result_of(engine, findings.outputs["responsibility"])
        self.explanations = result_of(engine, findings.outputs["explanations"])
        self.sql = without_passwords(findings.sql)

    @strict
    def plot(self, kind: str = "averages") -> Any:
        """An Altair chart of the `averages`, before and after adjusting, or of `responsibility`."""
        from corrsql.report import charts

        if one_of("chart", kind, ("averages", "responsibility")) == "responsibility":
            return charts.responsibility(self.responsibility.df())
        *context, treatment = self._grouping
        return charts.averages(self.averages.df(), treatment, context)

    @strict
    def export(self, path: FilePath) -> None:
        """Write the account and its charts as one HTML page, which works offline."""
        from corrsql.report.page import export_account

        kinds = ["averages", "responsibility"] if len(self.covariates) > 1 else ["averages"]
        with self._engine.run() as run:
            export_account(
                run,
                path,
                self._query,
                "Is this query biased?",
                [self._query, *self.blocks],
                lambda: [self.plot(kind) for kind in kinds],
            )

    def __repr__(self) -> str:
        from corrsql.report.terminal import as_text

        return as_text(self.blocks)

    def _repr_html_(self) -> str:
        return as_html(self.blocks)
