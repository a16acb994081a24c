"""Numbers the items that may be frequent, and gathers each basket's into a list."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from corrsql.engine import Ability, Run, Steps, Table, macros
from corrsql.engine.memory import Shelf
from corrsql.engine.strategies import choose
from corrsql.transactions.basket_masks import PLACES_A_WORD, BasketMasks
from corrsql.transactions.frequencies import Transactions

_BITS_IN_HUGEINT = 126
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
class Gathered:
    # grp, weight, and `items`: a basket's item numbers, sorted, without repeats.
    baskets: Table
    # item, and its exact `count` in them.
    counts: Table
    # In a run: the baskets' sizes.
    sizes: Any


class _Gathering(NamedTuple):
    """Which items were gathered into baskets, and how."""

    items: Table
    lowest: int
    with_customers: Any
    # Whether the items are so few that equal baskets are merged.
    merged: Any


class Form(NamedTuple):
    """How itemsets are written: the macros of sql/transactions/sets/, and the items' names."""

    sets: Any
    dictionary: Any


@dataclass(frozen=True)
class Encoding:
    transactions: Transactions
    focus: Focus
    # The lines of the baskets that hold the required items.
    lines: Table
    # item, grp, name, member, lines, mentions, min_count, is_anchor.
    items: Table
    # name, member.
    catalogue: Table
    form: Form
    # In a run: names, anchors, lines, mentions.
    sizes: Any
    # Whether the gathered baskets keep their `customer`.
    with_customers: Any = False

    @property
    def steps(self) -> Steps:
        return self.transactions.steps

    def itemset(self, names: Table | None) -> Table | None:
        """One row, whose `members` are these items; or None."""
        row: Table | None = self.steps.branch(
            names,
            lambda: self.steps.view(
                "transactions/encoding.itemset",
                names=names,
                catalogue=self.catalogue,
                sets=self.form.sets,
            ),
        )
        return row

    def gather(self, lowest: int = 1) -> Gathered:
        """The baskets, with the items from number `lowest` on."""
        steps, items = self.steps, self.items
        steps.progress("Gathering baskets")
        merged = steps.peek(lambda _: items.rows <= PLACES_A_WORD and not self.with_customers)
        wanted = _Gathering(items, lowest, self.with_customers, merged)
        shelf = self.transactions.source.shelf
        shelf = None if shelf and self.focus.required else shelf
        if not (baskets := shelf and steps.peek(lambda run: _renumbered(run, shelf, wanted))):
            baskets = self._baskets(
                self.items_where(f"item >= {lowest}") if lowest > 1 else items, merged
            )
            if shelf:
                shelf.put(steps, "baskets", (wanted, baskets), baskets, items)
        sizes = steps.peek(lambda run: basket_sizes(run, baskets, "grp"))
        counts = steps.view(
            "transactions/encoding.item_counts",
            baskets=steps.spread(baskets),
            exact=items if sizes and sizes.lines == self.sizes.lines else None,
        )
        return Gathered(baskets, steps.named(counts, "counts", stored=True), sizes)

    def items_where(self, condition: str) -> Table:
        step = "transactions/encoding.rows_where"
        return self.steps.view(step, rows=self.items, condition=condition)

    def _baskets(self, items: Table, merged: Any) -> Table:
        steps, shape = self.steps, self.transactions.shape
        if merged:
            masks = BasketMasks.of(steps, self.lines, shape, items, 1)
            return steps.table("transactions/basket_masks.baskets_as_lists", **masks._asdict())
        coded = steps.view(
            "transactions/encoding.coded_lines",
            lines=self.lines,
            items=items,
            grouped=shape.grouped,
        )
        return steps.table(
            "transactions/encoding.baskets",
            lines=coded,
            shape=shape,
            with_customers=self.with_customers,
        )


def encode(
    transactions: Transactions,
    focus: Focus | None = None,
    form: Literal["any", "lists", "none"] = "any",
) -> Encoding:
    """`form` is that in which itemsets may be held. Pairs need none."""
    steps, shape, focus = transactions.steps, transactions.shape, focus or Focus()

    def containing() -> tuple[Table, Table]:
        lines = steps.table(
            "transactions/encoding.containing",
            lines=transactions.lines,
            required=focus.required,
            keys=shape.keys,
        )
        return lines, steps.table("transactions/frequencies.frequencies", lines=lines, shape=shape)

    lines, frequencies = steps.branch(
        focus.required, containing, (transactions.lines, transactions.frequencies)
    )
    items = steps.table(
        "transactions/encoding.items",
        frequencies=frequencies,
        groups=transactions.groups,
        focus=focus,
    )
    sizes = steps.peek(lambda run: run.row("transactions/encoding.sizes", items=items))
    masks = form == "any" and steps.peek(lambda run: _masks(run, transactions, focus, sizes))
    is_narrow = steps.peek(lambda run: not run.engine.can(Ability.WIDE_CHARACTERS))
    sets = masks or macros("transactions/sets/lists", has_wide_characters=not is_narrow)
    catalogue = steps.table(
        "transactions/encoding.catalogue",
        items=items,
        required=focus.required,
        sets=sets,
        type=transactions.source.item_type,
    )
    items = steps.table("transactions/encoding.with_members", items=items, catalogue=catalogue)
    dictionary = (
        None
        if form == "none"
        else steps.table("transactions/encoding.dictionary", catalogue=catalogue, sets=sets)
    )
    return Encoding(transactions, focus, lines, items, catalogue, Form(sets, dictionary), sizes)


def _renumbered(run: Run, shelf: Shelf, wanted: _Gathering) -> Table | None:
    """The baskets that an earlier question gathered, if they have all that is wanted."""
    earlier, baskets = shelf.get("baskets") or (None, Table(""))
    if not earlier or wanted.with_customers > earlier.with_customers:
        return None
    change = run.row("transactions/encoding.change", earlier=earlier, wanted=wanted)
    if change.missing:
        return None
    if not change.moved and wanted.with_customers == earlier.with_customers:
        return baskets
    if not run.engine.can(Ability.LONG_LISTS):
        return None
    return run.table(
        "transactions/encoding.renumbered",
        earlier=earlier,
        wanted=wanted,
        baskets=run.spread(baskets),
        reordered=change.reordered,
    )


def basket_sizes(run: Run, baskets: Table, parent: str) -> Any:
    return run.row("transactions/encoding.basket_sizes", baskets=baskets, parent=parent)


def _masks(run: Run, transactions: Transactions, focus: Focus, sizes: Any) -> Any:
    """The macros for itemsets as single integers, where those are the quicker."""
    size = sizes.names + (focus.required.rows if focus.required else 0)
    if not run.engine.can(Ability.WIDE_INTEGERS) or size > _BITS_IN_HUGEINT:
        return None
    break_even = _LEAST_DENSITY_FOR_MASKS * transactions.totals.baskets * size
    way = choose("itemsets", masks=break_even, lists=sizes.mentions)
    return macros("transactions/sets/masks", size=size) if way == "masks" else None
