"""What the charts share: Altair itself, colours, labels and titles."""

from collections.abc import Iterable
from typing import Any

from corrsql.errors import InputError
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.blocks import cell

try:
    import altair as alt
except ImportError as error:
    raise InputError(
        'Charts need the extra "plot". In the folder of corrsql\'s source, run: '
        'pip install ".[plot]"'
    ) from error

__all__ = ["alt"]

Chart = Any

WIDTH = 520
BLUE, ORANGE, GREEN, GREY, RED = "#2166ac", "#e66101", "#1b9e77", "#8d99a6", "#c51b2b"
UNCONFOUNDED = "other"
_VERDICT_COLOURS = dict(zip(CONFOUNDED, (RED, "#f08c1a", "#9467bd", "#d9c02b"), strict=True))
_LONGEST_TITLE = 90


def label(value: object) -> str:
    """Users' text for a chart."""
    if isinstance(value, list):
        # Else "salt, pepper" would pass for two items, and share their place on an axis.
        value = cell([f'"{item}"' if "," in str(item) else item for item in value])
    text = cell(str(value))
    # Altair saves a chart's data inside a script, which "</script>" in a name would end.
    return "NULL" if value is None else text.replace("<", "<\N{WORD JOINER}")


def title(name: str) -> str:
    """A column's name for an axis. Vega fails on a title that is just "if" or "constructor"."""
    return f"{label(name)} "


def joined(values: Iterable[object]) -> str:
    return ", ".join(map(label, values))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TITLE else f"{text[: _LONGEST_TITLE - 1]}…"


def in_order(channel: Any, field: str, title: str | None = None, **axis: Any) -> Any:
    """A channel of labels, ordered by the column `rank`."""
    return channel(
        f"{field}:N",
        title=title,
        sort=alt.EncodingSortField("rank", op="min"),
        axis=alt.Axis(
            **{"labelLimit": 340, "ticks": False, "labelPadding": 6, "maxExtent": 500, **axis}
        ),
    )


def lift_colour(lifts: Any, **legend: Any) -> Any:
    """Blue above a lift of 1 and orange below, deeper with the distance."""
    if lifts.min() >= 1:
        scale = alt.Scale(type="log", range=["#a6cee3", "#08306b"], nice=False)
    elif lifts.max() <= 1:
        scale = alt.Scale(range=["#a63603", "#fdd0a2"])
    else:
        domain = [0, 1, float(lifts.max())]
        scale = alt.Scale(type="sqrt", domain=domain, range=[ORANGE, "#d5dbe1", "#08306b"])
    scale.interpolate = "lab"
    key = alt.Legend(format=".3~r", gradientLength=140, **legend)
    return alt.Color("lift:Q", scale=scale, legend=key)


def verdict_colour(**legend: Any) -> Any:
    colours = {**_VERDICT_COLOURS, UNCONFOUNDED: GREY}
    scale = alt.Scale(domain=[*colours], range=[*colours.values()])
    return alt.Color("verdict:N", scale=scale, legend=alt.Legend(symbolOpacity=1, **legend))


def hover() -> dict[str, Any]:
    """Shows the column `about` under the pointer, and to a screen reader."""
    return {"tooltip": "about:N", "description": "about:N"}


def finished(chart: Chart, headline: str, *subtitles: str) -> Chart:
    lines = [_shortened(line) for line in subtitles if line]
    heading = alt.Title(_shortened(headline), subtitle=lines, anchor="start", offset=12)
    return (
        chart.properties(title=heading, padding=12)
        .configure(font="Arial, Helvetica, sans-serif")
        .configure_title(fontSize=15, subtitleFontSize=12, subtitleColor="#555")
        .configure_axis(labelFontSize=11, titleFontSize=12, gridColor="#ececec")
        .configure_legend(labelFontSize=11, titleFontSize=12)
        .configure_header(labelFontSize=12, labelFontWeight="bold", labelLimit=WIDTH)
        .configure_view(stroke=None)
    )
