"""A screen for drug safety signals, which is told in the terms of the measure that ranks it."""

import re
from typing import NamedTuple

from corrsql.arguments import as_list
from corrsql.engine import Output, Run
from corrsql.notes import Note, Public

# What a basket is called, where its column says so. Else it is a report.
_UNITS = re.compile("report|case|patient|visit|prescription|claim|invoice|order|basket", re.I)


class Screen(NamedTuple):
    name: str
    # The columns of the estimate and of its limits.
    estimate: str
    low: str
    high: str | None
    # A signal has so many baskets, and a lower limit over the threshold, or at it if `inclusive`.
    threshold: int
    inclusive: bool = False
    least_count: int = 0

    @property
    def condition(self) -> str:
        enough = f"count >= {self.least_count} AND " if self.least_count else ""
        return f"{enough}{self.low} {'>=' if self.inclusive else '>'} {self.threshold}"


class Signals(NamedTuple):
    # None if the rows lack the lower limit.
    found: int | None
    # Whether a `top` may have left further ones out.
    is_cut: bool
    significant: int


_EBGM = Screen("EBGM", "ebgm", "eb05", "eb95", 2, inclusive=True)
_IC = Screen("the information component", "bcpnn", "ic025", None, 0)
_ROR = Screen(
    "the reporting odds ratio", "odds_ratio", "odds_ratio_low", "odds_ratio_high", 1, least_count=3
)


def screen_of(output: Output) -> Screen | None:
    recipe = output.record.recipe
    if output.kind != "pairs" or recipe.get("direction") == "negative":
        return None
    screens = dict.fromkeys(("ebgm", "eb05", "eb95"), _EBGM) | {"ic025": _IC}
    # Shops rank by an odds ratio too, but do not pair one column's items with another's.
    if own_words(output)["rhs"]:
        screens["odds_ratio_low"] = _ROR
    return screens.get(recipe.get("measure", ""))


def signals(run: Run, output: Output, screen: Screen) -> Signals:
    columns, record = run.columns(output.table), output.record
    found, significant = run.row(
        "report/rows.signals",
        table=output.table,
        condition=screen.condition if screen.low in columns else None,
        marked="significant" in columns,
    )
    was_cut = any(note.kind in ("kept_top", "kept_per_item") for note in record.notes)
    return Signals(found, was_cut and found == output.table.rows, significant)


def notes_of(run: Run, output: Output) -> list[Note]:
    """The result's notes. In a screen, the search's own test is a second and stricter one."""
    notes = output.record.notes
    if not (screen := screen_of(output)) or not output.table.rows:
        return notes
    found, is_cut, significant = signals(run, output, screen)
    facts = {"rows": output.table.rows, "name": Public(screen.name)}
    told = Note("signals", signals=found, cut=is_cut, condition=Public(screen.condition), **facts)
    stricter = Note("stricter", passing=significant, **facts)
    return [told] * (found is not None) + [
        stricter if note.kind == "beat_chance" else note for note in notes
    ]


def own_words(output: Output) -> dict[str, str | None]:
    """What a screen's reader calls a basket, and the items of each side."""
    recipe = output.record.recipe
    unit = _UNITS.search(" ".join(recipe.get("basket", ())))
    columns = {name.casefold() for name in recipe.get("item", ())}
    sides = {side: as_list(recipe.get(side)) for side in ("lhs", "rhs")}
    return {"basket": unit[0].lower() if unit else "report"} | {
        side: names[0] if len(names) == 1 and names[0].casefold() in columns else None
        for side, names in sides.items()
    }
