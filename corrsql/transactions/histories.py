"""Each customer's purchases in time, and the spans of time that a search may name."""

import re
from dataclasses import replace

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.transactions.lines import Lines

_STEP = "transactions/histories"
_SPAN = re.compile(r"(\d{1,9}) *(?:(second|minute|hour|day|week|month|year)s?)?")


def check_history(lines: Lines, needed_by: str) -> None:
    if missing := [name for name in ("customer", "time") if not getattr(lines.source, name)]:
        raise InputError(
            f"{needed_by} needs to know who made each basket, and when. Name the "
            f"{' and '.join(missing)} when you open the baskets."
        )


def span(lines: Lines, argument: str, given: object, *, least: int = 0, words: str = "") -> str:
    """As SQL that can be added to a time: "30 days", or a number if the times are numbers."""
    assert lines.source
    found, is_dated = _SPAN.fullmatch(str(given).strip().casefold()), lines.source.is_dated
    if (
        not found
        or bool(found[2]) != is_dated
        or not least <= int(found[1]) < 10 ** (9 - 3 * is_dated)
    ):
        kind = "a time such as '30 days'" if is_dated else "a whole number, as the times are"
        raise InputError(f"{argument} must be {words}{kind}, not {given!r}.")
    return f"INTERVAL {int(found[1])} {found[2]}" if is_dated else str(int(found[1]))


def by_customer(run: Run, lines: Lines) -> tuple[Lines, int]:
    """The lines with the customer as their key and the basket's time, and how many baskets."""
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
    return replace(lines, table=table, rows=table, keys=["customer"], shelf=None), sizes.dated
