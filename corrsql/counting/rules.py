"""Counts a result's rules or itemsets in some baskets, which need not be those it came from."""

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


def lay_out(
    transactions: Transactions, baskets: Table | None = None, weighted: bool = True
) -> Table:
    """The baskets' slots: their other columns, chunk and place.

    The `baskets` have grp, the keys, weight and stratum. Without them, a group is a stratum. Unless
    `weighted`, each basket is one bit, whatever it weighs.
    """
    steps, shape = transactions.steps, transactions.shape
    if not weighted:
        shape = shape._replace(weighted=False)
    rows = baskets or steps.view("counting/rules.baskets", lines=transactions.lines, shape=shape)
    with steps.blame(transactions.source.failure):
        return steps.table(
            "counting/rules.slots", baskets=rows, labelled=bool(baskets), weighted=shape.weighted
        )


class GivenRules:
    """The `rows` have corrsql_rule, grp, and each side's names as corrsql_<side>."""

    def __init__(
        self, transactions: Transactions, rows: Table, kind: str, *, slots: Table | None = None
    ) -> None:
        """The `slots` are those of `lay_out`, by default with each group as a stratum."""
        self.transactions, self._kind = transactions, kind
        steps = self.steps = transactions.steps
        source, lines, shape = transactions.source, transactions.lines, transactions.shape
        self.slots = slots or lay_out(transactions)
        sides = {f"corrsql_{side}": is_list for side, is_list in sides_of(kind).items()}
        mentions = steps.table("counting/rules.mentions", rows=rows, sides=sides)
        wanted = steps.peek(lambda run: run.columns(mentions)["name"])
        # item, grp, name, sold.
        self.items = steps.table(
            "counting/rules.items",
            mentions=mentions,
            frequencies=transactions.frequencies,
            type=wanted if wanted != source.item_type else None,
        )
        # rule, grp, lhs, rhs, items. The rows of a group that these baskets lack are left out.
        self.rules = steps.table("counting/rules.rules", mentions=mentions, items=self.items)
        # The lines of those items, with their numbers and slots.
        self.lines = steps.view(
            "counting/rules.lines",
            lines=lines,
            items=self.items,
            slots=self.slots,
            keys=shape.keys,
            grouped=shape.grouped,
        )
        packed = steps.table("counting/words.pack", lines=self.lines)
        self.words = Words(packed, steps.count(self.items))

    def support(self, *columns: str) -> Support:
        """Of the sets in these columns of `rules`."""
        sets = self.steps.view("counting/rules.sets", rules=self.rules, columns=columns)
        return support(self.steps, sets, self.words)

    def recounted(self, rows: Table) -> Table:
        """The rows, with their 2x2 tables in these baskets."""
        nodes, counts = self.nodes_and_counts()
        return self.steps.table(
            "analysis/rescoring.tables",
            rows=rows,
            groups=self.transactions.groups,
            nodes=nodes,
            counts=counts,
            of_pairs=self._kind == "pairs",
        )

    def nodes_and_counts(self) -> tuple[Table, Table]:
        """The nodes of each rule's 2x2 table, and the nodes' counts."""
        counted = self.support("lhs", "rhs", "items")
        nodes = self.steps.table("counting/rules.nodes", rules=self.rules, nodes=counted.nodes)
        return nodes, self.steps.stored(counted.counts)

    def notes(self, run: Run) -> list[Note]:
        unsold = run.rows("counting/rules.unsold", items=self.items)
        return [Note("items_absent", item=row.name) for row in unsold]
