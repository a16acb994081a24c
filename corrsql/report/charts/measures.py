"""The least and the most that each measure can be, against support."""

import math

from pandas import DataFrame

from corrsql.report.charts.style import BLUE, ORANGE, Chart, alt, finished

_PANELS_IN_A_ROW = 4


def bounds(table: DataFrame) -> Chart:
    """One panel a measure, from the columns measure, support, lower and upper."""
    keys = ["measure", "support"]
    # Inline rows are not subject to Altair's limit on a data frame's length.
    curves = table.melt(keys, ["upper", "lower"], var_name="bound", value_name="score").dropna()
    finite = curves["score"].abs() < math.inf
    data = alt.InlineData(curves[finite].to_dict("records"))
    lines = (
        alt.Chart(data, width=170, height=130)
        .mark_line()
        .encode(
            x=alt.X("support:Q", axis=alt.Axis(format="~p", tickCount=4)),
            y=alt.Y("score:Q", title=None, axis=alt.Axis(tickCount=5, minExtent=40)),
            color=alt.Color(
                "bound:N", scale=alt.Scale(domain=["upper", "lower"], range=[BLUE, ORANGE])
            ),
        )
    )
    panels = lines.facet(alt.Facet("measure:N", title=None, sort=None), columns=_PANELS_IN_A_ROW)
    return finished(
        panels.resolve_scale(x="independent", y="independent"),
        "What each measure can reach at a given support",
        "" if finite.all() else "An infinite bound is not drawn",
    )
