"""The steps by which a macro reads the user's table."""

from typing import Any

from corrsql.engine import Table, render
from corrsql.engine.recorder import Recorder
from corrsql.engine.symbols import Symbol, either, first_shared, pick, size, unless
from corrsql.transactions.lines import AUTO, BASKET_SIZE, Lines, without_items


def read_source(steps: Recorder, source: Symbol) -> Table:
    """This has to be the first step, so that no name of ours can hide one of the user's."""
    is_select = Symbol.of("flag", render("macros/arguments.is_select", source=source.value))
    rows = steps.view("macros/source.source", source=source, is_select=is_select)
    # A SELECT may sample, and must then not be run twice.
    return steps.named(rows, "source", stored=is_select)


def read_lines(steps: Recorder, source: Table, given: Any) -> Lines:
    steps.refuse(unless(given.item), "Name the column of items, as item := 'product'.")
    steps.refuse(
        first_shared(given.basket, given.item), "A column cannot be both the basket and the item."
    )
    strata, by_size, several = None, False, size(given.item) > 1
    if (stratify := getattr(given, "stratify", None)) is not None:
        others = render("macros/arguments.without", names=stratify.value, name=BASKET_SIZE)
        strata = Symbol.of("list", f"‹{others}›")
        by_size = size(stratify) > size(strata)
        steps.refuse(
            first_shared(stratify, [AUTO]),
            "A macro cannot see the source's columns, so name the strata, as stratify := 'store'.",
        )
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
        )
    )
    item = given.item
    rows = steps.named(steps.require(rows, "macros/source.json_fault", source=source, item=item))
    rows = steps.branch(
        unless(either(given.basket, several)),
        lambda: steps.require(rows, "macros/source.basket_fault", source=source, item=item),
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
        by_size=by_size,
        prefixes=prefixes,
        customer=either(customer),
        across=across,
        within=within,
    )


def _expression(name: Symbol) -> Symbol:
    return Symbol.of("sql", render("macros/arguments.expression", name=name.value))
