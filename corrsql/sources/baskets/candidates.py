"""Lists what baskets might be stratified by, when the user names nothing."""

from dataclasses import replace

from corrsql.columns.kinds import LONGEST_LABEL, is_nested
from corrsql.columns.uses import Use
from corrsql.engine import Run
from corrsql.sources.source import Source
from corrsql.sources.values import find_readings, profile

_FIRST_ROWS = 5_000


def find_candidates(run: Run, rows: Source, names: list[str], time: str | None) -> dict[str, str]:
    names = [name for name in names if not is_nested(rows.columns[name])]
    first = run.view("sources/values.first", source=rows.table, limit=_FIRST_ROWS)
    spelled = {name: Use.UNKNOWN for name in names if name in rows.spelled}
    early = find_readings(run, replace(rows, table=first), spelled)
    # One stray word further down would make a date's month an error.
    dated = {name: Use.UNKNOWN for name in early if _parts(early[name].type)}
    types = rows.columns | {name: way.type for name, way in find_readings(run, rows, dated).items()}

    found: dict[str, str] = {}
    for column in profile(run, rows, names, _FIRST_ROWS):
        name = column.name
        if parts := _parts(types[name]):
            quoted = run.engine.quoted(name)
            shown = name if name.isidentifier() else quoted
            found |= {f"{part}({shown})": f"{part}({quoted})" for part in parts}
            _publish(run, parts, shown, shown)
        elif not column.fractions and (column.mean_length or 0) <= LONGEST_LABEL:
            found[name] = name
    if time and time not in rows.columns:
        found |= {f"{part}({time})": f"{part}({time})" for part in _parts("TIMESTAMP")}
        _publish(run, _parts("TIMESTAMP"), time, "time")
    return found


def _publish(run: Run, parts: tuple[str, ...], name: str, public: str) -> None:
    """The parts of a time may be handed on."""
    run.record.public_names |= {f"{part}({name})": f"{part}({public})" for part in parts}
    run.record.public_values += [f"{part}({name})" for part in parts]


def _parts(sql_type: str) -> tuple[str, ...]:
    if sql_type.startswith("TIMESTAMP"):
        return "month", "weekday", "hour"
    return {"DATE": ("month", "weekday"), "TIME": ("hour",)}.get(sql_type, ())
