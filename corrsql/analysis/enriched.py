"""A source of baskets with what one call adds to it: categories, strata and values."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from corrsql.arguments import Names, as_list, one_of
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.sources import BasketSource, Lines
from corrsql.transactions.taxonomy import Taxonomy

BASKET_SIZE = "basket_size"


@dataclass(frozen=True)
class EnrichedSource(BasketSource):
    """Its lines hold categories as items, and the columns that `strata` and `factors` name."""

    taxonomy: Taxonomy | None = None
    # The source's columns that name a stratum, and whether the basket's size does too.
    stratum_columns: tuple[str, ...] = ()
    by_size: bool = False
    # The source's columns whose product is a line's value.
    value_columns: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        source: BasketSource,
        taxonomy: Taxonomy | None = None,
        stratify: Names = None,
        value: Names = None,
    ) -> Self:
        columns = source.source.columns
        ready = [] if BASKET_SIZE in map(str.casefold, columns) else [BASKET_SIZE]
        strata = as_list(one_of("column", name, [*columns, *ready]) for name in as_list(stratify))
        by_size = bool(ready) and BASKET_SIZE in strata
        if by_size and taxonomy and len(taxonomy.levels) > 1:
            raise InputError(
                "A basket has no one size across the levels of a taxonomy. To stratify by "
                "basket_size, mine one level with level=."
            )
        return cls(
            **{each.name: getattr(source, each.name) for each in fields(BasketSource)},
            taxonomy=taxonomy,
            stratum_columns=tuple(name for name in strata if name in columns),
            by_size=by_size,
            value_columns=_value_columns(source, value),
        )

    @property
    def stratify(self) -> list[str]:
        return [*self.stratum_columns, *([BASKET_SIZE] if self.by_size else [])]

    @property
    def strata(self) -> dict[str, str]:
        """The lines' columns that name a stratum, with their names in the source."""
        return {f"stratum_{place}": name for place, name in enumerate(self.stratum_columns, 1)}

    @property
    def factors(self) -> dict[str, str]:
        """The lines' columns whose product is the value, with their names in the source."""
        return {f"value_{place}": name for place, name in enumerate(self.value_columns, 1)}

    @property
    def related(self) -> Table | None:
        """Across levels: name, relative, for each item and ancestor, both ways round."""
        return self.taxonomy.related if self.taxonomy else None

    @property
    def parameters(self) -> dict[str, Any]:
        told: dict[str, Any] = {"stratify": self.stratify, "value": " * ".join(self.value_columns)}
        if self.taxonomy:
            told |= {"taxonomy": self.taxonomy.label, "level": self.taxonomy.levels}
        return {name: value for name, value in told.items() if value}

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *(self.taxonomy.notes if self.taxonomy else [])]

    def lines(
        self, run: Run, carry: Mapping[str, str] | None = None, numbers: Collection[str] = ()
    ) -> Lines:
        carried = {**(carry or {}), **self.strata, **self.factors}
        lines = super().lines(run, carried, [*numbers, *self.factors])
        if not self.taxonomy:
            return lines
        names = self.taxonomy.names
        return replace(
            lines, table=run.view("transactions/taxonomy/lines", lines=lines.table, names=names)
        )


def _value_columns(source: BasketSource, value: Names) -> tuple[str, ...]:
    known = {name.casefold() for name in source.source.columns}
    columns = tuple(
        source.source.column(name)
        for text in map(str, as_list(value))
        for name in ([text] if text.casefold() in known else map(str.strip, text.split("*")))
    )
    if columns and source.layout.form != "value":
        raise InputError(
            "value needs one row for each basket and item. Here a row holds several items, so "
            "its value cannot be shared among them."
        )
    return columns
