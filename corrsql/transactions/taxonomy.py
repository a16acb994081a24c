"""Reads a table from items to their parents, and works out what each item stands for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corrsql.arguments import as_list, listing, one_of, whole_number
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.notes import Note
from corrsql.sources import BasketSource, Source, files
from corrsql.sources.opening import find_table, open_as_saved
from corrsql.sources.source import FileRequest

# A column of the taxonomy, or the number of steps up from the item; or several.
Levels = str | int | Iterable[str | int] | None

_NOT_A_LEVEL = ("FLOAT", "DOUBLE", "DECIMAL", "DATE", "TIME", "BOOLEAN")
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Taxonomy:
    # item, name: all that an item is mined as. An item with no row stays as it is.
    names: Table
    levels: Sequence[str | int]
    # name, relative. None when one level is mined.
    related: Table | None = None
    label: str | None = None
    notes: tuple[Note, ...] = ()


def read_taxonomy(
    run: Run, baskets: BasketSource, taxonomy: object, level: Levels
) -> Taxonomy | None:
    """None if only the items themselves are to be mined."""
    if taxonomy is None:
        if as_list(level):
            raise InputError("level names a level of a taxonomy. Pass taxonomy= too.")
        return None
    run.progress("Reading the taxonomy")
    source = _opened(run, taxonomy, baskets.source).loaded(run)
    item, parents = _columns(source, baskets)
    prefix = {name.casefold(): text for name, text in baskets.prefixes.items()}.get(item.casefold())
    with run.engine.blame(f"Cannot read {baskets.source.label}"):
        sold = run.table("transactions/taxonomy.sold", lines=baskets.lines(run).table)
    with run.engine.blame(f"Cannot read the taxonomy {source.label}"):
        paths = run.table(
            "transactions/taxonomy.rows",
            source=source.table,
            item=item,
            parents=parents,
            prefix=prefix,
            sold=sold,
        )

    edges = len(parents) == 1 and (
        parents[0].casefold() == "parent"
        or run.row("transactions/taxonomy.chained", rows=paths, sold=sold)
    )
    if edges:
        paths, depth = _followed(run, paths, sold)
        places = _chosen(level, [item, *parents], depth)
        kinds = dict.fromkeys(range(1, depth + 1), "category")
    else:
        if len(parents) > 1 and not as_list(level):
            _check_nesting(run, paths, [item, *parents], source.label)
        places = _chosen(level, [item, *parents], len(parents))
        kinds = dict(enumerate(parents, 1))
    if places == [0]:
        return None

    entries = run.table(
        "transactions/taxonomy.entries",
        paths=paths,
        sold=sold,
        places=places,
        kinds=kinds,
        edges=edges,
    )
    facts = run.row("transactions/taxonomy.facts", entries=entries, sold=sold, shown=_NAMES_SHOWN)
    if sold.rows and facts.missing == sold.rows:
        raise InputError(
            f"The taxonomy {source.label} gives no item a category: its column {item!r} should "
            f"hold items such as {listing(facts.some_missing)}. Put the items' column first."
        )
    names = run.table("transactions/taxonomy.names", entries=entries)
    related = run.table("transactions/taxonomy.related", entries=entries)
    run.keep(names, related)
    levels = places if edges else [[item, *parents][place] for place in places]
    return Taxonomy(
        names,
        levels,
        related if len(places) > 1 else None,
        source.label,
        _notes(facts, sold.rows),
    )


def _opened(run: Run, taxonomy: object, sales: Source) -> Source:
    if sales.remote and isinstance(taxonomy, str) and not files.find(taxonomy):
        return find_table(run, taxonomy) or sales.remote.sibling(run, taxonomy)
    if isinstance(taxonomy, Mapping):
        import pandas

        pairs = [
            (item, parent) for item, parents in taxonomy.items() for parent in as_list(parents)
        ]
        taxonomy = pandas.DataFrame(pairs, columns=["item", "category"])
    return open_as_saved(run, taxonomy, FileRequest({}))


def _columns(source: Source, baskets: BasketSource) -> tuple[str, list[str]]:
    """The column of items, and those of their categories."""
    wanted = {*map(str.casefold, baskets.item), "child"}
    named = [name for name in source.columns if name.casefold() in wanted]
    item = named[0] if named else next(iter(source.columns))
    parents = [
        name
        for name, kind in source.columns.items()
        if name != item and not kind.startswith(_NOT_A_LEVEL)
    ]
    if not parents:
        raise InputError(
            "A taxonomy needs a column of items and at least one of categories, but "
            f"{source.label} has no categories. {source.choices}"
        )
    return item, parents


def _check_nesting(run: Run, rows: Table, columns: list[str], label: str) -> None:
    """Levels group the items, and of any two, one lies within the other. A cost is no level."""
    found = run.rows("transactions/taxonomy.nesting", rows=rows)
    levels: list[Any] = []
    for one in found:
        if one.groups and all(o.place in one.lies_in or one.place in o.lies_in for o in levels):
            levels.append(one)
    if others := [columns[one.place] for one in found if one not in levels]:
        nested = [columns[0], *(columns[one.place] for one in levels)]
        raise InputError(
            f"In the taxonomy {label}, these columns do not nest as levels do: {listing(others)}. "
            f"Name the levels to mine, as in level={nested!r}."
        )


def _followed(run: Run, rows: Table, sold: Table) -> tuple[Table, int]:
    """Child-parent edges as paths from each item to a root, and the length of the longest."""
    paths = run.table("transactions/taxonomy.paths", rows=rows, sold=sold)
    longest = run.row("transactions/taxonomy.longest", paths=paths)
    if longest and longest.circular:
        raise InputError(
            f"The taxonomy goes round in a circle: {' → '.join(map(repr, longest.parents))}. "
            "Remove one of these rows."
        )
    return paths, len(longest.parents) if longest else 1


def _chosen(level: Levels, columns: list[str], depth: int) -> list[int]:
    """The levels to mine, as steps up from the item."""
    places = set()
    for one in as_list(level):
        if isinstance(one, str) and (one in columns or not one.isdecimal()):
            places.add(columns.index(one_of("level", one, columns)))
        else:
            places.add(whole_number("level", int(one) if isinstance(one, str) else one, least=0))
    if max(places, default=0) > depth:
        raise InputError(f"level must be from 0, the items, to {depth}, not {max(places)}.")
    return sorted(places or range(depth + 1))


def _notes(facts: Any, items: int) -> tuple[Note, ...]:
    notes = []
    if facts.missing:
        notes.append(
            Note("no_category", missing=facts.missing, items=items, some=facts.some_missing)
        )
    if facts.some_renamed:
        notes.append(Note("renamed_categories", some=facts.some_renamed))
    return tuple(notes)
