"""Numbers the items that may be frequent, and gathers each basket's into a list."""

from dataclasses import dataclass
from typing import Any

from corrsql.engine import Run, Table, macros
from corrsql.mining.census import Census

_BITS_IN_BIGINT, _BITS_IN_HUGEINT = 62, 126
# Masks repay their lookup tables only when baskets hold a good share of the catalogue.
_LEAST_DENSITY_FOR_MASKS = 0.2


@dataclass(frozen=True)
class Focus:
    """What narrows a search. Each table lists items in a column `name`."""

    # Every itemset holds all of these.
    required: Table | None = None
    # No itemset holds any other item.
    allowed: Table | None = None
    # Only the itemsets that hold one of these are needed.
    anchors: Table | None = None
    # Only this many of the commonest items take part.
    commonest: int | None = None


@dataclass(frozen=True)
class Encoded:
    census: Census
    # item (its number in the order of search), grp, name, member, mentions, min_count.
    items: Table
    # name, member.
    catalogue: Table
    # One row of lookup lists, for `sets.names` and `sets.members`.
    dictionary: Table
    # The macros of sql/mining/sets/: the form in which itemsets are held.
    sets: Any
    # The lines of the searched baskets and the kept items, with `item` as its number.
    lines: Table
    # How many such lines there are, at most.
    line_count: int
    # node, grp, count, min_count.
    roots: Table
    # One row with the required items as `members`, and their number.
    required: Table | None
    required_count: int
    # With anchors, the number of the last one: no other item starts an itemset.
    leaders: int | None

    @property
    def form(self) -> dict[str, Any]:
        """What a template needs to read an itemset."""
        return {"dictionary": self.dictionary, "sets": self.sets}

    def named_set(self, run: Run, names: Table | None) -> Table:
        """One row, whose `members` are these items, or all items."""
        return _named_set(run, names, self.catalogue, self.sets)


def encode(run: Run, census: Census, focus: Focus | None = None, *, masks: bool = True) -> Encoded:
    """With `masks=False`, itemsets are always lists of codes."""
    focus = focus or Focus()
    lines, tally, shape = census.lines.table, census.tally, census.shape
    required = focus.required if focus.required and focus.required.rows else None
    if required:
        lines = run.table("mining/encoding/holding", lines=lines, required=required, **shape)
        tally = run.table("mining/encoding/tally", lines=lines, **shape)
    roots = run.table(
        "mining/tree/roots", groups=census.groups, lines=lines if required else None, **shape
    )
    numbered = run.table(
        "mining/encoding/items",
        tally=tally,
        groups=census.groups,
        required=required,
        allowed=focus.allowed,
        anchors=focus.anchors,
        commonest=focus.commonest,
    )
    facts = run.row("mining/encoding/item_facts", items=numbered)
    required_count = required.rows if required else 0
    size = facts.names + required_count
    dense = facts.mentions >= _LEAST_DENSITY_FOR_MASKS * census.baskets * size
    if masks and dense and not run.engine.is_spark and size <= _BITS_IN_HUGEINT:
        sets = macros("mining/sets/masks", size=size)
    else:
        sets = macros("mining/sets/lists")
    catalogue = run.table("mining/encoding/catalogue", items=numbered, required=required, sets=sets)
    items = run.table("mining/encoding/members", items=numbered, catalogue=catalogue)
    return Encoded(
        census,
        items,
        catalogue,
        run.table("mining/encoding/dictionary", catalogue=catalogue, sets=sets),
        sets,
        run.view("mining/encoding/coded_lines", lines=lines, items=items, **shape),
        facts.lines,
        roots,
        _named_set(run, required, catalogue, sets) if required else None,
        required_count,
        # 0 would read as "no anchors", and no item has a negative number.
        (facts.leaders or -1) if focus.anchors else None,
    )


def basket_lists(run: Run, encoded: Encoded) -> Table:
    """grp, weight, and `items`: a basket's item numbers, sorted, without repeats."""
    run.progress("Gathering baskets")
    count = encoded.items.rows
    return run.table(
        "mining/encoding/baskets",
        lines=encoded.lines,
        few_items=count if count <= _BITS_IN_BIGINT else None,
        **encoded.census.shape,
    )


def _named_set(run: Run, names: Table | None, catalogue: Table, sets: Any) -> Table:
    return run.view("mining/encoding/named_set", names=names, catalogue=catalogue, sets=sets)
