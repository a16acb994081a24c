"""Finds the baskets that hold given rules or itemsets, for all of them at once.

Baskets are bits in words of 63. The sets form a prefix tree, rarest item first, and a node's
words are its parent's, intersected with those of its last item.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from corrsql.engine import Output, Run, Table
from corrsql.mining.census import Census


class Held(NamedTuple):
    # node, parent, item, depth, items. An item's own node has the item's number.
    nodes: Table
    # node, chunk, bits: the baskets that hold a node's items, without the words that are 0.
    words: Table


def numbered_rows(run: Run, output: Output) -> Table:
    """A result's rows, with their places in it as `corrsql_rule`."""
    preserved = run.engine.preserves_order
    return run.view("analysis/holding/numbered", table=output.table, preserved=preserved)


def sides_of(output: Output) -> dict[str, bool]:
    """The columns that hold a result's items, and whether each is a list."""
    if output.kind in ("rules", "pairs"):
        return dict.fromkeys(("lhs", "rhs"), output.kind == "rules")
    return {"itemset": True}


@dataclass
class Holding:
    """A result's rows against some baskets, which need not be the ones that it came from."""

    run: Run
    census: Census
    output: Output
    # Columns of the lines that have one value a basket, and whether to count a basket's items.
    constants: Sequence[str] = ()
    sized: bool = False
    # Without weights each basket is one bit, whatever it weighs.
    use_weights: bool = True

    @cached_property
    def baskets(self) -> Table:
        """grp, the keys, the constants, weight, and size if `sized`."""
        with self.run.engine.blame(f"Cannot read {self.census.source.source.label}"):
            return self.run.table(
                "analysis/holding/baskets", lines=self.census.lines.table, **self._shape
            )

    @cached_property
    def strata(self) -> Table:
        """stratum, grp, the constants, size if `sized`, n."""
        return self.run.table("analysis/holding/strata", baskets=self.baskets, **self._shape)

    @cached_property
    def slots(self) -> Table:
        """grp, the keys, chunk, place: where each basket stands in the words."""
        return self.run.table(
            "analysis/holding/slots", baskets=self.baskets, strata=self.strata, **self._shape
        )

    @cached_property
    def items(self) -> Table:
        """item, grp, name, and `sold`: the name as the baskets have it, or NULL if none does."""
        return self.run.table(
            "analysis/holding/items",
            mentions=self._mentions,
            tally=self.census.tally,
            same_type=self.run.columns(self._mentions)["name"] == self.census.item_type,
        )

    @cached_property
    def rules(self) -> Table:
        """rule, grp, and lhs, rhs and `items` as sorted lists of item numbers.

        An itemset is all `lhs`. The rows of a group that these baskets lack are left out.
        """
        return self.run.table("analysis/holding/rules", mentions=self._mentions, items=self.items)

    @cached_property
    def lines(self) -> Table:
        """The lines of the rules' items, with item as its number, and their basket's slot."""
        return self.run.view(
            "analysis/holding/lines",
            lines=self.census.lines.table,
            items=self.items,
            slots=self.slots,
            **self.census.shape,
        )

    @cached_property
    def item_words(self) -> Table:
        return self.run.table("analysis/holding/item_words", lines=self.lines)

    @property
    def notes(self) -> list[str]:
        unsold = self.run.row("analysis/holding/unsold", items=self.items)
        note = "These baskets hold none of the rules' items, such as {!r}. Check their spelling."
        return [note.format(unsold.name)] if unsold else []

    def of_sides(self, *sides: str) -> Held:
        """The baskets that hold these columns of `rules`."""
        return self.of(self.run.view("analysis/holding/sides", rules=self.rules, sides=sides))

    def of(self, sets: Table) -> Held:
        """The baskets that hold each `items` of `sets`."""
        run = self.run
        nodes = run.table("analysis/holding/nodes", sets=sets, first_node=self.items.rows + 1)
        deepest = run.row("analysis/holding/depth", nodes=nodes).depth
        levels = [self.item_words]
        for depth in range(2, deepest + 1):
            levels.append(
                run.table(
                    "analysis/holding/intersect",
                    nodes=nodes,
                    depth=depth,
                    parents=levels[-1],
                    item_words=self.item_words,
                )
            )
        return Held(nodes, run.view("engine/union", tables=levels))

    def counts(self, held: Held) -> Table:
        """node, stratum, count, without the counts of 0."""
        return self.run.table("analysis/holding/counts", words=held.words)

    def holders(self, held: Held, wanted: Table) -> Table:
        """node, chunk, place: one row for each basket that holds a `node` of `wanted`."""
        return self.run.view("analysis/holding/holders", words=held.words, wanted=wanted)

    def sides(self, held: Held) -> Table:
        """rule, grp, and the nodes of its lhs, its rhs and both."""
        return self.run.view("analysis/holding/rule_nodes", rules=self.rules, nodes=held.nodes)

    @cached_property
    def placed(self) -> Table:
        """The result's rows, with `corrsql_rule` and their group's number as `corrsql_grp`."""
        run, by = self.run, self.output.by
        ours, theirs = run.columns(self.output.table), run.columns(self.census.groups)
        return run.view(
            "analysis/holding/placed",
            rows=numbered_rows(run, self.output),
            groups=self.census.groups,
            by={name: ours[name] == theirs[f"group_{place}"] for place, name in enumerate(by, 1)},
        )

    @cached_property
    def _mentions(self) -> Table:
        sides = sides_of(self.output)
        return self.run.table("analysis/holding/mentions", rows=self.placed, sides=sides)

    @property
    def _shape(self) -> dict[str, Any]:
        weighted = self.census.lines.weighted and self.use_weights
        return self.census.shape | {
            "constants": list(self.constants),
            "sized": self.sized,
            "weighted": weighted,
        }
