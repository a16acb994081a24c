"""Chooses the marks of the charts in `report/specs.py`, from rows that come best first.

A panel takes its colours from the rows `among` which it stands.
"""

from collections.abc import Sequence
from itertools import groupby
from math import log10, sqrt
from operator import itemgetter
from typing import Any

from corrsql.arguments import as_list
from corrsql.inference.corrections import ALPHA
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.blocks import cell, counted
from corrsql.report.charts.style import (
    BLUE,
    ORANGE,
    WIDTH,
    Chart,
    alt,
    amounts,
    drawn,
    joined,
    label,
)
from corrsql.report.preview import Row
from corrsql.report.specs import COLOURS, Spec, filled

_MATRIX_ROWS, _MATRIX_COLUMNS = 24, 18
_NETWORK_ITEMS, _NETWORK_RULES = 36, 40
_CROWD = 300
_MOST_POINTS_MARKED = 60
_HALF_Z = 0.98
_UNTESTED = "untested"
_LINE = {"step": 22}


def rule_name(row: Row) -> str:
    return f"{label(row['lhs'])} → {label(row['rhs'])}"


def scatter(rows: list[Row], *, logarithmic: bool) -> Chart:
    marks = [{**_mark(row), "x": row["support"], "y": row["confidence"]} for row in rows]
    # The confounded rules are drawn last, on top.
    marks.sort(key=lambda mark: mark["verdict"] in CONFOUNDED)
    x = amounts("x", "support", type="log" if logarithmic else "linear", nice=False, padding=10)
    size, y = 70 if len(rows) < _CROWD else 26, amounts("y", "confidence")
    return drawn(
        "scatter",
        marks,
        WIDTH,
        340,
        x=x,
        y=y,
        size=size,
        colour=_colour(rows),
        diagonal=None,
        params=alt.Undefined,
    )


def matrix(rows: list[Row], among: list[Row]) -> tuple[Chart, int]:
    """The best rules whose sides fit the grid, and how many they are."""
    marks: list[dict[str, Any]] = []
    for row in rows:
        mark = {**_mark(row), "name": label(row["lhs"]), "across": label(row["rhs"])}
        lines, columns = ({each[field] for each in (*marks, mark)} for field in ("name", "across"))
        if len(lines) > _MATRIX_ROWS or len(columns) > _MATRIX_COLUMNS:
            break
        marks.append({**mark, "warning": "!" * (mark["verdict"] in CONFOUNDED)})
    chart = drawn(
        "matrix", marks, _LINE, _LINE, colour=_by_lift(among), angle=-45, across_width=240
    )
    return chart, len(marks)


def network(rows: list[Row], among: list[Row]) -> tuple[Chart, int]:
    """The best rules whose items fit, and how many they are."""
    marks: list[dict[str, Any]] = []
    for place, row in enumerate(rows[:_NETWORK_RULES]):
        items = [(side, label(item)) for side in ("lhs", "rhs") for item in as_list(row[side])]
        rule = {**_mark(row), "row": place, "first": items[0][1]}
        ends = [{**rule, "side": side, "name": name} for side, name in items]
        if marks and len({each["name"] for each in (*marks, *ends)}) > _NETWORK_ITEMS:
            break
        marks += ends
    return drawn("network", marks, {"step": 16}, _LINE, colour=_colour(among)), marks[-1]["row"] + 1


def bars(rows: list[Row], measure: str) -> Chart:
    name, counts = ("itemset", "basket") if "itemset" in rows[0] else ("sequence", "customer")
    marks = (
        {
            "name": label(row[name]),
            "value": row[measure],
            "text": cell(row[measure]),
            "about": f"{label(row[name])}: {counted(row['count'], counts)}",
        }
        for row in rows
    )
    return drawn("bars", marks, WIDTH - 140, _LINE, x=amounts("value", measure))


def strata(rule: Row, tables: list[Row], columns: Sequence[str]) -> Chart:
    """Each stratum's lift beside the pooled and the adjusted one."""
    points = [
        ("pooled", "All baskets, pooled", rule["lift"], rule["n"]),
        ("adjusted", "Adjusted", rule["adjusted_lift"], rule["n"]),
    ]
    for table in tables:
        lift = table["count"] * table["n"] / (table["lhs_count"] * table["rhs_count"])
        points.append(("part", joined(table[column] for column in columns), lift, table["n"]))
    marks = (
        {"kind": kind, "name": name, "value": lift, "weight": n, "text": cell(lift)}
        | {"low": (lift or 0) < 1, "about": f"{name}: lift {cell(lift)}, {n:,} baskets"}
        for kind, name, lift, n in points
    )
    x = amounts("value", "lift (1 is chance)", zero=False, nice=False, padding=44)
    chance = filled("chance", encoding={"x": {"datum": 1}})
    return drawn("dots", marks, WIDTH - 80, _LINE, x=x, chance=chance)


def trend(rows: Sequence[Row], most: int) -> tuple[Chart, int]:
    """A panel for each of the first rules, and their number. A mirror image has the same lift."""
    panels: dict[frozenset[str], list[Row]] = {}
    for _, periods in groupby(rows, itemgetter("lhs", "rhs")):
        first, *others = periods
        panels.setdefault(frozenset(map(repr, (first["lhs"], first["rhs"]))), [first, *others])
    charts = list(map(_periods, list(panels.values())[:most]))
    return alt.concat(*charts, columns=2), len(charts)


def _periods(rows: list[Row]) -> Chart:
    p = rows[0]["trend_p"]
    colour, finding = (ORANGE, "moves") if p <= ALPHA else (BLUE, "no sure change")
    chart = drawn(
        "trend",
        map(_point, rows),
        340,
        130,
        y=amounts("value", "lift"),
        colour=colour,
        points={"color": colour, "opacity": int(len(rows) <= _MOST_POINTS_MARKED)},
        band=filled("band", colour=colour),
        chance=filled("chance", encoding={"y": {"datum": 1}}),
    )
    subtitle = f"{finding}: trend_p {cell(p)}"
    heading = alt.Title(
        rule_name(rows[0]), subtitle=subtitle, anchor="start", fontSize=12, limit=380
    )
    return chart.properties(title=heading)


def _point(row: Row) -> dict[str, Any]:
    """The limits take the count for a Poisson one. A count of 0 tells nothing of its mean."""
    count, lift = row["count"], row["lift"]
    low, high = (
        lift * max(1 + side * _HALF_Z / sqrt(count), 0) ** 2 if count else lift for side in (-1, 1)
    )
    about = f"{row['period']}: lift {cell(lift)}, in {count:,} of {counted(row['n'], 'basket')}"
    return {"period": row["period"], "value": lift, "low": low, "high": high, "about": about}


def _colour(rows: list[Row]) -> Spec:
    if not any(row.get("verdict") in CONFOUNDED for row in rows):
        return _by_lift(rows)
    verdicts = list(dict.fromkeys(row["verdict"] or _UNTESTED for row in rows))
    colours = [COLOURS.get(each, COLOURS["other"]) for each in verdicts]
    return filled("by_verdict", verdicts=verdicts, colours=colours)


def _by_lift(rows: list[Row]) -> Spec:
    return filled("by_lift", deepest=log10(max(2, *(row["lift"] or 0 for row in rows))))


def _mark(row: Row) -> dict[str, Any]:
    figures = {name: row[name] for name in ("count", "support", "confidence", "lift")}
    about = ", ".join(f"{name} {cell(value)}" for name, value in figures.items())
    verdict = row.get("verdict")
    return {
        **figures,
        "verdict": verdict or _UNTESTED,
        "about": f"{rule_name(row)}: {about}{f', {verdict}' if verdict else ''}",
    }
