"""Rules' lifts from period to period."""

from collections.abc import Sequence
from itertools import groupby
from math import sqrt
from operator import itemgetter
from typing import Any

from pandas import DataFrame

from corrsql.report.blocks import cell, counted
from corrsql.report.charts.rules import rule_name
from corrsql.report.charts.style import BLUE, GREY, ORANGE, Chart, alt, hover

_LEVEL, _HALF_Z = 0.05, 0.98
_MOST_POINTS_MARKED = 60


def trend(rows: Sequence[dict[str, Any]], most: int) -> tuple[Chart, int]:
    """A panel for each of the first rules, and their number. A mirror image has the same lift."""
    panels: dict[frozenset[str], list[dict[str, Any]]] = {}
    for _, periods in groupby(rows, itemgetter("lhs", "rhs")):
        first, *others = periods
        panels.setdefault(frozenset(map(repr, (first["lhs"], first["rhs"]))), [first, *others])
    charts = [_panel(rule_name(rule[0]), rule) for rule in list(panels.values())[:most]]
    return alt.concat(*charts, columns=2), len(charts)


def _panel(name: str, rows: list[dict[str, Any]]) -> Chart:
    p = rows[0]["trend_p"]
    colour = ORANGE if p <= _LEVEL else BLUE
    base = alt.Chart(DataFrame(map(_point, rows))).encode(
        x=alt.X("period:T", title=None, scale=alt.Scale(type="utc"), axis=alt.Axis(tickCount=5))
    )
    band = base.mark_area(color=colour, opacity=0.15).encode(y=alt.Y("low:Q"), y2="high:Q")
    marks = alt.OverlayMarkDef(color=colour, opacity=int(len(rows) <= _MOST_POINTS_MARKED))
    line = base.mark_line(color=colour, point=marks).encode(
        y=alt.Y("lift:Q", title="lift", axis=alt.Axis(tickCount=4)), **hover()
    )
    one = alt.Chart(DataFrame({"lift": [1]})).mark_rule(color=GREY, strokeDash=[4, 3])
    finding = "moves" if p <= _LEVEL else "no sure change"
    heading = alt.Title(
        name, subtitle=f"{finding}: trend_p {cell(p)}", anchor="start", fontSize=12, limit=380
    )
    return (band + one.encode(y="lift:Q") + line).properties(width=340, height=130, title=heading)


def _point(row: dict[str, Any]) -> dict[str, Any]:
    """The limits take the count for a Poisson one. A count of 0 tells nothing of its mean."""
    count, lift = row["count"], row["lift"]
    low, high = (
        lift * max(1 + side * _HALF_Z / sqrt(count), 0) ** 2 if count else lift for side in (-1, 1)
    )
    about = f"{row['period']}: lift {cell(lift)}, in {count:,} of {counted(row['n'], 'basket')}"
    return {"period": row["period"], "lift": lift, "low": low, "high": high, "about": about}
