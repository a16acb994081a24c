"""Takes the sets of items of a search through the tests of `findings`, the most promising first."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from corrsql import parameters
from corrsql.engine import Run, Table
from corrsql.measures.ranking import Ranking
from corrsql.mining.constraints import Constraints
from corrsql.plans.finishing import RankedRows, checked, is_stratified, ranked
from corrsql.plans.rules import RuleSearch
from corrsql.strata.check import Check
from corrsql.strata.tables import together
from corrsql.transactions.frequencies import Transactions

_STEP = "plans/findings"
# A rule's work is about the number of baskets that its check reads. These budgets are for a first
# batch of pairs, and for all. The second grows with the data. Longer sets get a third more.
_FIRST_BUDGET, _BUDGET, _LINES_A_BUDGET = 1_000_000, 4_000_000, 8_000_000
_BUDGET_OF_A_MACRO = 20_000_000


class Candidates(NamedTuple):
    """What one search found. The tables are those of sql/plans/findings.sql."""

    search: RuleSearch
    least_count: Any
    edges: Table
    sets: Table
    queue: Table


class Sieve:
    def __init__(self, counted: Transactions, ranking: Ranking, given: parameters.Findings) -> None:
        self._counted, self._ranking, self._given = counted, ranking, given
        self._steps, self._stratified = counted.steps, is_stratified(counted.source)
        self._check: Check | None = None
        self.start_again()

    def start_again(self) -> None:
        # Each batch's judged rules, one for a set.
        self._batches: list[RankedRows] = []
        self._numbered = 0
        # For the account: what was sifted, and the sets that got no verdict.
        self.sifted: list[Candidates] = []
        self.fallen: Counter[str] = Counter()

    def search(self, groups: Table, *, shortest: int = 2, longest: int | None = None) -> Candidates:
        """The sets of these lengths, at these groups' least counts."""
        transactions = self._counted.with_groups(groups)
        steps, given = self._steps, self._given
        names = ("lhs", "rhs", "min_customers", "max_itemsets")
        asked = {name: getattr(given, name) for name in names}
        search = RuleSearch(
            transactions, parameters.Rules(max_rhs=1, max_len=longest or given.max_len, **asked)
        )
        edges = search.lattice.all_edges()
        rules = Constraints(transactions, search.lattice.names, of_lists=True).keep(search.rules)
        beating = search.test.productive(rules, None)
        sets = steps.table(
            f"{_STEP}.sets",
            rules=rules,
            beating=beating,
            productive=beating if longest == 2 else search.test.productive(beating, edges),
            size_lift=steps.peek(lambda run: self._size_lift(run, search)),
            shortest=shortest,
            stratified=self._stratified,
        )
        queue = steps.table(f"{_STEP}.queue", sets=sets)
        return Candidates(search, transactions.least_count, edges, sets, queue)

    def sift(self, found: Candidates) -> None:
        steps, top = self._steps, self._given.top
        self.sifted.append(found)

        def at_once() -> None:
            batch = steps.table(
                f"{_STEP}.batch", queue=found.queue, top=top, budget=_BUDGET_OF_A_MACRO
            )
            self._judge(found.search, found.edges, batch)

        steps.strategy(lambda run: self._in_batches(run, found), at_once)

    def judged(self) -> RankedRows:
        first, *others = self._batches
        if not others:
            return first
        assert isinstance(self._steps, Run)
        checks = [each.strata for each in self._batches if each.strata]
        rows = self._steps.stored(self._steps.union(*(each.rows for each in self._batches)))
        return replace(first, rows=rows, strata=together(self._steps, checks) if checks else None)

    def floors(self) -> Table | None:
        """grp, and the evidence that a further set needs to be among the `top`."""
        if not (self._given.top and self._batches):
            return None
        judged = self._steps.union(*(each.rows for each in self._batches))
        return self._steps.table(f"{_STEP}.floors", judged=judged, top=self._given.top)

    def _size_lift(self, run: Run, search: RuleSearch) -> Table | None:
        """What the baskets' sizes make of each item's lifts, if they are a cause."""
        if self._stratified and not self._check:
            self._check = Check(self._counted, self._given.min_effect)
        if not (self._check and (counts := self._check.layout.item_counts)):
            return None
        labels = self._check.layout.strata.labels
        return run.table(
            f"{_STEP}.size_lift", counts=counts, labels=labels, names=search.lattice.names
        )

    def _in_batches(self, run: Run, found: Candidates) -> None:
        """A first batch gives the floor that the rest must be able to reach."""
        search, _, edges, sets, queue = found
        top, earlier = self._given.top, len(self._batches)
        whole = int(_BUDGET * max(self._counted.totals.lines / _LINES_A_BUDGET, 1))
        done = run.view(f"{_STEP}.nothing", queue=queue)
        for budget in (_FIRST_BUDGET, whole) if top else (whole,):
            batch = run.table(
                f"{_STEP}.batch",
                queue=queue,
                top=top,
                budget=budget,
                done=done,
                floors=self.floors(),
            )
            if batch.rows or not self._batches:
                self._judge(search, edges, batch)
                done = run.union(done, batch)
        judged = [each.rows for each in self._batches[earlier:]]
        fates = run.rows(
            "plans/sifting.unjudged",
            sets=sets,
            queue=queue,
            checked=done,
            judged=run.union(*judged) if judged else done,
        )
        self.fallen.update(dict(fates))

    def _judge(self, search: RuleSearch, edges: Table, batch: Table) -> None:
        steps, given, transactions = self._steps, self._given, self._counted
        rules = steps.table(f"{_STEP}.rules", rules=search.rules, batch=batch, edges=edges)

        def by_customer() -> tuple[Table, Table]:
            counted = search.with_customers(rules)
            return counted, search.test.productive(counted, edges, clustered=True)

        rules, sound = steps.branch(transactions.source.customer, by_customer, (rules, None))
        draft = ranked(
            "rules", transactions, self._ranking, rules, search.lattice.names, to_choose=True
        )
        draft = checked(draft, search.test, given.min_effect, self._check, self._numbered)
        self._numbered += steps.peek(lambda _: rules.rows) or 0
        judged = steps.table(
            f"{_STEP}.judged",
            rows=draft.rows,
            sound=sound,
            edges=edges,
            stratified=self._stratified,
            min_effect=given.min_effect,
        )
        self._batches.append(replace(draft, rows=judged))
