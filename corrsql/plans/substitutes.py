"""Finds substitutes, as sql/plans/substitutes.sql describes."""

from corrsql.counting.rules import GivenRules
from corrsql.engine import Output, Run, Table
from corrsql.measures.significance import Significance
from corrsql.mining.constraints import Constraints
from corrsql.mining.rules import Sides
from corrsql.notes import Note
from corrsql.plans.judging import Judge

_STEP = "plans/substitutes"
# The search takes the commonest items, as far as their customers make so many pairs of them for
# each of `max_itemsets`.
_PAIRS_AN_ITEMSET = 2


class Substitutes(Judge):
    _apart = True

    def judge(self) -> Table:
        steps, counted, given = self._steps, self._counted, self._given
        sides = Sides.of(counted, given.lhs, given.rhs)
        exclusive = sides.exclusive_columns()
        every_item = sides.of_items(counted.frequencies, exclusive)
        self._items = steps.table(
            f"{_STEP}.items",
            items=every_item,
            groups=counted.groups,
            left=given.lhs,
            right=given.rhs,
        )
        names = steps.table(f"{_STEP}.names", items=self._items)
        self._rules = steps.stored(Constraints(counted, names, of_lists=True).keep(self._pairs()))
        self._test = Significance(counted, "pairs", negative=True)
        apart = steps.table(
            f"{_STEP}.apart",
            rules=self._test.with_levels(self._rules, every_item, exclusive=exclusive),
            min_effect=given.min_effect,
            min_customers=given.min_customers,
        )
        recounted = GivenRules(counted, apart, "rules", slots=self.check.slots).recounted(apart)
        draft = self._checked(steps.table(f"{_STEP}.unnamed", rules=recounted), names, self._test)
        judged = steps.table(f"{_STEP}.judged", rows=draft.rows, stratified=self._stratified)
        self._keep(draft, judged)
        return self.judged().rows

    def notes(self, run: Run, output: Output) -> list[Note]:
        step, judged = "plans/sifting.fates", self.judged().rows
        fates = {
            row.fate: row.sets for row in run.rows(step, judged=judged, confounded=[""], cause="-")
        }
        found = fates.pop("found", 0)
        searched = Note(
            "substitutes",
            pairs=run.scalar(f"{_STEP}.searched", rules=self._rules),
            among=self._last if self._is_cut else 0,
            found=found,
            best=self.the_best(found, output.table.rows),
            searched=self._test.searched(run),
        )
        return [searched, *[Note("set_aside", sets=fates)] * bool(fates)]

    def _pairs(self) -> Table:
        steps, counted, items = self._steps, self._counted, self._items
        steps.progress("Comparing each customer's baskets")
        with steps.blame(counted.source.failure):
            baskets = steps.table(
                f"{_STEP}.baskets", lines=counted.lines, shape=counted.shape, items=items
            )
        bought = steps.table(f"{_STEP}.bought", baskets=baskets)
        most = self._given.max_itemsets * _PAIRS_AN_ITEMSET
        last = self._last = steps.scalar(f"{_STEP}.reach", bought=bought, most=most)
        pairs = steps.table(
            f"{_STEP}.pairs", baskets=baskets, bought=bought, items=items, last=last
        )
        step = f"{_STEP}.beyond"
        self._is_cut = steps.peek(lambda run: run.row(step, bought=bought, last=last))
        steps.drop(baskets, bought)
        return steps.named(steps.view(f"{_STEP}.rules", pairs=pairs, items=items))
