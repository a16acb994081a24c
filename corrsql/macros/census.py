"""The steps that read the user's table, and count its baskets and items."""

from dataclasses import dataclass
from typing import Any

from corrsql.engine import Table, macros
from corrsql.engine.templates import Verbatim
from corrsql.macros.parameters import Arguments
from corrsql.macros.query import Query, table_if
from corrsql.macros.text import Value, When, either, unless
from corrsql.mining.census import HEAVIEST

_spell = macros("macros/spelling")


@dataclass(frozen=True)
class Census:
    """Several columns that name a basket, a group or a stratum are held as one struct."""

    query: Query
    given: Arguments
    source: Table
    # These three are as in corrsql.mining.census.
    lines: Table
    groups: Table
    tally: Table
    shape: dict[str, Any]

    def prefixes(self, columns: Value) -> Verbatim:
        """The list of the prefixes that these columns' items would have, as SQL."""
        listed = self.query.view("macros/prefixes", source=self.source, columns=columns)
        return Verbatim(listed)

    def find(self, asked: Value) -> Table:
        """The items that an argument lists, by `name`. Only for the calls that give it."""
        query, item = self.query, self.given.item
        texts = Value(_spell.without_columns(asked, item))
        with query.only_if(asked.present):
            found = query.table(
                "mining/encoding/asked",
                tally=self.tally,
                texts=texts.literals,
                prefixes=When(item.several, self.prefixes(asked)),
                fractional=False,
            )
            near = query.view("mining/encoding/unknown_item", asked=found, tally=self.tally)
            known = query.checked(found, "macros/faults/unknown_item", near=near)
            return query.table("macros/names", asked=known)


def read_source(query: Query, given: Arguments) -> Table:
    """This has to be the first step, so that no name of ours can hide one of the user's."""
    is_select = _spell.is_select(given.source)
    rows = query.view("macros/source", source=given.source, is_select=When(is_select))
    # A SELECT may sample, and must then not be run twice.
    return query.named("source", rows, stored=When(is_select))


def take_census(
    query: Query, given: Arguments, min_support: str, min_count: str, strata: Value | None = None
) -> Census:
    """`strata` lists the columns to carry as stratum_1."""
    query.refuse(unless(given.item.present), "Name the column of items, as item := 'product'.")
    query.refuse(
        _spell.overlap(given.basket, given.item), "A column cannot be both the basket and the item."
    )
    source = read_source(query, given)
    weighted, grouped = When(given.weight.present), When(given.by.present)
    shape = {"keys": ["basket_1"], "weighted": weighted, "grouped": grouped}
    by = When(given.by.present, ["group_1"], [])

    rows = query.view(
        "macros/rows",
        source=source,
        given=given,
        strata=When(strata.present, strata) if strata else None,
        keyed=When(given.basket.present),
        several_keys=When(given.basket.several),
        **shape,
    )
    # Rows that are numbered as baskets must keep their numbers.
    rows = query.named("rows", rows, stored=When(given.basket.present, False, True))
    raw = query.view(
        "macros/lines", source=source, rows=rows, given=given, several=When(given.item.several)
    )
    raw = query.named("lines", raw)

    groups = query.view(
        "mining/encoding/groups",
        lines=rows,
        min_support=min_support,
        min_count=min_count,
        by=by,
        **shape,
    )
    groups = query.named("groups", groups, stored=True)
    fault = query.view(
        "mining/encoding/weight_fault", lines=rows, heaviest=HEAVIEST, by=by, **shape
    )
    doubtful = either(given.weight.present, unless(given.basket.present))
    with query.only_if(doubtful):
        checked = query.checked(
            groups,
            "macros/faults/source",
            source=source,
            given=given,
            weight_fault=When(given.weight.present, fault),
            heaviest=HEAVIEST,
            needs_list=When(unless(either(given.basket.present, given.item.several))),
        )
        checked = query.named("groups", checked, stored=True)
    groups = query.named("groups", table_if(doubtful, checked, groups))

    lines = query.view("mining/encoding/grouped_lines", lines=raw, groups=groups, by=by, **shape)
    lines = query.named("lines", lines)
    tally = query.table("mining/encoding/tally", lines=lines, **shape)
    return Census(query, given, source, lines, groups, tally, shape)
