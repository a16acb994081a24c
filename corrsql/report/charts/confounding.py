"""Pictures of confounding: a rule's strata, and a biased query's averages and covariates."""

from collections.abc import Sequence

from pandas import DataFrame

from corrsql.errors import InputError
from corrsql.report.blocks import cell
from corrsql.report.charts.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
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

_MOST_PANELS, _MOST_ROWS = 8, 30
_KINDS = {"naive": "as queried", "total": "adjusted", "direct": "direct effect only"}


def strata(rule: Row, tables: list[Row], columns: Sequence[str]) -> Chart:
    """Each stratum's lift beside the pooled and the adjusted one."""
    points = [
        {"kind": "pooled", "name": "All baskets, pooled", "lift": rule["lift"], "n": rule["n"]},
        {"kind": "adjusted", "name": "Adjusted", "lift": rule["adjusted_lift"], "n": rule["n"]},
    ]
    for table in tables:
        name = joined(table[column] for column in columns)
        lift = table["count"] * table["n"] / (table["lhs_count"] * table["rhs_count"])
        points.append({"kind": "stratum", "name": name, "lift": lift, "n": table["n"]})
    data = DataFrame(
        {
            **point,
            "rank": rank,
            "about": f"{point['name']}: lift {cell(point['lift'])}, {point['n']:,} baskets",
        }
        for rank, point in enumerate(points)
    )
    colours = alt.Scale(domain=["pooled", "adjusted", "stratum"], range=[RED, BLUE, GREY])
    x = alt.X(
        "lift:Q",
        title="lift (1 is no association)",
        scale=alt.Scale(zero=False, nice=False, padding=14),
    )
    base = alt.Chart(data, width=WIDTH - 80, height=alt.Step(24)).encode(
        x=x, color=alt.Color("kind:N", scale=colours, legend=None)
    )
    dots = base.mark_circle(opacity=1).encode(
        y=in_order(alt.Y, "name", grid=True),
        size=alt.Size(
            "n:Q",
            scale=alt.Scale(range=[40, 300], zero=False),
            legend=alt.Legend(title="baskets", tickCount=3),
        ),
        **hover(),
    )
    guides = base.mark_rule(strokeDash=[4, 3]).transform_filter(alt.datum.kind != "stratum")
    neutral = alt.Chart(DataFrame({"lift": [1.0]})).mark_rule(color="#222").encode(x=x)
    return neutral + guides + dots


def averages(table: DataFrame, treatment: str, context: Sequence[str] = ()) -> Chart:
    """A bias report's averages: the query's own against the adjusted ones."""
    panels, cut = _panels(table, [*context, "outcome"])
    data = DataFrame(
        {
            "panel": panel,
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
    chart = _stacked(alt.layer(spans, dots, data=data), x="independent")
    return finished(chart, "Averages before and after adjustment", cut)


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
    return finished(_stacked(bars, x="shared"), "What the groups differ in", cut)


def _panels(table: DataFrame, keys: Sequence[str]) -> tuple[dict[str, list[Row]], str]:
    """The first panels' first rows, and a sentence if that is not all."""
    panels: dict[str, list[Row]] = {}
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        panels.setdefault(joined(row[key] for key in keys), []).append(row)
    shown = {name: rows[:_MOST_ROWS] for name, rows in list(panels.items())[:_MOST_PANELS]}
    count = sum(map(len, shown.values()))
    return shown, f"The first {count} of {len(table):,} rows" if count < len(table) else ""


def _stacked(chart: Chart, x: str) -> Chart:
    panel = alt.Facet("panel:N", title=None, sort=None, header=alt.Header(labelAnchor="start"))
    return chart.facet(panel, columns=1).resolve_scale(x=x, y="independent")
