"""One HTML file that works offline: an account, and any rows to explore with their charts."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from corrsql.engine import Output, Run
from corrsql.engine.output import SET_ASIDE
from corrsql.report.blocks import Block, Heading, counted, harmless
from corrsql.report.explorer import Explorer
from corrsql.report.html import as_html, asset, render_asset
from corrsql.report.notes import sentences
from corrsql.report.preview import preview
from corrsql.report.screens import notes_of
from corrsql.report.summary import summary_blocks

Charts = Callable[[], Iterable[Any]]


class Section(NamedTuple):
    heading: str
    blocks: list[Block]
    charts: Charts = list


ENDING = ".html"
_ROWS_WITHOUT_SCRIPTS = 50
# They run as one module, in this order.
_SCRIPTS = (
    *("text", "rows", "view", "filters", "table", "sentences", "answer", "changes"),
    *("drawing", "charts", "parts", "breakdown", "panel", "explorer"),
)
_VEGA = "// Vega, Vega-Lite and Vega-Embed: © UW Interactive Data Lab, BSD-3-Clause licence.\n"


def write_page(run: Run, output: Output, path: Path) -> None:
    title, *blocks = summary_blocks(run, output)
    if not (output.table.rows or SET_ASIDE in output.extras):
        write_account(path, str(title), blocks)
        return
    explorer = Explorer(run, output)
    noted = list(map(harmless, sentences(notes_of(run, output))))
    method = [block for block in blocks if block not in noted]
    notes = _notes(run, output)
    if explorer.size < output.table.rows:
        cut = f"This page lists the first {explorer.size:,}. A CSV or Parquet export has all."
        notes.append(Heading(cut))
    shown = {
        "settings": explorer.settings,
        "data": explorer.data,
        "method": as_html(method),
        "fallback": as_html(preview(run, output, _ROWS_WITHOUT_SCRIPTS)),
    }
    if (screen := explorer.settings["screen"]) and screen["found"] is not None:
        found = "At least " * screen["is_cut"] + counted(screen["found"], "signal")
        title = f"{found} by {screen['name']}"
    if period := explorer.settings["trend"]:
        title = harmless(f"Lifts by {period}, in {output.record.source}")
    write_account(path, str(title), notes, explorer=shown)


def _notes(run: Run, output: Output) -> list[Block]:
    """All but those that the page tells of itself: the rules that move, or that were set aside."""
    drawn = ["moving", *["tempting"] * (SET_ASIDE in output.extras)]
    return [*map(harmless, sentences([n for n in notes_of(run, output) if n.kind not in drawn]))]


def write_account(
    path: Path,
    title: str,
    blocks: list[Block],
    sections: Sequence[Section] = (),
    explorer: dict[str, Any] | None = None,
) -> None:
    drawable = all(map(find_spec, ("altair", "vl_convert")))
    names = ("fitting", *(_SCRIPTS if explorer else ()))
    scripts = ["\n".join(asset(f"scripts/{name}.js") for name in names)]
    if drawable and explorer and explorer["settings"]["charted"]:
        scripts.insert(0, _vega())
    numbers = count()
    written = [
        (
            heading,
            as_html(blocks),
            [_svg(each, next(numbers)) for each in charts()] if drawable else [],
        )
        for heading, blocks, charts in sections
    ]
    page = render_asset(
        "page.html",
        title=title,
        account=as_html(blocks) if blocks else None,
        drawable=drawable,
        sections=written,
        explorer=explorer,
        scripts=scripts,
    )
    path.write_text(page, encoding="utf-8", newline="\n")


@cache
def _vega() -> str:
    from vl_convert import javascript_bundle

    return _VEGA + javascript_bundle("window.vegaEmbed = vegaEmbed;")


def _svg(chart: Any, number: int) -> str:
    """A chart that no filter changes is drawn once and for all."""
    from vl_convert import vegalite_to_svg

    svg = vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[])
    # Each drawing numbers its gradients from 0, and they share one page.
    return re.sub(r'( id="|="url\(#)(?=gradient_\d+[")]|clip\d+[")])', rf"\1chart{number}_", svg)
