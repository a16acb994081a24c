"""Rules as a scatter, a matrix and a network of items.

The rows come best first. A panel takes its colours from the rows `among` which it stands.
"""

import math
from collections import defaultdict
from statistics import fmean
from typing import Any

from pandas import DataFrame

from corrsql.arguments import as_list
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.blocks import cell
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
# How far from the centre a hub stands, as a share of the way to the middle of its items.
_HUB_PULL = 0.8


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
            color=_colour(rows),
            size=alt.when(alt.datum.rank > 0)
            .then(alt.value(1.6 * size))
            .otherwise(alt.value(size)),
            order="rank:O",
            **hover(),
        )
    )


def matrix(rows: list[Row], among: list[Row]) -> tuple[Chart, int]:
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
    colour = lift_colour(DataFrame(among)["lift"])
    squares = grid.mark_square(size=330, opacity=1).encode(color=colour)
    rings = grid.mark_square(size=400, filled=False, stroke=RED, strokeWidth=2.5, opacity=1)
    return squares + rings.transform_filter(alt.datum.verdict != UNCONFOUNDED), len(cells)


def network(rows: list[Row], among: list[Row]) -> tuple[Chart, int]:
    """The items of the best rules in a ring, where no two names can overlap.

    An arc joins the two items of a rule. A longer rule is a hub with a spoke to each of its items,
    since its verdict and its lift say nothing of any two of them.
    """
    links: dict[frozenset[str], Row] = {}
    drawn = 0
    for row in rows:
        items = frozenset(map(label, [*as_list(row["lhs"]), *as_list(row["rhs"])]))
        if drawn and (len({*links, items}) > _LINKS or len(items.union(*links)) > _NODES):
            break
        links.setdefault(items, row)
        drawn += 1
    places = _ring(_neighbours_together(list(links)))
    paths, hubs = [], []
    for items, row in links.items():
        ends = [places[item] for item in sorted(items)]
        if len(ends) > 2:
            x, y = (_HUB_PULL * fmean(axis) for axis in zip(*ends, strict=True))
            hubs.append({**_mark(row), "x": x, "y": y})
            paths += [(row, [(x, y), end]) for end in ends]
        else:
            paths.append((row, _arc(ends[0], ends[-1])))
    arcs = DataFrame(
        {**_mark(row), "link": link, "rank": step, "x": x, "y": y}
        for link, (row, path) in enumerate(paths)
        for step, (x, y) in enumerate(path)
    )
    # A legend at the side would lie on the names.
    colour = _colour(among, orient="bottom")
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
            color=colour,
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
    if hubs:
        squares = alt.Chart(DataFrame(hubs)).mark_square(size=90, opacity=1)
        lines += squares.encode(color=colour, **position, **hover())
    layers = alt.layer(lines, dots.mark_circle(size=70, color="#333", opacity=1), *names)
    return layers.properties(width=380, height=400), drawn


def _colour(rows: list[Row], **legend: Any) -> Any:
    if any(row.get("verdict") in CONFOUNDED for row in rows):
        return verdict_colour(**legend)
    return lift_colour(DataFrame(rows)["lift"], **legend)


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
    neighbours: dict[str, list[str]] = defaultdict(list)
    for items in map(sorted, links):
        for item in items:
            neighbours[item] += items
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
