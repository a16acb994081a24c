"""Takes the sets of items of a search through the tests of `findings`, the most promising first."""

from collections import Counter
from typing import Any, NamedTuple

from corrsql import parameters
from corrsql.counting.rules import GivenRules
from corrsql.engine import Run, Table
from corrsql.engine.symbols import pick
from corrsql.mining.constraints import Constraints
from corrsql.plans.judging import Judge
from corrsql.plans.rules import RuleSearch

_STEP, _SEQUELS = "plans/findings", "transactions/sequels"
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


class Sieve(Judge):
    @property
    def top(self) -> Any:
        """Each item's best partners may come anywhere in the order, so every set is checked."""
        return pick(self._wanted.per_item, None, self._wanted.top)

    @property
    def max_len(self) -> Any:
        return pick(self._wanted.per_item, 2, self._given.max_len)

    def start_again(self) -> None:
        super().start_again()
        # For the account: what was sifted, and the sets that got no verdict.
        self.sifted: list[Candidates] = []
        self.fallen: Counter[str] = Counter()

    def search(self, groups: Table, *, shortest: int = 2, longest: int | None = None) -> Candidates:
        """The sets of these lengths, at these groups' least counts."""
        transactions = self._counted.with_groups(groups)
        steps, given = self._steps, self._given
        limits = ("lhs", "rhs", "min_customers", "max_itemsets")
        asked = {name: getattr(given, name) for name in limits}
        search = RuleSearch(
            transactions, parameters.Rules(max_rhs=1, max_len=longest or self.max_len, **asked)
        )
        edges = search.lattice.all_edges()
        names, (order, _, _, worths) = search.lattice.names, self._wanted
        rules = Constraints(transactions, names, of_lists=True).keep(search.rules)
        if transactions.source.unpaired:
            rules = steps.table(f"{_SEQUELS}.without_repeats", rules=rules, names=names)
        beating = search.test.productive(rules, None)
        sets = steps.table(
            f"{_STEP}.sets",
            rules=steps.branch(order.by_measure, lambda: self._ranking.rate(rules), rules),
            beating=beating,
            productive=beating if longest == 2 else search.test.productive(beating, edges),
            size_lift=steps.peek(lambda run: self._size_lift(run, search)),
            worths=steps.branch(
                order.by_value,
                lambda: steps.table(f"{_STEP}.side_worths", names=names, worths=worths),
            ),
            shortest=shortest,
            order=order,
        )
        queue = steps.table(f"{_STEP}.queue", sets=sets)
        return Candidates(search, transactions.least_count, edges, sets, queue)

    def sift(self, found: Candidates) -> None:
        steps, top = self._steps, self.top
        self.sifted.append(found)

        def at_once() -> None:
            batch = steps.table(
                f"{_STEP}.batch", queue=found.queue, top=top, budget=_BUDGET_OF_A_MACRO
            )
            self._judge(found.search, found.edges, batch)

        steps.strategy(lambda run: self._in_batches(run, found), at_once)

    def floors(self) -> Table | None:
        """grp, and the promise that a further set needs to be among the `top`."""
        is_known = self.top and self._batches and self._wanted.order.is_foreseeable
        return self.choice().floors() if is_known else None

    def _size_lift(self, run: Run, search: RuleSearch) -> Table | None:
        """What the baskets' sizes make of each item's lifts, if they are a cause."""
        if not (self._stratified and (counts := self.check.layout.item_counts)):
            return None
        labels = self.check.layout.strata.labels
        return run.table(
            f"{_STEP}.size_lift", counts=counts, labels=labels, names=search.lattice.names
        )

    def _in_batches(self, run: Run, found: Candidates) -> None:
        """A first batch gives the floor that the rest must be able to reach.

        The rules that are folded into families leave room for further ones.
        """
        search, _, edges, sets, queue = found
        top, earlier = self.top, len(self._batches)
        whole = int(_BUDGET * max(self._counted.totals.lines / _LINES_A_BUDGET, 1))
        done = run.view(f"{_STEP}.nothing", queue=queue)

        def check_next(budget: int) -> int:
            """Returns how many more rules are now folded."""
            nonlocal done
            so_far = self.choice() if top and self._batches else None
            folded = so_far.folded.most if so_far else 0
            batch = run.table(
                f"{_STEP}.batch",
                queue=queue,
                top=top,
                folded=folded,
                budget=budget,
                done=done,
                floors=self.floors(),
                bridges=so_far.bridges(search.lattice.names) if so_far and not earlier else None,
            )
            if batch.rows or not self._batches:
                self._judge(search, edges, batch)
                done = run.union(done, batch)
            return self.choice().folded.most - folded if top else 0

        has_folded = top and check_next(_FIRST_BUDGET) > 0
        while has_folded and not self.choice().folded.is_filled:
            has_folded = check_next(0) > 0
        while check_next(whole) > 0 and not self.choice().folded.is_filled:
            pass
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
        draft = self._checked(rules, search.lattice.names, search.test)
        judged = steps.table(
            f"{_STEP}.judged",
            rows=draft.rows,
            sound=sound,
            edges=edges,
            stratified=self._stratified,
            min_effect=given.min_effect,
        )
        if transactions.source.unpaired:
            turned = steps.table(f"{_SEQUELS}.turned", judged=judged)
            turned = GivenRules(transactions, turned, "rules", slots=self.check.slots).recounted(
                turned
            )
            judged = steps.table(f"{_SEQUELS}.ordered", judged=judged, turned=turned)
        self._keep(draft, judged)
