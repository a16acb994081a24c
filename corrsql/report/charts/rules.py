"""Rules as a scatter, a matrix and a network of items. The rows come best first."""

import math
from collections import defaultdict
from itertools import product
from typing import Any

from pandas import DataFrame

from corrsql.arguments import as_list
from corrsql.report.blocks import CONFOUNDED, cell
from corrsql.report.charts.style import (
    RED,
    UNCONFOUNDED,
    WIDTH,
    Chart,
    alt,
    hover,
    in_order,
    label,
    lift_colour,
    verdict_colour,
)
from corrsql.report.preview import Row

_MATRIX_ROWS, _MATRIX_COLUMNS = 24, 18
_NODES, _LINKS = 36, 70
_CROWD = 300


def rule_name(row: Row) -> str:
    return f"{label(row['lhs'])} → {label(row['rhs'])}"


def scatter(rows: list[Row], *, logarithmic: bool) -> Chart:
    points = DataFrame(map(_mark, rows))
    # The graver a rule's verdict, the later it is drawn.
    points["rank"] = points["verdict"].map([UNCONFOUNDED, *reversed(CONFOUNDED)].index)
    size = 70 if len(rows) < _CROWD else 26
    return (
        alt.Chart(points, width=WIDTH, height=340)
        .mark_circle(opacity=0.85)
        .encode(
            x=alt.X(
                "support:Q",
                scale=alt.Scale(type="log" if logarithmic else "linear", nice=False, padding=10),
                axis=alt.Axis(format=".2~p", tickCount=6),
            ),
            y=alt.Y("confidence:Q", axis=alt.Axis(format="~p", tickCount=6)),
            color=_colour(points),
            size=alt.when(alt.datum.rank > 0)
            .then(alt.value(1.6 * size))
            .otherwise(alt.value(size)),
            order="rank:O",
            **hover(),
        )
    )


def matrix(rows: list[Row]) -> tuple[Chart, int]:
    """The best rules whose sides fit the grid, and how many they are."""
    left: set[str] = set()
    right: set[str] = set()
    cells = []
    for rank, row in enumerate(rows):
        lhs, rhs = label(row["lhs"]), label(row["rhs"])
        if len(left | {lhs}) > _MATRIX_ROWS or len(right | {rhs}) > _MATRIX_COLUMNS:
            break
        left.add(lhs)
        right.add(rhs)
        cells.append({**_mark(row), "lhs": lhs, "rhs": rhs, "rank": rank})
    data = DataFrame(cells)
    grid = alt.Chart(data, width=alt.Step(24), height=alt.Step(22)).encode(
        x=in_order(alt.X, "rhs", "rhs", labelAngle=-45, labelLimit=240, grid=True),
        y=in_order(alt.Y, "lhs", "lhs", grid=True),
        **hover(),
    )
    squares = grid.mark_square(size=330, opacity=1).encode(color=lift_colour(data["lift"]))
    rings = grid.mark_square(size=400, filled=False, stroke=RED, strokeWidth=2.5, opacity=1)
    return squares + rings.transform_filter(alt.datum.verdict != UNCONFOUNDED), len(cells)


def network(rows: list[Row]) -> tuple[Chart, int]:
    """The items of the best rules in a ring, where no two names can overlap, joined by arcs."""
    links: dict[frozenset[str], Row] = {}
    drawn = 0
    for row in rows:
        ends = product(as_list(row["lhs"]), as_list(row["rhs"]))
        grown = {frozenset(map(label, pair)): row for pair in ends} | links
        if drawn and (len(grown) > _LINKS or len(frozenset().union(*grown)) > _NODES):
            break
        links = {**links, **grown}
        drawn += 1
    places = _ring(_neighbours_together(list(links)))
    arcs = DataFrame(
        {**_mark(row), "link": link, "rank": step, "x": x, "y": y}
        for link, (pair, row) in enumerate(links.items())
        for step, (x, y) in enumerate(_arc(*(places[item] for item in sorted(pair))))
    )
    nodes = DataFrame({"item": item, "x": x, "y": y} for item, (x, y) in places.items())
    position: dict[str, Any] = {
        "x": alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-1, 1])),
        "y": alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[-1, 1])),
    }
    lines = (
        alt.Chart(arcs)
        .mark_line(interpolate="basis", opacity=0.8)
        .encode(
            detail="link:N",
            order="rank:Q",
            # A legend at the side would lie on the names.
            color=_colour(arcs, orient="bottom"),
            strokeWidth=alt.StrokeWidth(
                "count:Q",
                scale=alt.Scale(range=[1, 6], zero=True),
                legend=alt.Legend(title="baskets", tickCount=3, orient="bottom"),
            ),
            **position,
            **hover(),
        )
    )
    dots = alt.Chart(nodes).encode(**position)
    names = [
        dots.mark_text(align="left" if side > 0 else "right", dx=9 * side, fontSize=12, limit=260)
        .encode(text="item:N")
        .transform_filter(alt.datum.x * side > 0)
        for side in (1, -1)
    ]
    layers = alt.layer(lines, dots.mark_circle(size=70, color="#333", opacity=1), *names)
    return layers.properties(width=380, height=400), drawn


def _colour(marks: DataFrame, **legend: Any) -> Any:
    if (marks["verdict"] != UNCONFOUNDED).any():
        return verdict_colour(**legend)
    return lift_colour(marks["lift"], **legend)


def _mark(row: Row) -> dict[str, Any]:
    figures = {name: row[name] for name in ("count", "support", "confidence", "lift")}
    about = ", ".join(f"{name} {cell(value)}" for name, value in figures.items())
    verdict = row.get("verdict")
    return {
        **figures,
        "verdict": verdict if verdict in CONFOUNDED else UNCONFOUNDED,
        "about": f"{rule_name(row)}: {about}{f', {verdict}' if verdict else ''}",
    }


def _neighbours_together(links: list[frozenset[str]]) -> list[str]:
    """The items in depth-first order, so that each cluster takes one stretch of the ring."""
    neighbours = defaultdict(list)
    for first, second in map(sorted, links):
        neighbours[first].append(second)
        neighbours[second].append(first)
    order: list[str] = []
    waiting = list(reversed(neighbours))
    while waiting:
        item = waiting.pop()
        if item not in order:
            order.append(item)
            waiting += reversed(neighbours[item])
    return order


def _ring(items: list[str]) -> dict[str, tuple[float, float]]:
    """Down the right side and up the left, at even heights."""
    half = math.ceil(len(items) / 2)
    places = {}
    for side, members in ((1, items[:half]), (-1, items[half:])):
        for place, item in enumerate(members):
            height = 1 - (2 * place + 1) / len(members)
            places[item] = side * math.sqrt(1 - height**2), side * height
    return places


def _arc(start: tuple[float, float], end: tuple[float, float]) -> list[tuple[float, float]]:
    """Bends towards the centre, the more so the further apart its ends are."""
    pull = max(0.8 - 0.4 * math.dist(start, end), 0) / 2
    return [start, ((start[0] + end[0]) * pull, (start[1] + end[1]) * pull), end]
