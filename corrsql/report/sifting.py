"""The account that `findings` gives of what it set aside, and why."""

from collections import Counter
from itertools import pairwise

from corrsql.engine import Run, Steps, Table
from corrsql.measures.significance import Significance
from corrsql.report.blocks import CONFOUNDED, cell, counted
from corrsql.transactions.frequencies import Transactions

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
# The extra table of the tempting rules, and the words after which a note names each of them.
SET_ASIDE, MOST_TEMPTING = "set_aside", " The most tempting:"


class Sifting:
    """Each method notes a stage's rules, and gives them back."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._stages: list[tuple[str, int]] = []
        self.tempting: Table | None = None

    def start(self, rules: Table) -> Table:
        return self.left_by("", rules)

    def left_by(self, reason: str, rules: Table) -> Table:
        sets = self._steps.peek(lambda run: run.scalar("report/sifting.sets", rules=rules))
        self._stages.append((reason, sets or 0))
        return rules

    def judged(self, rules: Table) -> Table:
        self._judged = rules
        return rules

    def account(
        self, run: Run, transactions: Transactions, result: Table, test: Significance
    ) -> list[str]:
        source = transactions.source
        named = [*source.stratum_names, *["basket_size"] * source.by_size]
        cause = None if source.auto else " and ".join(named) or "nothing"
        known = {"judged": self._judged, "confounded": list(CONFOUNDED), "cause": cause}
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
            self.tempting = run.table("report/sifting.tempting", limit=_TEMPTING_SHOWN, **known)
            notes += (
                f"{cell(row.lhs)} → {cell(row.rhs)} {_FATES[row.verdict]} by {row.cause}: its lift "
                f"is {cell(row.lift)} over all baskets, and {cell(row.adjusted_lift)} adjusted."
                for row in run.rows("report/sifting.named", tempting=self.tempting, cause=cause)
            )
        return notes
