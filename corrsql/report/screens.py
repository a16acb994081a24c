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
    # The columns of the estimate and of its limits, and the least lower limit of a signal.
    estimate: str
    low: str
    high: str | None
    above: str
    least_count: int = 0

    @property
    def condition(self) -> str:
        return (
            f"count >= {self.least_count} AND " * bool(self.least_count)
            + f"{self.low} {self.above}"
        )


_EBGM = Screen("EBGM", "ebgm", "eb05", "eb95", ">= 2")
_BY_MEASURE = {
    **dict.fromkeys(("ebgm", "eb05", "eb95"), _EBGM),
    "ic025": Screen("the information component", "bcpnn", "ic025", None, "> 0"),
    "odds_ratio_low": Screen(
        "the reporting odds ratio", "odds_ratio", "odds_ratio_low", "odds_ratio_high", "> 1", 3
    ),
}


def screen_of(output: Output) -> Screen | None:
    recipe = output.record.recipe
    is_screen = output.kind == "pairs" and recipe.get("direction") != "negative"
    return _BY_MEASURE.get(recipe.get("measure", "")) if is_screen else None


def signals(run: Run, output: Output, screen: Screen) -> tuple[int | None, int]:
    """The rows that are signals, if they have the lower limit; and those that are significant."""
    columns = run.columns(output.table)
    counted = run.row(
        "report/rows.signals",
        table=output.table,
        condition=screen.condition if screen.low in columns else None,
        marked="significant" in columns,
    )
    return counted.signals, counted.significant


def notes_of(run: Run, output: Output) -> list[Note]:
    """The result's notes. In a screen, the search's own test is a second and stricter one."""
    notes = output.record.notes
    if not (screen := screen_of(output)) or not output.table.rows:
        return notes
    found, significant = signals(run, output, screen)
    facts = {"rows": output.table.rows, "name": Public(screen.name)}
    told = [Note("signals", signals=found, condition=Public(screen.condition), **facts)]
    stricter = Note("stricter", passing=significant, **facts)
    return told * (found is not None) + [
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
