"""Opens a source as baskets: checks the arguments of `Database.baskets`, and settles the layout."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

from corrsql.arguments import Names, as_list, one_of
from corrsql.columns.kinds import is_date, is_integer
from corrsql.columns.uses import Use
from corrsql.engine import Ability, Run
from corrsql.errors import InputError
from corrsql.notes import Note
from corrsql.sources import syntax
from corrsql.sources.baskets import sparse
from corrsql.sources.baskets.layouts import LAYOUTS, Layout, choose_layout
from corrsql.sources.baskets.lines import BasketSource, resolve
from corrsql.sources.baskets.records import Bins, find_records
from corrsql.sources.baskets.spellings import check_one_spelling
from corrsql.sources.opening import open_as_saved
from corrsql.sources.selecting import column_of, select
from corrsql.sources.source import FileOptions, FileRequest, Source
from corrsql.sources.values import Conversion, find_readings


def open_baskets(
    run: Run,
    source: object,
    *,
    basket: Names = None,
    item: Names = None,
    layout: str | None = None,
    where: str | None = None,
    weight: str | None = None,
    customer: Names = None,
    time: str | None = None,
    time_zone: str | None = None,
    item_where: str | None = None,
    exclude: Any = None,
    bins: Bins = None,
    label: str | None = None,
    optional: Collection[str] = (),
    **options: Unpack[FileOptions],
) -> BasketSource:
    """An argument in `optional` comes from earlier rules, and holds as far as the source allows."""
    if time_zone is not None:
        run.engine.use_time_zone(str(time_zone))
    layout = None if layout is None else one_of("layout", layout, LAYOUTS)
    baskets, items, customers = as_list(basket), as_list(item), as_list(customer)
    conditions = _conditions(where=where, item_where=item_where)
    facts = {"weight": as_list(weight), "customer": customers, "time": as_list(time)}
    facts["label"] = as_list(label)
    named = [name for key in facts if key not in optional for name in facts[key]]
    lists = None
    if sparse.is_matrix(source, items):
        lists = sparse.open_matrix(run, source, items)
    elif (layout == "onehot" or not (layout or items)) and sparse.is_large_sparse_frame(source):
        others = list(map(str, (*baskets, *chain(*facts.values()))))
        lists = sparse.open_sparse_frame(run, source, items, others, " ".join(conditions.values()))
    if lists:
        layout, items = None, list(lists.columns)[-1:]
    request = _request(layout, baskets, items, named, options)
    if baskets and items:
        said = map(str, chain(baskets, items, conditions.values(), *facts.values()))
        request = replace(request, mentions=" ".join(said))
    whole = opened = lists or open_as_saved(run, source, request)
    if "item" in optional and (present := [name for name in items if opened.has(name)]):
        items = present
    if options.get("table") is not None and not whole.remote:
        raise InputError(
            f"table= is for a connection, a PostgreSQL URL, or a SQLite or DuckDB file, and "
            f"{whole.label} is none of these. A table of the connected database is itself the "
            "source."
        )
    if whole.blank_rows:
        filled = run.view("sources/delimited.filled_rows", source=whole.table, names=whole.columns)
        opened = replace(whole, table=filled, parts=(whole.table,))

    def settled(argument: str, value: Any, check: Any) -> Any:
        try:
            return value if value is None else check(value)
        except InputError:
            if argument not in optional:
                raise
            return None

    weight = settled("weight", weight, opened.column)
    customers = settled("customer", customers, lambda names: as_list(map(opened.column, names)))
    time, reading = settled("time", time, lambda text: _time(run, opened, text)) or (None, None)
    if not settled(
        "item_where", conditions.get("item_where"), lambda text: _type(run, opened, text)
    ):
        conditions.pop("item_where", None)
    chosen = choose_layout(
        run,
        opened,
        layout,
        tuple(as_list(map(opened.column, baskets))),
        tuple(as_list(map(opened.column, items))),
        (
            weight,
            time,
            *(customers or ()),
            *(opened.column(label) for label in facts["label"] if opened.has(label)),
        ),
    )
    label = settled("label", label, lambda name: _label(opened, chosen, name))
    check_one_spelling(run, opened, (*chosen.basket, *(customers or ())))
    if bins is not None and chosen.form != "records" and "bins" not in optional:
        raise InputError("bins cuts the numbers of a table of records. Pass layout='records' too.")
    if whole.blank_rows and chosen.leaves_absence_blank and not (chosen.basket or named):
        note = Note("blank_baskets", baskets=whole.blank_rows)
        opened = replace(whole, notes=(*whole.notes, note))
    if time and reading and time not in opened.spelled:
        opened = replace(opened, spelled=(*opened.spelled, time))
    found = BasketSource(opened, chosen, conditions, weight, tuple(customers or ()), time, reading)
    time_type = time and (opened.columns.get(time) or _type(run, opened, time))
    is_dated = not is_integer(reading.type if reading else time_type or "")
    found = replace(found, is_dated=is_dated, exclude=as_list(exclude), label=label)
    if time_zone or any(map(run.engine.is_an_instant, [time_type or "", *opened.columns.values()])):
        found = replace(found, time_zone=run.engine.use_time_zone(None))
    if "where" in conditions:
        found.selection(run, frozenset())
    if chosen.form != "records":
        return found
    records = find_records(
        run,
        found.read(run, filter(None, [weight])),
        chosen.item,
        bins,
        weight,
        given=bool(items),
        ticks=() if layout else opened.ticks,
        settled="bins" in optional and bool(items),
    )
    chosen = replace(chosen, item=tuple(records.cuts), notes=records.notes, records=records)
    return replace(found, layout=chosen)


def _request(
    layout: str | None, baskets: list[Any], items: list[Any], facts: list[Any], options: FileOptions
) -> FileRequest:
    codes = tuple(map(str, (*baskets, *items)))
    names = (*codes, *map(str, facts))
    onehot = layout == "onehot" or not (layout or items)
    request = FileRequest(
        options, names, may_be_onehot=onehot, keeps_blank_rows=onehot and not baskets, codes=codes
    )
    if layout == "lines":
        return replace(request, shape="ragged" if names else "lines")
    return request if layout or names else replace(request, shape=None)


def _conditions(**given: object) -> dict[str, str]:
    for argument, text in given.items():
        if not isinstance(text, str | None):
            raise InputError(f"{syntax.ONE_CONDITION.replace('where', argument, 1)}, not {text!r}.")
        syntax.check_whole(text)
    return {key: text for key, text in given.items() if isinstance(text, str) and text.strip()}


def _label(source: Source, layout: Layout, name: str) -> str:
    if layout.form != "value":
        raise InputError(
            "label needs one row for each basket and item. Here a row holds several items, so one "
            "name cannot be that of each."
        )
    return source.column(name)


def _type(run: Run, source: Source, expression: str) -> str:
    return select(run, source, None, [expression], numbered=False).columns[column_of(expression)]


def _time(run: Run, source: Source, text: object) -> tuple[str, Conversion | None]:
    """The column or expression, and how to read it if it holds text."""
    time = resolve(source, text)
    sql_type, reading = source.columns.get(time) or _type(run, source, time), None
    if sql_type == "VARCHAR" and time in source.columns and run.engine.can(Ability.FILES):
        reading = find_readings(run, source, {time: Use.COMPUTED}).get(time)
    sql_type = reading.type if reading else sql_type
    if not (is_date(sql_type) or is_integer(sql_type)):
        raise InputError(
            f"time must hold dates, timestamps or whole numbers, and {time!r} does not. It may be "
            "a SQL expression that makes them, as in time=\"DATE '2024-01-01' + day::INTEGER\"."
        )
    return time, reading
