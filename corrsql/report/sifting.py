"""The account that `findings` gives of what it set aside, and why."""

from collections import Counter
from itertools import pairwise
from typing import Any

from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.measures.significance import Significance
from corrsql.report.blocks import CONFOUNDED, cell, counted
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE

_REASONS = {
    "chance": "could be chance",
    "habit": "could be chance once each customer counts as one",
    "few": "had too few customers",
    "shorter": "added nothing to a shorter rule",
    "negligible": "had a negligible effect",
    "inconclusive": "could not be confirmed within the strata",
    "weak": "ranked too low to be checked",
}
_FATES = {verdict: verdict for verdict in CONFOUNDED} | {"mixed": "goes both ways"}
_TEMPTING_SHOWN = 5
# The words after which a note names each of the rules set aside.
MOST_TEMPTING = " The most tempting:"


class Sifting:
    """Each method notes a stage's rules, and gives them back."""

    def __init__(self, transactions: Transactions) -> None:
        self._transactions, self._steps = transactions, transactions.steps
        self._stages: list[tuple[str, int]] = []

    def start(self, rules: Table) -> Table:
        return self.left_by("", rules)

    def left_by(self, reason: str, rules: Table) -> Table:
        sets = self._steps.peek(lambda run: run.scalar("report/sifting.sets", rules=rules))
        self._stages.append((reason, sets or 0))
        return rules

    def judged(self, rules: Table) -> Table:
        self._judged = rules
        return rules

    def tempting(self, run: Run) -> Table | None:
        """The confounded rules that looked best."""
        rules = run.table("report/sifting.tempting", limit=_TEMPTING_SHOWN, **self._known)
        return rules if rules.rows else None

    def account(self, run: Run, output: Output, test: Significance) -> list[str]:
        transactions, result, known = self._transactions, output.table, self._known
        fallen = Counter({why: had - left for (_, had), (why, left) in pairwise(self._stages)})
        causes = []
        for fate, blamed, sets in run.rows("report/sifting.fates", **known):
            fallen[fate if fate in (*_REASONS, "found", "confounded") else "inconclusive"] += sets
            causes += [f"{sets:,} to {blamed}"] * (fate == "confounded")
        found = fallen["found"]
        notes = [
            f"Of {counted(self._stages[0][1], 'set')} of items in {transactions.least_count:,} "
            f"or more baskets, {f'{found:,}' if found else 'none'} passed every test"
            f"{f'; these are the best {result.rows:,}' * (result.rows < found)}. "
            f"Chance is judged at 0.05, corrected for {test.searched(run)}."
        ]
        if reasons := [f"{fallen[why]:,} {text}" for why, text in _REASONS.items() if fallen[why]]:
            notes.append(f"Set aside: {'; '.join(reasons)}.")
        if causes:
            notes.append(f"Fell to a confounder: {', '.join(causes)}.{MOST_TEMPTING}")
            tempting = output.extras[SET_ASIDE]
            notes += (
                f"{cell(row.lhs)} → {cell(row.rhs)} {_FATES[row.verdict]} by {row.cause}: its lift "
                f"is {cell(row.lift)} over all baskets, and {cell(row.adjusted_lift)} adjusted."
                for row in run.rows("report/sifting.named", tempting=tempting, **known)
            )
        return notes

    @property
    def _known(self) -> dict[str, Any]:
        source = self._transactions.source
        named = [*source.stratum_names, *[BASKET_SIZE] * source.by_size]
        cause = None if source.auto else " and ".join(named) or "nothing"
        return {"judged": self._judged, "confounded": list(CONFOUNDED), "cause": cause}
