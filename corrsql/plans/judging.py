"""What the searches of `findings` share: they check rules in batches, and choose among them."""

from dataclasses import replace

from corrsql import parameters
from corrsql.engine import Run, Table
from corrsql.measures.ranking import Ranking
from corrsql.measures.significance import Significance
from corrsql.notes import Note, Public
from corrsql.plans.choosing import Choice, Wanted
from corrsql.plans.finishing import RankedRows, checked, ranked
from corrsql.strata.check import Check, is_stratified
from corrsql.strata.tables import together
from corrsql.transactions.frequencies import Transactions


class Judge:
    # Whether the rules that reach the check are known to keep apart within customers.
    _apart = False

    def __init__(
        self, counted: Transactions, ranking: Ranking, given: parameters.Findings, wanted: Wanted
    ) -> None:
        self._counted, self._ranking, self._given, self._wanted = counted, ranking, given, wanted
        self._steps, self._stratified = counted.steps, is_stratified(counted.source)
        self.check = Check(counted, given.min_effect, apart=self._apart)
        self.start_again()

    def start_again(self) -> None:
        self._batches: list[RankedRows] = []
        self._choice: Choice | None = None
        self._numbered = 0

    def judged(self) -> RankedRows:
        """All the batches, which are one from then on."""
        first, *others = self._batches
        if others:
            assert isinstance(self._steps, Run)
            checks = [each.strata for each in self._batches if each.strata]
            rows = self._steps.stored(self._steps.union(*(each.rows for each in self._batches)))
            strata = together(self._steps, checks) if checks else None
            self._batches = [replace(first, rows=rows, strata=strata)]
        return self._batches[0]

    def choice(self) -> Choice:
        """Among the rules that have been judged so far."""
        if not self._choice:
            judged = self._steps.union(*(each.rows for each in self._batches))
            self._choice = Choice(self._counted, judged, self._wanted)
        return self._choice

    def the_best(self, found: int, listed: int) -> Note | Public:
        """Says so if the list is only a part of what was found, beyond the rules it folded."""
        is_part = listed < found - self.choice().folded.rules
        return Note("the_best", shown=listed) if is_part else Public()

    def _checked(self, rules: Table, names: Table, test: Significance) -> RankedRows:
        draft = ranked("rules", self._counted, self._ranking, rules, names, to_choose=True)
        draft = replace(draft, has_families=True)
        draft = checked(draft, test, self._given.min_effect, self.check, self._numbered)
        self._numbered += self._steps.peek(lambda _: rules.rows) or 0
        return draft

    def _keep(self, draft: RankedRows, judged: Table) -> None:
        standing = self._wanted.with_standing(replace(draft, rows=judged), self.check.slots)
        self._batches.append(standing)
        self._choice = None
