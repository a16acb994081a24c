"""Keeps the rules or pairs that pass Fisher's test, corrected for all that were searched."""

from dataclasses import dataclass
from typing import Any, Self

from corrsql.engine import Run, Steps, Table
from corrsql.engine.symbols import either, is_given, otherwise, pick
from corrsql.measures.registry import formula_sql

DEFAULT_ALPHA, DEFAULT_CORRECTION = 0.05, "holm"
_CORRECTIONS = {
    "holm": "Holm's correction",
    "bonferroni": "Bonferroni's correction",
    "bh": "Benjamini and Hochberg's correction",
    "none": "no correction",
}


@dataclass(frozen=True)
class Significance:
    steps: Steps
    # Whether the arguments ask for a test. Either one implies the other's default.
    asked: Any
    alpha: Any
    correction: Any
    negative: Any = False

    @classmethod
    def of(cls, steps: Steps, alpha: Any, correction: Any, negative: Any = False) -> Self:
        asked = either(is_given(alpha), is_given(correction))
        alpha, correction = (
            otherwise(alpha, DEFAULT_ALPHA),
            otherwise(correction, DEFAULT_CORRECTION),
        )
        steps.report(alpha=pick(asked, alpha), correction=pick(asked, correction))
        return cls(steps, asked, alpha, correction, negative)

    def keep(self, counts: Table, items: Table, *, max_rhs: Any = None, of_pairs: bool) -> Table:
        """If asked, the significant rows, with `corrected_p`.

        `items` has grp, on_lhs, on_rhs and exclusive for every item, frequent or not.
        """
        steps = self.steps

        def tested() -> Table:
            steps.progress("Testing significance")
            hypotheses = steps.table(
                f"measures/hypotheses.{'of_pairs' if of_pairs else 'of_rules'}",
                items=items,
                rules=counts,
                max_rhs=max_rhs,
            )
            steps.tell(lambda run: [self._note(run, hypotheses)])
            return steps.table(
                "measures/significant",
                counts=counts,
                hypotheses=hypotheses,
                of_pairs=of_pairs,
                log_p=formula_sql("log_fisher_p", negative=self.negative),
                least_log_p=formula_sql("least_log_fisher_p", negative=self.negative),
                alpha=self.alpha,
                correction=self.correction,
            )

        kept: Table = steps.branch(self.asked, tested, counts)
        return kept

    def _note(self, run: Run, hypotheses: Table) -> str:
        families = run.rows("measures/hypotheses.by_length", hypotheses=hypotheses)
        total = sum(family.tables for family in families)
        run.report(hypotheses=int(total) if total < 2**53 else total)
        note = (
            f"Kept what is significant by Fisher's test at alpha {self.alpha:g}, with "
            f"{_CORRECTIONS[self.correction]} for {_number(total)} hypotheses"
        )
        if len(families) > 1:
            shown = (f"{_number(family.tables)} of {family.length} items" for family in families)
            note += f" ({'; '.join(shown)})"
        grouped = any(family.groups > 1 for family in families)
        return note + (" in all, each group on its own." if grouped else ".")


def _number(value: float) -> str:
    return f"{value:,.0f}" if value < 1e15 else f"{value:.3g}"
