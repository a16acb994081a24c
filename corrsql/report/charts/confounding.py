"""Pictures of confounding: a biased query's averages, balance and trend."""

from collections.abc import Mapping, Sequence
from typing import Any

from pandas import DataFrame

from corrsql.errors import InputError
from corrsql.report.blocks import cell
from corrsql.report.charts.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    WIDTH,
    Chart,
    alt,
    finished,
    hover,
    in_order,
    joined,
    label,
    title,
)
from corrsql.report.preview import Row

_MOST_PANELS, _MOST_ROWS, _MOST_COLOURS = 8, 30, 10
_KINDS = {"naive": "as queried", "total": "adjusted", "direct": "direct effect only"}


def averages(table: DataFrame, treatment: str, context: Sequence[str] = ()) -> Chart:
    """A bias report's averages: the query's own against the adjusted ones."""
    panels, cut = _panels(table, [*context, "outcome"])
    data = DataFrame(
        {
            "panel": panel,
            "outcome": label(row["outcome"]),
            "name": label(row[treatment]),
            "rank": rank,
            "kind": kind,
            "average": row[column],
            "about": f"{label(row[treatment])}, {kind}: {cell(row[column])}",
        }
        for panel, rows in panels.items()
        for rank, row in enumerate(rows)
        for column, kind in _KINDS.items()
        if row[column] is not None
    )
    kinds = [kind for kind in _KINDS.values() if kind in set(data["kind"])]
    base = alt.Chart(width=WIDTH - 80, height=alt.Step(28)).encode(
        x=alt.X("average:Q", scale=alt.Scale(zero=False, padding=24), axis=alt.Axis(tickCount=6)),
        y=in_order(alt.Y, "name", title(treatment)),
    )
    spans = base.mark_line(color="#c9ced4").encode(detail="name:N")
    colours = dict(zip(_KINDS.values(), (ORANGE, BLUE, GREEN), strict=True))
    dots = base.mark_point(size=100, strokeWidth=2.2, opacity=1).encode(
        color=alt.Color(
            "kind:N", title=None, scale=alt.Scale(domain=kinds, range=[colours[k] for k in kinds])
        ),
        shape=alt.Shape("kind:N", title=None, scale=alt.Scale(domain=kinds)),
        **hover(),
    )
    # Outcomes have their own units, so only the panels of one outcome share a scale.
    outcomes = data.groupby("outcome", sort=False)
    charts = [_stacked(alt.layer(spans, dots, data=rows)) for _, rows in outcomes]
    chart = alt.vconcat(*charts) if len(charts) > 1 else charts[0]
    return finished(chart, "Averages before and after adjustment", cut)


def waterfall(parts: Sequence[Any], covariate: str, outcome: str, between: str) -> Chart:
    """A difference, built up from the largest parts of its mix and of its rate."""
    if not parts:
        raise InputError("There is no breakdown to draw: it needs a covariate of few values.")
    steps = []
    for kind in ("mix", "rate"):
        own = [row for row in parts if row.kind == kind]
        steps += [(f"{kind}: {label(row.value)}", kind, row.amount) for row in own]
        if abs(rest := own[0].whole - sum(row.amount for row in own)) > 1e-9 * abs(own[0].amount):
            steps.append((f"{kind}: the other values", kind, rest))
    data = DataFrame(steps, columns=["name", "kind", "amount"])
    data["end"] = data["amount"].cumsum()
    data.loc[len(data)] = ["the difference", "both", data["amount"].sum(), data["amount"].sum()]
    data = data.assign(start=data["end"] - data["amount"], rank=data.index)
    data["about"] = [f"{row.name}: {cell(row.amount)}" for row in data.itertuples()]
    data["right"] = data[["start", "end"]].max(axis=1)
    data["figure"] = data["amount"].map("{:+.3g}".format)
    scale = alt.Scale(domain=["mix", "rate", "both"], range=[ORANGE, BLUE, GREY])
    bars = (
        alt.Chart(data, width=WIDTH - 80, height=alt.Step(24))
        .mark_bar()
        .encode(
            x=alt.X("start:Q", title=title(outcome), scale=alt.Scale(padding=48)),
            x2="end:Q",
            y=in_order(alt.Y, "name"),
            color=alt.Color("kind:N", scale=scale, legend=None),
            **hover(),
        )
    )
    figures = bars.mark_text(align="left", dx=4).encode(
        x="right:Q", text="figure:N", color=alt.value("#333")
    )
    return finished(bars + figures, f"The difference, by {label(covariate)}", label(between))


def responsibility(table: DataFrame) -> Chart:
    """How much of a query's imbalance each covariate accounts for."""
    if table.empty:
        raise InputError("There is no responsibility to draw: no covariate differs between groups.")
    panels, cut = _panels(table, list(table.columns[:-2]))
    data = DataFrame(
        {
            "panel": panel,
            "name": label(row["covariate"]),
            "rank": rank,
            "share": row["responsibility"],
            "about": f"{label(row['covariate'])}: {cell(row['responsibility'])}",
        }
        for panel, rows in panels.items()
        for rank, row in enumerate(rows)
    )
    bars = (
        alt.Chart(data, width=WIDTH - 80, height=alt.Step(24))
        .mark_bar(color=BLUE)
        .encode(
            x=alt.X("share:Q", title="responsibility", axis=alt.Axis(format="~p", tickCount=5)),
            y=in_order(alt.Y, "name"),
            **hover(),
        )
    )
    return finished(_stacked(bars), "What the groups differ in", cut)


def balance(table: DataFrame) -> Chart:
    """Love's plot: how far the groups differ in each covariate, before and after adjusting."""
    if table.empty:
        raise InputError("There is no balance to draw: nothing was adjusted for.")
    panels, cut = _panels(table, list(table.columns[:-3]))
    data = DataFrame(
        {
            "panel": panel,
            "name": label(row["covariate"]),
            "rank": -abs(row["before"] or 0),
            "when": when,
            "size": abs(row[when]),
            "about": f"{label(row['covariate'])}, {when}: {cell(row[when])}",
        }
        for panel, rows in panels.items()
        for row in rows
        for when in ("before", "after")
        if row[when] is not None
    )
    base = alt.Chart(width=WIDTH - 80, height=alt.Step(24)).encode(
        x=alt.X(
            "size:Q",
            title="standardised mean difference",
            scale=alt.Scale(padding=12, nice=False),
            axis=alt.Axis(tickCount=6),
        ),
        y=in_order(alt.Y, "name"),
    )
    domain = ["before", "after"]
    dots = base.mark_point(size=100, strokeWidth=2.2, opacity=1).encode(
        color=alt.Color("when:N", title=None, scale=alt.Scale(domain=domain, range=[ORANGE, BLUE])),
        shape=alt.Shape("when:N", title=None, scale=alt.Scale(domain=domain)),
        **hover(),
    )
    spans = base.mark_line(color="#c9ced4").encode(detail="name:N")
    limit = alt.Chart().mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=alt.datum(0.1))
    chart = _stacked(alt.layer(spans, limit, dots, data=data))
    note = "Left of the dashed line, a difference is too small to matter"
    return finished(chart, "How far the groups differ, before and after adjustment", note, cut)


def slopes(
    points: DataFrame,
    lines: Mapping[str, Any],
    overall: Any,
    x: str,
    y: str,
    covariate: str | None,
    place: str,
) -> Chart:
    """The paradox as textbooks draw it: a line through each group, and one through them all."""
    largest = sorted(lines, key=lambda name: -lines[name].n)[:_MOST_COLOURS]
    named = {label(name): line for name, line in lines.items() if name in largest}

    def segments(some: Mapping[str, Any]) -> DataFrame:
        rows = [
            (name, at, line.y + line.slope * (at - line.x), f"{name}: slope {cell(line.slope)}")
            for name, line in some.items()
            if line.slope is not None
            for at in (line.low, line.high)
        ]
        return DataFrame(rows, columns=["group", "x", "y", "about"])

    axes = {
        "x": alt.X("x:Q", title=title(x), scale=alt.Scale(zero=False, padding=12, nice=False)),
        "y": alt.Y("y:Q", title=title(y), scale=alt.Scale(zero=False, padding=12, nice=False)),
    }
    colour = alt.Color(
        "group:N",
        title=covariate and title(covariate),
        scale=alt.Scale(domain=list(named), scheme="tableau10"),
        legend=alt.Legend(symbolOpacity=1) if named else None,
    )
    data = points[["x", "y", "n"]].assign(group=points["group"].map(label))
    size = alt.Size("n:Q", scale=alt.Scale(range=[28, 70], zero=False), legend=None)
    is_named = data["group"].isin(named)
    layers = [
        alt.Chart(data[~is_named]).mark_circle(opacity=0.35, color=GREY).encode(size=size, **axes),
        alt.Chart(data[is_named]).mark_circle(opacity=0.4).encode(color=colour, size=size, **axes),
        alt.Chart(segments(named)).mark_line(strokeWidth=3).encode(color=colour, **axes, **hover()),
        alt.Chart(segments({"all rows": overall}))
        .mark_line(color="#222", strokeDash=[6, 4], strokeWidth=2.5)
        .encode(**axes, **hover()),
    ]
    within = f", and within each {label(covariate)}" if named else ""
    return finished(
        alt.layer(*layers).properties(width=WIDTH, height=340),
        f"{label(y)} against {label(x)}{label(place)}",
        f"The trend in all the rows (dashed, slope {cell(overall.slope)}){within}",
    )


def _panels(table: DataFrame, keys: Sequence[str]) -> tuple[dict[str, list[Row]], str]:
    """The first panels' first rows, and a sentence if that is not all."""
    panels: dict[str, list[Row]] = {}
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        panels.setdefault(joined(row[key] for key in keys), []).append(row)
    shown = {name: rows[:_MOST_ROWS] for name, rows in list(panels.items())[:_MOST_PANELS]}
    count = sum(map(len, shown.values()))
    return shown, f"The first {count} of {len(table):,} rows" if count < len(table) else ""


def _stacked(chart: Chart) -> Chart:
    panel = alt.Facet("panel:N", title=None, sort=None, header=alt.Header(labelAnchor="start"))
    panels = chart.facet(panel, columns=1).resolve_scale(x="shared", y="independent")
    return panels.resolve_axis(x="independent")
