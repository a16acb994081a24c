"""The account that `findings` gives of what it set aside, and why."""

from collections import Counter
from itertools import pairwise

from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.measures.significance import Significance
from corrsql.notes import Name, Note, Public
from corrsql.plans.finishing import RankedRows
from corrsql.strata import check
from corrsql.strata.tables import renumbered, tables_to_save
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE

_TEMPTING_SHOWN = 5
_FATES = ("found", "confounded", "shorter", "negligible")


class Sifting:
    """Each method notes a stage's rules, and gives them back."""

    def __init__(self, transactions: Transactions) -> None:
        self._transactions, self._steps = transactions, transactions.steps
        # Where the strata were named, they are the one cause.
        self._named = None if transactions.source.auto else "named"
        self._stages: list[tuple[str, int]] = []

    def start(self, rules: Table) -> Table:
        return self.left_by("", rules)

    def left_by(self, reason: str, rules: Table) -> Table:
        sets = self._steps.peek(lambda run: run.scalar("plans/sifting.sets", rules=rules))
        self._stages.append((reason, sets or 0))
        return rules

    def tempting(self, run: Run, draft: RankedRows, judged: Table) -> dict[str, Table]:
        """The confounded rules that looked best, and their strata, for a page to show why."""
        if not draft.strata:
            return {}
        source = self._transactions.source
        aside = run.table(
            "plans/sifting.tempting",
            limit=_TEMPTING_SHOWN,
            judged=judged,
            confounded=list(CONFOUNDED),
            cause=self._named,
        )
        if not aside.rows:
            return {}
        table = run.table(
            "plans/result.public",
            rows=aside,
            group_columns=source.group_columns,
            sides=["lhs", "rhs"],
            columns=[*draft.scoring.columns, *check.columns(source)],
            placed=True,
            ties=None,
        )
        strata = renumbered(run, draft.strata, aside)
        rules = Output(draft.kind, table, by=tuple(source.by_names), strata=strata)
        return {SET_ASIDE: table, f"{SET_ASIDE}_strata": tables_to_save(run, rules)}

    def account(self, run: Run, output: Output, judged: Table, test: Significance) -> list[Note]:
        fallen = Counter({why: had - left for (_, had), (why, left) in pairwise(self._stages)})
        causes = []
        for fate, blamed, sets in run.rows(
            "plans/sifting.fates", judged=judged, confounded=list(CONFOUNDED), cause=self._named
        ):
            fallen[fate if fate in _FATES else "inconclusive"] += sets
            causes += [(self._cause(blamed), sets)] * (fate == "confounded")
        found, shown = fallen.pop("found", 0), output.table.rows
        sifted = Note(
            "sifted",
            sets=self._stages[0][1],
            least_count=self._transactions.least_count,
            found=found,
            best=Note("the_best", shown=shown) if shown < found else Public(),
            searched=test.searched(run),
        )
        del fallen["confounded"]
        notes = [sifted, *[Note("set_aside", sets=dict(+fallen))] * bool(+fallen)]
        if causes:
            notes.append(Note("confounders", causes=causes))
            tempting = output.extras[SET_ASIDE]
            notes += (
                Note(
                    "tempting",
                    lhs=list(map(Public, row.lhs)),
                    rhs=list(map(Public, row.rhs)),
                    verdict=Public(row.verdict),
                    cause=self._cause(row.cause),
                    lift=row.lift,
                    adjusted_lift=row.adjusted_lift,
                )
                for row in run.rows("plans/sifting.named", tempting=tempting, cause=self._named)
            )
        return notes

    def _cause(self, blamed: str) -> list[Name]:
        source = self._transactions.source
        named = [*source.stratum_names, *[BASKET_SIZE] * source.by_size]
        return list(map(Name, [blamed] if source.auto else named))
