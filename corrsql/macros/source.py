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
    known = dict.fromkeys(("customer", "exclude", "across", "within")) | vars(given)
    known |= {"source": source, "strata": strata, "several": several, "written": _expression}

    def checked(rows: Table, when: Any, fault: str) -> Any:
        return steps.branch(
            when, lambda: steps.require(rows, f"macros/source.{fault}", **known), rows
        )

    rows = steps.named(
        steps.view("macros/source.rows", several_keys=size(given.basket) > 1, **known)
    )
    rows = steps.named(steps.require(rows, "macros/source.json_fault", **known))
    rows = checked(rows, unless(either(given.basket, several)), "basket_fault")
    rows = checked(steps.named(steps.union(rows)), by_size, "size_fault")
    # Rows that are numbered as baskets must keep their numbers.
    rows = steps.named(steps.union(rows), "rows", stored=unless(given.basket))
    prefixes = pick(several, steps.scalar("macros/source.prefixes", **known))
    lines = steps.named(steps.view("macros/source.lines", rows=rows, **known), "lines")
    lines = without_items(steps, lines, known["exclude"], None, prefixes)
    across, within = (
        pick(
            known[name],
            steps.view("mining/constraints.categories", lines=lines, column=f"{name}_1"),
        )
        for name in ("across", "within")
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
        customer=either(known["customer"]),
        across=across,
        within=within,
    )


def _expression(name: Symbol) -> Symbol:
    return Symbol.of("sql", render("macros/arguments.expression", name=name.value))
