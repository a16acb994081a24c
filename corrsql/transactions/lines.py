"""What a plan reads: a source's lines, with the columns that one call asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, NamedTuple

from corrsql.arguments import Names, as_list, item_texts, one_of
from corrsql.engine import Run, Steps, Table, identifier
from corrsql.engine.memory import Memory, Shelf
from corrsql.engine.symbols import Symbol, either
from corrsql.errors import InputError
from corrsql.notes import Name, Note
from corrsql.sources import BasketSource
from corrsql.sources.syntax import unquoted
from corrsql.transactions.oddities import negative_quantities
from corrsql.transactions.taxonomy import Taxonomy

BASKET_SIZE, AUTO = "basket_size", "auto"
# The name of the cause where there is none, and the start of that of a third item.
NOTHING, THIRD_ITEM = "nothing", "item "


class Shape(NamedTuple):
    """What a template that reads the lines has to know of them."""

    # The columns that name a basket, and those that name its group.
    keys: list[str]
    by: list[str]
    weighted: Any
    grouped: Any


@dataclass(frozen=True)
class Lines:
    """In a macro, whatever depends on the arguments is a `Symbol`."""

    # A row for each mention of an item in a basket: the keys, item, weight if there is one, and
    # the columns `by`, `strata` and `factors`. A row with a NULL key is in no basket.
    table: Table
    # The same columns but for item, with a row or more for each basket.
    rows: Table
    keys: list[str]
    # The source's names for the weight, and for the columns that name a group and a stratum.
    weight: Any
    by_names: Any
    stratum_names: Any
    by: list[str]
    strata: list[str]
    # The start of a result's select list, which gives the groups' columns their names back.
    group_columns: str
    # Whether the basket's size names a stratum too.
    by_size: Any
    # With several item columns, the text that starts each one's items and no others'.
    prefixes: Any
    # Whether the lines have a `customer`.
    customer: Any = False
    # item, category: for the constraints of these names.
    across: Table | None = None
    within: Table | None = None
    # Whether the strata's columns and the size are candidates for the causes of a rule.
    auto: Any = False
    # The columns whose product is a line's value, and that product as the source names it.
    factors: list[str] = field(default_factory=list)
    value: Any = None
    # item, as text, and its label.
    labels: Table | None = None
    taxonomy: Taxonomy | None = None
    # What was opened, and the SQL type of its items. A macro knows neither.
    source: BasketSource | None = None
    item_type: str | None = None
    # With `then`, the lines before each basket was joined to its sequel.
    unpaired: "Lines | None" = None
    # What earlier questions have left, of these same baskets in these same groups.
    shelf: Shelf | None = None
    # In a macro, the source's name for the lines' `time`.
    time: Any = None

    @property
    def shape(self) -> Shape:
        return Shape(self.keys, self.by, either(self.weight), either(self.by_names))

    def is_third_item(self, cause: str) -> bool:
        return cause.startswith(THIRD_ITEM) and not cause.startswith(
            tuple(name for name in self.stratum_names if name.startswith(THIRD_ITEM))
        )

    @property
    def failure(self) -> str:
        return f"Cannot read {self.source and self.source.source.label}"


def read_lines(
    run: Run,
    source: BasketSource,
    by: Names = None,
    taxonomy: Taxonomy | None = None,
    stratify: Names = None,
    value: Names = None,
    categories: Mapping[str, str | Taxonomy] = MappingProxyType({}),
    memory: Memory | None = None,
    *,
    strict: bool = True,
) -> Lines:
    """The lines of an opened source. The run's summary learns how they were read.

    `categories` gives `across` and `within`, each as a column or as a level of a taxonomy.
    Unless `strict`, the source may lack an item that is to be excluded.
    """
    if source.time_zone:
        run.engine.use_time_zone(source.time_zone)
    groups = _aliased("group", as_list(map(source.resolve, as_list(by))))
    named, by_size, auto = _strata(source, stratify, taxonomy)
    conversions = {}
    if auto:
        named, readings, unfit = source.candidates(run)
        named = [name for name in named if name not in groups.values()]
        run.add_notes([Note("not_labels", columns=list(map(Name, unfit)))] * bool(unfit))
        run.record.public_names |= {name: name for name in unfit}
    strata = _aliased("stratum", named)
    if auto:
        conversions = {alias: readings[name] for alias, name in strata.items() if name in readings}
    factors = _aliased("value", _value_columns(source, value))
    carried = dict(strata)
    carried |= {f"{name}_1": each for name, each in categories.items() if isinstance(each, str)}
    carried = groups | carried | factors | _aliased("label", as_list(source.label))
    # An expression or a taxonomy may read something that has changed since.
    is_steady = not taxonomy and {*groups.values()} <= source.source.columns.keys()
    shelf = memory.shelf(tuple(groups.values())) if memory and is_steady else None
    earlier = shelf and shelf.get("lines")
    if earlier and earlier[0] == (carried, conversions):
        lines = earlier[1]
    else:
        lines = source.lines(run, carried, factors, conversions)
        lines = replace(lines, notes=(*lines.notes, *negative_quantities(run, source)))
        if shelf and {*carried.values()} <= source.source.columns.keys() and lines.table.rows >= 0:
            shelf.put(run, "lines", ((carried, conversions), lines), lines.table)
    with run.blame(f"Cannot read {source.source.label}"):
        item_type = run.columns(lines.table)["item"]
        kept = without_items(
            run, lines.table, source.exclude, item_type, list(source.prefixes.values()), strict
        )
        labels = run.table("transactions/labels.commonest", lines=kept) if source.label else None

    def extended(table: Table) -> Table:
        step = "transactions/ancestors.extended_lines"
        return run.view(step, lines=table, names=taxonomy.names) if taxonomy else table

    def of_items(name: str) -> Table | None:
        if (given := categories.get(name)) is None:
            return None
        return extended(
            run.table(
                "mining/constraints.categories",
                lines=kept,
                column=f"{name}_1",
                names=given.names if isinstance(given, Taxonomy) else None,
            )
        )

    run.record.source = source.source.label
    run.add_notes([*lines.notes, *(taxonomy.notes if taxonomy else ())])
    used = {*carried.values(), *source.basket, *source.item, *source.customer, source.time}
    used -= {*item_texts(source.exclude)}
    run.record.public_names |= {name: name for name in source.source.columns if name in used}
    run.record.public_names |= {name: name for name in filter(None, [source.weight])}
    value = " * ".join(factors.values()) or None
    run.report(
        time_zone=source.time_zone,
        label=source.label,
        by=list(groups.values()),
        stratify=AUTO if auto else [*strata.values(), *[BASKET_SIZE] * by_size],
        value=value,
        taxonomy=taxonomy and taxonomy.label,
        level=taxonomy and taxonomy.levels,
    )
    return Lines(
        extended(kept),
        lines.table,
        list(lines.keys),
        source.weight,
        list(groups.values()),
        list(strata.values()),
        list(groups),
        list(strata),
        "".join(f"result.{alias} AS {identifier(name)}, " for alias, name in groups.items()),
        by_size,
        list(source.prefixes.values()),
        bool(source.customer),
        of_items("across"),
        of_items("within"),
        auto,
        list(factors),
        value,
        labels,
        taxonomy,
        source,
        "VARCHAR" if taxonomy else item_type,
        shelf=shelf,
    )


def find_items(
    steps: Steps,
    among: Table,
    asked: Any,
    item_type: str | None,
    prefixes: Any,
    strict: bool = True,
) -> Table:
    """The items that an argument lists, of those `among` which to look, as a table with `name`.

    With several item columns, a column's name stands for all of its items. If `strict`, an item
    that is not there is an error.
    """
    texts = asked if isinstance(asked, Symbol) else item_texts(asked)
    matches = steps.view(
        "transactions/lookup.matches",
        frequencies=among,
        texts=texts,
        type=item_type,
        prefixes=prefixes,
    )
    if strict:
        fault = "transactions/lookup.unknown_fault"
        matches = steps.require(
            matches, fault, matches=matches, frequencies=among, prefixes=prefixes
        )
    return steps.table("transactions/lookup.names", matches=matches)


def without_items(
    steps: Steps,
    lines: Table,
    exclude: Any,
    item_type: str | None,
    prefixes: Any,
    strict: bool = True,
) -> Table:
    """The lines, with no item where they had one of these. Their baskets still count."""

    def blanked() -> Table:
        sold = steps.table("transactions/lookup.sold", lines=lines)
        names = find_items(steps, sold, exclude, item_type, prefixes, strict)
        return steps.named(steps.view("transactions/lookup.without", lines=lines, names=names))

    kept: Table = steps.branch(exclude, blanked, lines)
    return kept


def _aliased(prefix: str, names: Sequence[str]) -> dict[str, str]:
    return {f"{prefix}_{place}": name for place, name in enumerate(names, 1)}


def _strata(
    source: BasketSource, stratify: Names, taxonomy: Taxonomy | None
) -> tuple[list[str], bool, bool]:
    """The strata's columns; whether the size is one; and whether every cause is to be tried."""
    columns = {name.casefold() for name in source.source.columns}
    asked, across_levels = list(map(str, as_list(stratify))), taxonomy and len(taxonomy.levels) > 1
    ours = [
        word
        for word in (AUTO, BASKET_SIZE)
        if word in map(str.casefold, asked) and word not in columns
    ]
    if AUTO in ours:
        if len(asked) > 1:
            raise InputError("stratify='auto' tries every column, so name no other with it.")
        return [], not across_levels and BASKET_SIZE not in columns, True
    if ours and across_levels:
        raise InputError(
            "A basket has no one size across the levels of a taxonomy. To stratify by "
            "basket_size, mine one level with level=."
        )
    # A misspelt word is most likely one of ours, or a column.
    for name in filter(str.isidentifier, asked):
        one_of("column", name, [*source.source.columns, BASKET_SIZE, AUTO])
    names = as_list(source.resolve(name) for name in asked if name.casefold() not in ours)
    return names, bool(ours), False


def _value_columns(source: BasketSource, value: Names) -> list[str]:
    known = {name.casefold() for name in source.source.columns}
    columns = [
        source.source.column(name if name.casefold() in known else unquoted(name))
        for text in map(str, as_list(value))
        for name in ([text] if text.casefold() in known else map(str.strip, text.split("*")))
    ]
    if columns and source.layout.form != "value":
        raise InputError(
            "value needs one row for each basket and item. Here a row holds several items, so "
            "its value cannot be shared among them."
        )
    return columns
