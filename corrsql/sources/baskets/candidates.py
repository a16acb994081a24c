"""Lists the columns that might be causes of a rule, when the user names none."""

from dataclasses import replace
from typing import NamedTuple

from corrsql.columns.kinds import LONGEST_LABEL, is_nested
from corrsql.columns.uses import Use
from corrsql.engine import Run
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
    spelled = dict.fromkeys((name for name in fit if name in rows.spelled), Use.LABEL)
    early = find_readings(run, replace(rows, table=first), spelled)
    # One stray word further down would make reading the column an error.
    readings = find_readings(run, rows, dict.fromkeys(early, Use.LABEL))
    return Candidates(fit, readings, [name for name in names if name not in fit])
