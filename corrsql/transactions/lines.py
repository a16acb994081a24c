"""What a plan reads: a source's lines, with the columns that one call asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from corrsql.arguments import Names, as_list, one_of
from corrsql.engine import Run, Table, identifier
from corrsql.errors import InputError
from corrsql.sources import BasketSource
from corrsql.transactions.taxonomy import Taxonomy

BASKET_SIZE = "basket_size"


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
    # The columns whose product is a line's value, with their names in the source.
    factors: dict[str, str] = field(default_factory=dict)
    taxonomy: Taxonomy | None = None
    # What was opened, and the SQL type of its items. A macro knows neither.
    source: BasketSource | None = None
    item_type: str | None = None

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
) -> Lines:
    """The lines of an opened source. The run's summary learns how they were read."""
    groups = _aliased("group", as_list(map(source.source.column, as_list(by))))
    strata, by_size = _strata(source, stratify, taxonomy)
    factors = _aliased("value", _value_columns(source, value))
    lines = source.lines(run, groups | strata | factors, factors)
    table = lines.table
    if taxonomy:
        table = run.view("transactions/ancestors.extended_lines", lines=table, names=taxonomy.names)
    run.summary.source = source.source.label
    run.summary.notes += [*source.notes, *(taxonomy.notes if taxonomy else ())]
    run.report(
        by=list(groups.values()),
        stratify=[*strata.values(), *[BASKET_SIZE] * by_size],
        value=" * ".join(factors.values()) or None,
        taxonomy=taxonomy and taxonomy.label,
        level=taxonomy and taxonomy.levels,
    )
    with run.blame(f"Cannot read {source.source.label}"):
        item_type = run.columns(table)["item"]
    return Lines(
        table,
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
        factors,
        taxonomy,
        source,
        item_type,
    )


def _aliased(prefix: str, names: Sequence[str]) -> dict[str, str]:
    return {f"{prefix}_{place}": name for place, name in enumerate(names, 1)}


def _strata(
    source: BasketSource, stratify: Names, taxonomy: Taxonomy | None
) -> tuple[dict[str, str], bool]:
    columns = source.source.columns
    ready = [] if BASKET_SIZE in map(str.casefold, columns) else [BASKET_SIZE]
    names = as_list(one_of("column", name, [*columns, *ready]) for name in as_list(stratify))
    by_size = bool(ready) and BASKET_SIZE in names
    if by_size and taxonomy and len(taxonomy.levels) > 1:
        raise InputError(
            "A basket has no one size across the levels of a taxonomy. To stratify by "
            "basket_size, mine one level with level=."
        )
    return _aliased("stratum", [name for name in names if name in columns]), by_size


def _value_columns(source: BasketSource, value: Names) -> list[str]:
    known = {name.casefold() for name in source.source.columns}
    columns = [
        source.source.column(name)
        for text in map(str, as_list(value))
        for name in ([text] if text.casefold() in known else map(str.strip, text.split("*")))
    ]
    if columns and source.layout.form != "value":
        raise InputError(
            "value needs one row for each basket and item. Here a row holds several items, so "
            "its value cannot be shared among them."
        )
    return columns
