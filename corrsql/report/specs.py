"""Each chart of a result, specified once in Vega-Lite, for `plot` and for the page alike.

Whoever draws a chart chooses its marks, and fills in each text that starts with "$". Every mark has
an `about`, which is shown under the pointer and to a screen reader.
"""

from math import log10
from typing import Any

Spec = dict[str, Any]

# The page's style sheet takes these too.
COLOURS = {
    **{"above": "#2c74c9", "level": "#b9c6d3", "below": "#e66101", "other": "#8d99a6"},
    **{"reverses": "#d62839", "vanishes": "#f08c1a", "weakens": "#c9a800", "mixed": "#a05cc7"},
    **{"holds": "#2c74c9", "appears": "#1b9e77", "none": "#b4bcc5", "negligible": "#86b4c4"},
}
NUMBER_FORMATS = {"support": ".2~p", "confidence": ".2~p", "": ",.6~g"}

# It suits a dark page and print.
_INK = "currentColor"
_LEAST_SHADED = 0.25
_ABOUT = {"tooltip": {"field": "about"}, "description": {"field": "about"}}
_LOG_LIFT = f"isValid(datum.lift) ? log(max(datum.lift, {_LEAST_SHADED})) / LN10 : null"
_SHADE = [{"calculate": _LOG_LIFT, "as": "shade"}]
_DASHED = {"strokeDash": [4, 3], "strokeWidth": 1, "aria": False}


def _names(field: str, **axis: Any) -> Spec:
    """A channel of labels, in the order of the marks."""
    axis = {"labelLimit": "$label_width", "maxExtent": "$axis_width", **axis}
    return {"field": field, "type": "nominal", "sort": None, "title": None, "axis": axis}


_AMOUNTS = {
    "field": "$field",
    "type": "quantitative",
    "title": "$title",
    "scale": "$scale",
    "axis": {"format": "$format", "tickCount": 5, "labelOverlap": True, "labelSeparation": 6},
}
# Blue above a lift of 1 and orange below, deeper with the log of the lift.
_BY_LIFT = {
    "field": "shade",
    "type": "quantitative",
    "title": "lift",
    "scale": {
        "domain": [log10(_LEAST_SHADED), 0, "$deepest"],
        "range": [COLOURS[name] for name in ("below", "level", "above")],
        "interpolate": "lab",
    },
    "legend": {
        "gradientLength": 160,
        "values": [log10(_LEAST_SHADED), 0, "$deepest"],
        "labelExpr": "(datum.value < 0 ? '≤' : '') + format(pow(10, datum.value), ',.3~r')",
    },
}
_BY_VERDICT = {
    "field": "verdict",
    "title": None,
    "scale": {"domain": "$verdicts", "range": "$colours"},
    "legend": {"symbolOpacity": 1},
}
_BY_GROUP = {
    "field": "group",
    "title": None,
    "scale": {"domain": "$groups", "scheme": "tableau10"},
    "legend": {"symbolOpacity": 1},
}
_BY_KIND = {
    "field": "kind",
    "scale": {
        "domain": ["pooled", "adjusted", "part"],
        "range": [COLOURS[name] for name in ("below", "above", "other")],
    },
    "legend": None,
}
# A line at a lift of 1, along "$encoding".
_CHANCE = {
    "data": {"values": [{}]},
    "mark": {"type": "rule", "color": _INK, "opacity": 0.6, **_DASHED},
    "encoding": "$encoding",
}

# Marks: x, y, lift, verdict. "$diagonal" is a layer, or nothing.
_SCATTER = {
    "transform": _SHADE,
    "encoding": {"x": "$x", "y": "$y"},
    "layer": [
        "$diagonal",
        {
            "params": "$params",
            "mark": {"type": "circle", "size": "$size", "opacity": 0.85},
            "encoding": {"color": "$colour", **_ABOUT},
        },
    ],
}
_DIAGONAL = {
    "data": {"values": "$points"},
    "mark": {"type": "line", "color": COLOURS["other"], **_DASHED},
}

# Each rule is a line of its own through its items, so its colour speaks of that rule alone.
# Marks, one for each item of a rule: row, name, side, first (the rule's first item), lift, verdict.
_NETWORK = {
    "transform": _SHADE,
    "encoding": {
        "x": {"field": "row", "type": "nominal", "sort": None, "axis": None},
        "y": _names("name", grid=True),
        "color": "$colour",
    },
    "layer": [
        {
            "mark": {"type": "rule", "strokeWidth": 2, "aria": False},
            "encoding": {"y2": {"field": "first"}},
        },
        {
            "mark": {"type": "point", "filled": True, "opacity": 1, "size": 110},
            "encoding": {
                "shape": {
                    "field": "side",
                    "scale": {"domain": ["lhs", "rhs"], "range": ["circle", "square"]},
                    "legend": None,
                },
                **_ABOUT,
            },
        },
    ],
}

# Marks: name, across, lift, warning.
_MATRIX = {
    "transform": _SHADE,
    "encoding": {
        "x": _names("across", labelAngle="$angle", labelLimit="$across_width")
        | {"scale": {"paddingInner": 0.12}},
        "y": _names("name", grid=True, zindex=0) | {"scale": {"paddingInner": 0.12}},
    },
    "layer": [
        {"mark": {"type": "rect", "cornerRadius": 2}, "encoding": {"color": "$colour", **_ABOUT}},
        {
            "mark": {"type": "text", "color": _INK, "fontWeight": 700, "aria": False},
            "encoding": {"text": {"field": "warning"}},
        },
    ],
}

# Marks: name, value, text.
_FIGURE = {"type": "text", "color": _INK, "fontSize": 11, "aria": False}
_AT_THE_END = {
    "mark": {**_FIGURE, "align": "left", "dx": 4},
    "encoding": {"text": {"field": "text"}},
}
_BARS = {
    "encoding": {"x": "$x", "y": _names("name")},
    "layer": [
        {"mark": {"type": "bar", "color": COLOURS["above"]}, "encoding": _ABOUT},
        _AT_THE_END,
    ],
}
# What is left of a lift as each cause is allowed for. Marks: name, value, text, and kind.
_ACROSS = {"x": "$x", "y": _names("name")}
_STEPS = {
    "layer": [
        {
            "mark": {"type": "bar", "cursor": "default"},
            "encoding": {**_ACROSS, "color": _BY_KIND, **_ABOUT},
        },
        "$chance",
        {**_AT_THE_END, "encoding": {**_ACROSS, "text": {"field": "text"}}},
    ]
}

# A figure in each stratum or group, under those of the whole.
# Marks: name, value, text, weight, low (whether it is below chance), and kind.
_DOTS = {
    "layer": [
        "$chance",
        {
            "mark": {"type": "circle", "opacity": 1, "cursor": "default"},
            "encoding": {
                "x": "$x",
                "y": _names("name", grid=True),
                "color": _BY_KIND,
                "size": {
                    "field": "weight",
                    "type": "quantitative",
                    "scale": {"range": [24, 140]},
                    "legend": None,
                },
                **_ABOUT,
            },
        },
        {
            # On the side away from the dashed line.
            "mark": {
                **_FIGURE,
                "align": {"expr": "datum.low ? 'right' : 'left'"},
                "dx": {"expr": "datum.low ? -9 : 9"},
            },
            "encoding": {"x": "$x", "y": _names("name", grid=True), "text": {"field": "text"}},
        },
    ]
}

# Marks: period, value; and for the "$band", low and high. A period with no value is a gap.
_PERIOD = {
    "field": "period",
    "type": "temporal",
    "title": None,
    "scale": {"type": "utc"},
    "axis": {"tickCount": 5},
}
_TREND = {
    "layer": [
        "$band",
        "$chance",
        {
            "mark": {"type": "line", "color": "$colour", "point": "$points"},
            "encoding": {"x": _PERIOD, "y": "$y", **_ABOUT},
        },
    ]
}
_BAND = {
    "mark": {"type": "area", "color": "$colour", "opacity": 0.15},
    "encoding": {
        "x": _PERIOD,
        "y": {"field": "low", "type": "quantitative"},
        "y2": {"field": "high"},
    },
}

SPECS: dict[str, Spec] = {
    **{"scatter": _SCATTER, "network": _NETWORK, "matrix": _MATRIX},
    **{"bars": _BARS, "steps": _STEPS, "dots": _DOTS, "trend": _TREND},
    # Parts of those.
    **{"amounts": _AMOUNTS, "by_lift": _BY_LIFT, "by_verdict": _BY_VERDICT},
    **{"chance": _CHANCE, "diagonal": _DIAGONAL, "band": _BAND, "by_group": _BY_GROUP},
}


def filled(name: str, /, **values: Any) -> Spec:
    """A spec with these values in their places. A layer that is None is left out."""

    def fill(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: fill(each) for key, each in part.items()}
        if isinstance(part, list):
            return [each for each in map(fill, part) if each is not None]
        return values[part[1:]] if isinstance(part, str) and part.startswith("$") else part

    spec: Spec = fill(SPECS[name])
    return spec
