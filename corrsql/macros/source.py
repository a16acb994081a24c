"""The steps by which a macro reads the user's table."""

from typing import Any

from corrsql.engine import Table, render
from corrsql.engine.recorder import Recorder
from corrsql.engine.symbols import Symbol, both, either, first_shared, pick, size, unless
from corrsql.transactions.lines import AUTO, BASKET_SIZE, Lines, without_items

_NO_BASKET = "Name the column that tells the baskets apart, as basket := 'invoice'."
_ONE_ITEM_A_ROW = "value and label need one row for each basket and item."


def read_source(steps: Recorder, source: Symbol) -> Table:
    """This has to be the first step, so that no name of ours can hide one of the user's."""
    is_select = Symbol.of("flag", render("macros/arguments.is_select", source=source.value))
    rows = steps.view("macros/source.source", source=source, is_select=is_select)
    # A SELECT may sample, and must then not be run twice.
    return steps.named(rows, "source", stored=is_select)


def read_lines(steps: Recorder, source: Table, given: Any, *, tries_causes: bool) -> Lines:
    """Unless it `tries_causes`, a macro refuses stratify := 'auto'."""
    steps.refuse(unless(given.item), "Name the column of items, as item := 'product'.")
    steps.refuse(
        first_shared(given.basket, given.item), "A column cannot be both the basket and the item."
    )
    strata, by_size, auto, several = None, False, False, size(given.item) > 1
    if (stratify := getattr(given, "stratify", None)) is not None:
        others = render("macros/arguments.without", names=stratify.value, words=[BASKET_SIZE, AUTO])
        strata = Symbol.of("list", f"‹{others}›")
        by_size, asks = (either(first_shared(stratify, [word])) for word in (BASKET_SIZE, AUTO))
        steps.refuse(
            both(asks, not tries_causes),
            "Of the macros, only corrsql_findings tries causes. Name the strata, as "
            "stratify := 'store'.",
        )
        steps.refuse(
            both(asks, size(stratify) > 1), "stratify := 'auto' takes no other column with it."
        )
        auto = both(asks, tries_causes)
    per_line = either(given.value, given.label)
    steps.refuse(both(per_line, several), _ONE_ITEM_A_ROW)
    factors = Symbol.of("list", render("macros/arguments.factors", names=given.value.value))
    # Not every verb has these.
    customer, exclude, across, within = (
        getattr(given, name, None) for name in ("customer", "exclude", "across", "within")
    )
    rows = steps.named(
        steps.view(
            "macros/source.rows",
            source=source,
            basket=given.basket,
            several_keys=size(given.basket) > 1,
            item=given.item,
            weight=given.weight,
            by=given.by,
            strata=strata,
            customer=customer,
            across=across,
            within=within,
            written=_expression,
            factors=factors,
            label=given.label,
            time=given.time,
            auto=auto,
        )
    )
    item = given.item
    rows = steps.named(steps.require(rows, "macros/source.json_fault", source=source, item=item))
    rows = steps.branch(
        unless(either(given.basket, several)),
        lambda: steps.require(
            rows, "macros/source.list_fault", source=source, item=item, fault=_NO_BASKET, are=False
        ),
        rows,
    )
    rows = steps.named(steps.union(rows))
    rows = steps.branch(
        per_line,
        lambda: steps.require(
            rows, "macros/source.list_fault", source=source, item=item, fault=_ONE_ITEM_A_ROW
        ),
        rows,
    )
    rows = steps.named(steps.union(rows))
    rows = steps.branch(
        by_size, lambda: steps.require(rows, "macros/source.size_fault", source=source), rows
    )
    # Rows that are numbered as baskets must keep their numbers.
    rows = steps.named(steps.union(rows), "rows", stored=unless(given.basket))
    prefixes = pick(several, steps.scalar("macros/source.prefixes", source=source, item=item))
    lines = steps.view("macros/source.lines", source=source, rows=rows, item=item, several=several)
    lines = without_items(steps, steps.named(lines, "lines"), exclude, None, prefixes)
    across, within = (
        pick(named, steps.view("mining/constraints.categories", lines=lines, column=column))
        for named, column in ((across, "across_1"), (within, "within_1"))
    )
    return Lines(
        lines,
        rows,
        keys=["basket_1"],
        weight=given.weight,
        by_names=given.by,
        stratum_names=strata,
        by=["group_1"],
        strata=[] if strata is None else ["stratum_1"],
        group_columns=str(pick(given.by, "unnest(result.group_1), ", "")),
        # With several item columns, size only counts the filled cells, so it is no cause.
        by_size=either(by_size, both(auto, unless(several))),
        prefixes=prefixes,
        customer=either(customer),
        across=across,
        within=within,
        auto=auto,
        factors=["value_1"],
        value=Symbol.of("name", f"nullif(array_to_string({given.value.value}, ' * '), '')"),
        labels=steps.branch(
            given.label, lambda: steps.table("transactions/labels.commonest", lines=lines)
        ),
        time=given.time,
    )


def _expression(name: Symbol) -> Symbol:
    return Symbol.of("sql", render("macros/arguments.expression", name=name.value))
