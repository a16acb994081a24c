"""Counts a result's rules or itemsets in some baskets, which need not be those it came from."""

from typing import Any

from corrsql.counting.support import Support, Words, support
from corrsql.engine import Output, Run, Table
from corrsql.notes import Note
from corrsql.transactions.frequencies import Transactions


def sides_of(kind: str) -> dict[str, bool]:
    """The columns that hold the items of a verb's result, and whether each is a list."""
    if kind in ("rules", "pairs"):
        return dict.fromkeys(("lhs", "rhs"), kind == "rules")
    return {"itemset": True}


def numbered_rows(run: Run, table: Table) -> Table:
    """A result's rows, with their places in it as `corrsql_rule`."""
    table = table if run.keeps_order else run.with_row_ids(table)
    return run.view("counting/results.numbered", table=table, in_order=run.keeps_order)


def placed_rows(run: Run, output: Output, transactions: Transactions) -> Table:
    """A result's rows as `GivenRules` takes them, in the groups of other baskets."""
    ours, theirs = run.columns(output.table), run.columns(transactions.groups)
    aliases = dict(zip(transactions.source.by, output.by, strict=True))
    return run.view(
        "counting/results.placed",
        rows=numbered_rows(run, output.table),
        groups=transactions.groups,
        by=aliases,
        alike=[alias for alias, name in aliases.items() if ours[name] == theirs[alias]],
    )


class GivenRules:
    """The `rows` have corrsql_rule, grp, and each side's names as corrsql_<side>."""

    def __init__(
        self,
        transactions: Transactions,
        rows: Table,
        kind: str,
        *,
        weighted: bool = True,
        baskets: Table | None = None,
    ) -> None:
        """Unless `weighted`, each basket is one bit, whatever it weighs.

        The `baskets` have grp, the keys, weight and stratum. Without them, a group is a stratum.
        """
        self.transactions, source = transactions, transactions.source
        self._known: dict[str, Any] = transactions.shape | {
            "lines": transactions.lines,
            "frequencies": transactions.frequencies,
            **({} if weighted else {"weighted": False}),
        }
        steps = self.steps = transactions.steps
        laid_out = baskets or steps.view("counting/rules.baskets", **self._known)
        with steps.blame(source.failure):
            # The baskets' other columns, chunk, place.
            self.slots = self._step("slots", baskets=laid_out, labelled=bool(baskets))
        sides = {f"corrsql_{side}": is_list for side, is_list in sides_of(kind).items()}
        mentions = self._step("mentions", rows=rows, sides=sides)
        wanted = steps.peek(lambda run: run.columns(mentions)["name"])
        # item, grp, name, sold.
        self.items = self._step("items", type=wanted if wanted != source.item_type else None)
        # rule, grp, lhs, rhs, items. The rows of a group that these baskets lack are left out.
        self.rules = self._step("rules")
        # The lines of those items, with their numbers and slots.
        self.lines = steps.view("counting/rules.lines", **self._known)
        packed = steps.table("counting/words.pack", lines=self.lines)
        self.words = Words(packed, steps.count(self.items))

    def support(self, *columns: str) -> Support:
        """Of the sets in these columns of `rules`."""
        sets = self.steps.view("counting/rules.sets", rules=self.rules, columns=columns)
        return support(self.steps, sets, self.words)

    def tables(self) -> tuple[Table, Table]:
        """The nodes of each rule's 2x2 table, and the nodes' counts."""
        counted = self.support("lhs", "rhs", "items")
        nodes = self.steps.table("counting/rules.nodes", rules=self.rules, nodes=counted.nodes)
        return nodes, self.steps.stored(counted.counts)

    def notes(self, run: Run) -> list[Note]:
        unsold = run.rows("counting/rules.unsold", items=self.items)
        return [Note("items_absent", item=row.name) for row in unsold]

    def _step(self, name: str, **more: Any) -> Table:
        """Each step's table is known to the later ones by its name."""
        table = self.steps.table(f"counting/rules.{name}", **self._known, **more)
        self._known[name] = table
        return table
