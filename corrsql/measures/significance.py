"""Tells which rows beat chance, corrected for all that were searched."""

from typing import Any

from corrsql.engine import Run, Table, literal
from corrsql.engine.symbols import either, is_given, otherwise, pick
from corrsql.inference.corrections import ALPHA
from corrsql.notes import Note, Public
from corrsql.transactions.frequencies import Transactions

DEFAULT_CORRECTION = "holm"
# Each row goes on to be scored and sorted.
_WORK_A_ROW = 5
_LENGTHS = {"rules": "lhs_length + rhs_length", "pairs": "2", "itemsets": "counts.length"}


def asks_for_a_test(alpha: Any, correction: Any) -> Any:
    """Either argument implies the other's default."""
    return either(is_given(alpha), is_given(correction))


class Significance:
    """The tests of one search, whose rows are `of` "rules", "pairs" or "itemsets"."""

    def __init__(
        self,
        transactions: Transactions,
        of: str,
        alpha: Any = None,
        correction: Any = None,
        negative: Any = False,
    ) -> None:
        self._transactions, self._steps, self._of = transactions, transactions.steps, of
        self.asked, self.negative = asks_for_a_test(alpha, correction), negative
        self.alpha = otherwise(alpha, ALPHA)
        self._correction = otherwise(correction, DEFAULT_CORRECTION)
        self._steps.report(
            alpha=pick(self.asked, self.alpha), correction=pick(self.asked, self._correction)
        )

    def with_levels(
        self, counts: Table, items: Table, *, max_rhs: Any = None, exclusive: Table | None = None
    ) -> Table:
        """The rows, with the level that each must beat. Every other method takes such rows.

        `items` has grp, on_lhs, on_rhs and exclusive for every item, frequent or not.
        """
        steps, transactions = self._steps, self._transactions
        self._hypotheses = self._count_hypotheses(counts, items, max_rhs)
        unrecorded = steps.branch(
            self.negative,
            lambda: steps.table(
                "counting/unrecorded.in_groups",
                lines=transactions.lines,
                groups=transactions.groups,
                shape=transactions.shape,
                exclusive=exclusive,
            ),
        )
        spread = steps.peek(lambda run: run.spread(counts, counts.rows * _WORK_A_ROW)) or counts
        rows = steps.named(
            steps.view(
                "measures/significance.with_levels",
                counts=spread,
                unrecorded=unrecorded,
                hypotheses=self._hypotheses,
                length=_LENGTHS[self._of],
            )
        )
        return steps.peek(lambda _: Table(rows.sql, counts.rows)) or rows

    def keep(self, counts: Table, *, clustered: bool = False) -> Table:
        """If asked, the significant rows with `corrected_p`; `clustered` tests those again."""

        def tested() -> Table:
            self._steps.progress("Testing significance")
            self._steps.tell(lambda run: [self._what_was_kept(run)])
            return self._steps.stored(
                self._steps.view(
                    "measures/significance.kept",
                    counts=counts,
                    hypotheses=self._hypotheses,
                    length=_LENGTHS[self._of],
                    negative=self.negative,
                    clustered=clustered,
                    alpha=self.alpha,
                    correction=self._correction,
                )
            )

        kept: Table = self._steps.branch(self.asked, tested, counts)
        return kept

    def productive(self, rules: Table, edges: Table | None, *, clustered: Any = False) -> Table:
        """The rules that beat chance; with the lattice's `edges`, each simpler rule too."""
        alpha = literal(self.alpha)
        corrected = f"(corrsql_log_level + ln(greatest({alpha}, 1e-300) / {ALPHA}e0))"
        level = pick(self._correction == "none", f"ln(greatest({alpha}, 1e-300))", corrected)
        return self._steps.stored(
            self._steps.view(
                "measures/significance.productive",
                rules=rules,
                edges=edges,
                clustered=clustered,
                log_level=level,
            )
        )

    def marked(self, rows: Table) -> Table:
        """The rows, in their order, with `significant`."""
        if self._of == "itemsets":
            return self._steps.view("measures/significance.marked_itemsets", rows=rows)
        clustered = either(self._transactions.source.customer)
        return self._steps.view(
            "measures/significance.marked", rows=rows, negative=self.negative, clustered=clustered
        )

    def tell_what_beat_chance(self, result: Table) -> None:
        self._steps.tell(lambda run: self._beat_chance(run, result))

    def _beat_chance(self, run: Run, result: Table) -> list[Note]:
        if not result.rows or (self.asked and self._correction != "none" and self.alpha <= ALPHA):
            return []
        beating = run.scalar("measures/significance.count", rows=result)
        searched = self.searched(run)
        return [
            Note("beat_chance", searched=searched, rows=result.rows, beating=beating, alpha=ALPHA)
        ]

    def searched(self, run: Run, *, by_length: bool = False) -> Note:
        families = run.rows("measures/hypotheses.by_length", hypotheses=self._hypotheses)
        total = sum(family.tables for family in families)
        if self.asked:
            run.report(hypotheses=int(total) if total < 2**53 else total)
        return Note(
            "hypotheses",
            total=total,
            by_length={family.length: family.tables for family in families if by_length},
            grouped=any(family.groups > 1 for family in families),
            by_customer=bool(self._transactions.source.customer),
        )

    def _what_was_kept(self, run: Run) -> Note:
        facts = {"alpha": self.alpha, "correction": Public(self._correction)}
        return Note("kept_significant", searched=self.searched(run, by_length=True), **facts)

    def _count_hypotheses(self, counts: Table, items: Table, max_rhs: Any) -> Table:
        if self._of == "rules":
            step = "measures/hypotheses.of_rules"
            return self._steps.table(step, items=items, rules=counts, max_rhs=max_rhs)
        if self._of == "itemsets":
            return self._steps.table("measures/hypotheses.of_itemsets", items=items, rules=counts)
        return self._steps.table("measures/hypotheses.of_pairs", items=items)
