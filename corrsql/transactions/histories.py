"""Each customer's purchases in time, and the spans of time that a search may name."""

import re
from dataclasses import replace
from typing import Any

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.transactions.lines import Lines

_STEP = "transactions/histories"
_SPAN = re.compile(r"(\d{1,30}) *(?:(second|minute|hour|day|week|month|year)s?)?")
# Beyond these, a time and a span could not be added.
_LONGEST: dict[str | None, int] = dict.fromkeys(("second", "minute", "hour"), 10**9)
_LONGEST |= {"day": 10**6, "week": 10**6, "month": 10**6, "year": 10**5, None: 10**18}


def check_history(lines: Lines, needed_by: str) -> None:
    if missing := [name for name in ("customer", "time") if not getattr(lines.source, name)]:
        raise InputError(
            f"{needed_by} needs to know who made each basket, and when. Name the "
            f"{' and '.join(missing)} when you open the baskets."
        )


def span(
    run: Run, lines: Lines, argument: str, given: object, *, least: int = 0, words: str = ""
) -> str:
    """As SQL that can be added to a time: "30 days", or a number if the times are numbers."""
    assert lines.source
    found, is_dated = _SPAN.fullmatch(str(given).strip().casefold()), lines.source.is_dated
    if not found or bool(found[2]) != is_dated or int(found[1]) < least:
        kind = "a time such as '30 days'" if is_dated else "a whole number, as the times are"
        raise InputError(f"{argument} must be {words}{kind}, not {given!r}.")
    number, unit = int(found[1]), found[2]
    if number > (most := _LONGEST[unit]):
        raise InputError(f"{argument} must be at most {most:,}, not {given!r}.")
    if not is_dated and run.scalar(f"{_STEP}.spell_dates", lines=lines.table):
        raise InputError(
            f"The times look like dates, such as 20240131, whose differences are no days, so "
            f"{argument} would be wrong. Make them dates, as by strptime(day::VARCHAR, '%Y%m%d')."
        )
    return f"INTERVAL {number} {unit}" if unit else str(number)


def by_customer(run: Run, lines: Lines) -> tuple[Lines, Any]:
    """The lines with the customer as their key and the basket's time; and the baskets' sizes."""
    with run.blame(lines.failure):
        baskets = run.table(f"{_STEP}.baskets", lines=lines.table, keys=lines.keys)
        run.require(baskets, "counting/customers.torn_fault", baskets=baskets)
        sizes = run.row(f"{_STEP}.sizes", baskets=baskets)
        given = {"lines": lines.table, "keys": lines.keys, "by": lines.by}
        if sizes.regular:
            table = run.view(f"{_STEP}.own_lines", **given)
        else:
            table = run.table(f"{_STEP}.lines", baskets=baskets, **given)
    run.drop(baskets)
    if sizes.undated and not sizes.dated:
        raise InputError("No basket has a time. Is `time` the right column?")
    if sizes.undated:
        run.note("undated", baskets=sizes.undated)
    return replace(lines, table=table, rows=table, keys=["customer"], shelf=None), sizes
