"""The first pass: counts the baskets and the items, and finds those that the user names."""

from dataclasses import dataclass, replace
from typing import Any, Self

from corrsql.engine import Run, Steps, Table
from corrsql.engine.memory import remembered
from corrsql.engine.symbols import either, is_given, otherwise, pick
from corrsql.errors import InputError, warn
from corrsql.transactions.lines import Lines, Shape, find_items
from corrsql.transactions.oddities import placeholders

DEFAULT_SUPPORT, DEFAULT_COUNT = 0.01, 3
_SPELLINGS_SHOWN = 5


@dataclass(frozen=True)
class Transactions:
    steps: Steps
    source: Lines
    # The source's lines that are in a basket, with `grp`.
    lines: Table
    # grp, the group's columns, n, min_count.
    groups: Table
    # grp, name, lines, mentions.
    frequencies: Table
    # The lowest min_count of any group.
    least_count: Any
    # In a run: baskets, items.
    totals: Any

    @property
    def grouped(self) -> Any:
        return either(self.source.by_names)

    @property
    def shape(self) -> Shape:
        return self.source.shape

    def with_groups(self, groups: Table) -> Self:
        """With these groups' least counts in force."""
        least = self.steps.scalar("transactions/frequencies.least_count", groups=groups)
        return replace(self, groups=groups, least_count=least)

    def find(self, asked: Any, *, strict: bool = True) -> Table | None:
        """The items that an argument lists, as a table with `name`, or None if it lists none."""
        known = self.frequencies, asked, self.source.item_type, self.source.prefixes, strict
        names: Table | None = self.steps.branch(asked, lambda: find_items(self.steps, *known))
        return names


def count_frequent(steps: Steps, source: Lines, min_support: Any, min_count: Any) -> Transactions:
    """With neither threshold given, both have their defaults."""
    chosen = either(is_given(min_support), is_given(min_count))
    min_support = pick(chosen, min_support, DEFAULT_SUPPORT)
    min_count = pick(chosen, min_count, DEFAULT_COUNT)
    steps.report(min_support=min_support, min_count=min_count)
    return count_transactions(steps, source, otherwise(min_count, 1), otherwise(min_support, 0))


def count_transactions(
    steps: Steps, source: Lines, min_count: Any = 1, min_support: Any = 0
) -> Transactions:
    steps.progress("Counting baskets and items")
    shape = source.shape

    def with_sound_weights() -> Table:
        with steps.blame(f"The weight column {source.weight!r} must hold whole numbers"):
            fault, rows = "transactions/frequencies.weight_fault", source.rows
            return steps.require(rows, fault, lines=rows, shape=shape, column=source.weight)

    def count_baskets() -> Table:
        rows = steps.branch(source.weight, with_sound_weights, source.rows)
        return steps.view("transactions/frequencies.sizes", lines=rows, shape=shape)

    def count_items() -> Table:
        # Only a run keeps a fingerprint of its lines.
        digested = isinstance(steps, Run)
        return steps.table(
            "transactions/frequencies.frequencies", lines=lines, shape=shape, digested=digested
        )

    shelf = source.shelf
    with steps.blame(source.failure):
        sizes = remembered(steps, shelf, "sizes", count_baskets)
        groups = steps.table(
            "transactions/frequencies.groups",
            sizes=sizes,
            shape=shape,
            min_support=min_support,
            min_count=min_count,
        )
        lines = steps.named(
            steps.view(
                "transactions/frequencies.grouped_lines",
                lines=source.table,
                groups=groups,
                shape=shape,
            )
        )
        frequencies = remembered(steps, shelf, "frequencies", count_items)
    known = shelf and shelf.get("totals")
    totals = steps.peek(lambda run: _totals(run, source, groups, frequencies, known))
    counted = Transactions(steps, source, lines, groups, frequencies, None, totals)
    if totals and not known:
        return replace(counted, least_count=totals.least_count)
    return counted.with_groups(groups)


def _totals(run: Run, source: Lines, groups: Table, frequencies: Table, known: Any) -> Any:
    totals = known or run.row(
        "transactions/frequencies.totals",
        groups=groups,
        frequencies=frequencies,
        grouped=bool(source.by),
        text=source.item_type == "VARCHAR",
    )
    if source.shelf and not known:
        source.shelf.put(run, "totals", totals)
    if not totals.baskets:
        raise InputError(_why_no_baskets(source, totals.left_out))
    in_doubt = totals.words and totals.words < totals.items
    step = "transactions/frequencies.spellings"
    if in_doubt and (spellings := run.rows(step, frequencies=frequencies)):
        shown = "; ".join(f"{one!r} and {other!r}" for one, other in spellings[:_SPELLINGS_SHOWN])
        hidden = len(spellings) - _SPELLINGS_SHOWN
        warn(
            f"Some items differ only in letter case, width or a full stop, and are counted apart: "
            f"{shown}"
            f"{f'; and {hidden:,} more' if hidden > 0 else ''}. To merge them, mine a SELECT that "
            "tidies the item, as by lower()."
        )
    if totals.placeholders:
        run.add_notes(placeholders(run, frequencies))
    record = run.record
    # With `then`, an item is counted as an earlier one and as a later one.
    record.baskets, record.items = totals.baskets, None if source.unpaired else totals.items
    record.rows_left_out, record.fingerprint = totals.left_out, totals.fingerprint
    run.limit_spill(totals.lines)
    return totals


def _why_no_baskets(lines: Lines, left_out: int | None) -> str:
    source = lines.source
    assert source
    label = source.source.label
    if left_out:
        columns = " or ".join(map(repr, source.basket))
        return f"No row of {label} has a basket id: {columns} is always NULL."
    if source.where:
        return f"No row of {label} meets the condition {source.where}. Loosen `where`."
    return f"There are no rows in {label}{', or all have a weight of 0' if source.weight else ''}."
