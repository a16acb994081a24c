"""Records how a source was read as baskets, so that saved rules can read another the same way."""

from typing import Any

from corrsql.arguments import is_single, item_texts
from corrsql.engine import Record, Run
from corrsql.errors import InputError
from corrsql.notes import HIDDEN
from corrsql.recipe import Role, with_role
from corrsql.sources import BasketSource, open_baskets

_LAYOUTS = {"fields": "lines", "onehot": "onehot", "records": "records"}


def reading_parameters(source: BasketSource) -> dict[str, Any]:
    """The arguments of `Database.baskets` that the summary does not have yet."""
    layout = _LAYOUTS.get(source.layout.form)
    recipe = {"basket": list(source.basket), "layout": layout, **source.source.options}
    if records := source.layout.records:
        recipe["bins"] = {
            name: list(map(_plain, cuts)) for name, cuts in records.cuts.items() if cuts
        }
        # Ticks among records are a format's own layout, which has no name.
        recipe["layout"] = None if records.ticks else layout
    if not layout or records or source.layout.is_listed:
        recipe["item"] = list(source.item)
    recipe |= {
        "table": source.source.options.get("table"),
        "customer": list(source.customer),
        "time": source.time,
        "item_where": source.item_where,
        "exclude": item_texts(source.exclude),
    }
    return {name: value for name, value in recipe.items() if value}


def read_alike(run: Run, source: object, record: Record, **given: Any) -> BasketSource:
    """`source` with the columns that were mined, if it has them; else as its layout shows.

    What is `given` overrules them. `where` is not taken over: it may have chosen the period.
    """
    carried = with_role(record.recipe, Role.CARRIED)
    inherited = {name: value for name, value in carried.items() if name not in given}
    given = {**inherited, "optional": [*inherited, "bins"], **given}
    if isinstance(source, list | tuple | set):
        is_one = source and all(item is not None and is_single(item) for item in source)
        lists = list(map(_with_structs_as_text, [source] if is_one else source))
        return open_baskets(run, lists, **_among(record, "exclude"))
    if given.keys() & {"item", "layout"}:
        return open_baskets(run, source, **(_among(record, "bins") | given))
    columns = _among(record, "basket", "item", "layout", "bins")
    # Rules about a column can be used on records that lack it, to recommend its value.
    given["optional"] += ["item"] * ("layout" in columns)
    for reading in (columns, {}):
        try:
            return open_baskets(run, source, **(reading | given))
        except InputError as error:
            if reading is columns:
                cause = error
    raise InputError(
        f"{cause} If these baskets have other columns, open them with basket= and item=."
    ) from cause


def read_again(run: Run, record: Record) -> BasketSource:
    """The source of a saved result, as it is now."""
    reading = with_role(record.recipe, Role.OPENS)
    try:
        if HIDDEN in str(reading):
            raise InputError("A published copy does not say how it was read.")
        return open_baskets(run, record.source, **reading, optional=["bins"])
    except InputError as error:
        raise InputError(
            f"These rules came from {record.source}, which cannot be read again. Say where the "
            f"baskets are now, with source=. ({error})"
        ) from error


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _with_structs_as_text(basket: Any) -> Any:
    """A list cannot hold a struct as an item, but its text is matched with the rules' own."""
    if not isinstance(basket, list | tuple):
        return basket
    return [item_texts(item)[0] if isinstance(item, dict) else item for item in basket]


def _among(record: Record, *names: str) -> dict[str, Any]:
    return {name: record.recipe[name] for name in names if name in record.recipe}
