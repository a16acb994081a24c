"""What the charts share: Altair itself, colours, labels and titles."""

from collections.abc import Iterable
from typing import Any

from pandas import DataFrame

from corrsql.errors import InputError
from corrsql.report.blocks import cell
from corrsql.report.specs import COLOURS, NUMBER_FORMATS, Spec, filled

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
BLUE, ORANGE, GREEN, GREY = (COLOURS[name] for name in ("above", "below", "appears", "other"))
_LONGEST_TITLE = 90


def label(value: object) -> str:
    """Users' text for a chart."""
    if isinstance(value, list) and value and isinstance(value[0], list):
        value = cell(value)
    elif isinstance(value, list):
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


def amounts(field: str, name: str, **scale: Any) -> Spec:
    number_format = NUMBER_FORMATS.get(name, NUMBER_FORMATS[""])
    return filled("amounts", field=field, title=title(name), scale=scale, format=number_format)


def drawn(
    name: str, marks: Iterable[dict[str, Any]], width: Any, height: Any, **values: Any
) -> Chart:
    """One of the charts in `report/specs.py`, as an Altair chart."""
    spec = filled(name, label_width=420, axis_width=500, **values)
    layers = [
        alt.Chart(**layer | {"encoding": alt.FacetedEncoding(**layer.get("encoding", {}))})
        for layer in spec.pop("layer")
    ]
    spec["encoding"] = alt.SharedEncoding(**spec.get("encoding", {}))
    return alt.LayerChart(data=DataFrame(marks), layer=layers, width=width, height=height, **spec)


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
