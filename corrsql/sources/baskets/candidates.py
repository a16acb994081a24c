"""Lists the columns that might be causes of a rule, when the user names none."""

from dataclasses import replace
from typing import NamedTuple

from corrsql.columns.kinds import LONGEST_LABEL, is_nested, is_temporal
from corrsql.columns.uses import Use
from corrsql.engine import Ability, Run
from corrsql.sources.source import Source
from corrsql.sources.values import Conversion, find_readings, profile

_FIRST_ROWS = 5_000


class Candidates(NamedTuple):
    names: list[str]
    # How to read those that spell numbers or times.
    readings: dict[str, Conversion]
    # The columns that hold prose, lists or structs.
    unfit: list[str]


def find_candidates(run: Run, rows: Source, names: list[str]) -> Candidates:
    plain = [name for name in names if not is_nested(rows.columns[name])]
    columns = profile(run, rows, plain, _FIRST_ROWS)
    fit = [column.name for column in columns if (column.mean_length or 0) <= LONGEST_LABEL]
    first = run.view("sources/values.first", source=rows.table, limit=_FIRST_ROWS)
    texts = [name for name in fit if rows.columns[name] == "VARCHAR"]
    # The first rows may not tell the day from the month, and need only show that there are dates.
    options = rows.options.copy()
    options["date_order"] = options.get("date_order") or "dmy"
    uses = dict.fromkeys(texts if run.engine.can(Ability.FILES) else (), Use.LABEL)
    found = find_readings(run, replace(rows, table=first, options=options), uses)
    # A table's text was meant as text, unless it spells times.
    early = [name for name in found if name in rows.spelled or is_temporal(found[name].type)]
    # One stray word further down would make reading the column an error.
    readings = find_readings(run, rows, dict.fromkeys(early, Use.LABEL))
    return Candidates(fit, readings, [name for name in names if name not in fit])
