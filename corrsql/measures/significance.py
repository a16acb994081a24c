"""Keeps the rules or pairs that pass Fisher's test, corrected for all that were searched."""

from dataclasses import dataclass
from typing import Self

from corrsql.arguments import fraction, one_of
from corrsql.engine import Run, Summary, Table
from corrsql.measures.registry import formula_sql

DEFAULT_ALPHA, DEFAULT_CORRECTION = 0.05, "holm"
CORRECTIONS = {
    "holm": "Holm's correction",
    "bonferroni": "Bonferroni's correction",
    "bh": "Benjamini and Hochberg's correction",
    "none": "no correction",
}


@dataclass(frozen=True)
class Significance:
    alpha: float
    correction: str
    negative: bool

    @classmethod
    def of(cls, alpha: float | None, correction: str | None, *, negative: bool) -> Self | None:
        """The test that the arguments ask for, if any. Either one implies the other's default."""
        if alpha is None and correction is None:
            return None
        return cls(
            DEFAULT_ALPHA if alpha is None else fraction("alpha", alpha),
            one_of(
                "correction", DEFAULT_CORRECTION if correction is None else correction, CORRECTIONS
            ),
            negative,
        )

    def keep_rules(
        self, run: Run, rules: Table, items: Table, summary: Summary, max_rhs: int | None
    ) -> Table:
        """The significant rows, with `corrected_p`.

        `items` has grp, on_lhs and on_rhs for every item of every group, frequent or not.
        """
        hypotheses = run.table(
            "measures/rule_hypotheses", rules=rules, items=items, max_rhs=max_rhs
        )
        return self.keep(run, rules, hypotheses, summary, of_pairs=False)

    def keep(
        self, run: Run, counts: Table, hypotheses: Table, summary: Summary, *, of_pairs: bool
    ) -> Table:
        """`hypotheses` has grp, length, tables and share_of_alpha for each family of tests."""
        run.progress("Testing significance")
        kept = run.table(
            "measures/significant",
            counts=counts,
            hypotheses=hypotheses,
            of_pairs=of_pairs,
            log_p=formula_sql("log_fisher_p", negative=self.negative),
            least_log_p=formula_sql("least_log_fisher_p", negative=self.negative),
            alpha=self.alpha,
            correction=self.correction,
        )
        families = run.rows("measures/hypotheses_by_length", hypotheses=hypotheses)
        total = sum(family.tables for family in families)
        summary.parameters["hypotheses"] = int(total) if total < 2**53 else total
        note = (
            f"Kept what is significant by Fisher's test at alpha {self.alpha:g}, with "
            f"{CORRECTIONS[self.correction]} for {_number(total)} hypotheses"
        )
        if len(families) > 1:
            shown = (f"{_number(family.tables)} of {family.length} items" for family in families)
            note += f" ({'; '.join(shown)})"
        grouped = any(family.groups > 1 for family in families)
        summary.notes.append(note + (" in all, each group on its own." if grouped else "."))
        return kept


def _number(value: float) -> str:
    return f"{value:,.0f}" if value < 1e15 else f"{value:.3g}"
