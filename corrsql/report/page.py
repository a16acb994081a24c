"""One HTML file that works offline: an account, and any rows to explore with their charts."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from corrsql.engine import Output, Run
from corrsql.engine.output import SET_ASIDE
from corrsql.errors import InputError
from corrsql.report.blocks import Block, Heading, harmless
from corrsql.report.explorer import Explorer
from corrsql.report.html import as_html, asset, render_asset
from corrsql.report.preview import preview
from corrsql.report.sifting import MOST_TEMPTING
from corrsql.report.summary import summary_blocks
from corrsql.storage.files import FilePath, destination, replacing

Charts = Callable[[], Iterable[Any]]

ENDING = ".html"
_ROWS_WITHOUT_SCRIPTS = 50
# They run as one module, in this order.
_SCRIPTS = (
    *("text", "rows", "view", "filters", "table", "answer"),
    *("drawing", "charts", "parts", "panel", "explorer"),
)
_VEGA = "// Vega, Vega-Lite and Vega-Embed: © UW Interactive Data Lab, BSD-3-Clause licence.\n"


def export_account(
    run: Run, path: FilePath, source: str, title: str, blocks: list[Block], charts: Charts
) -> None:
    """Write a page that has no long table."""
    if Path(path).suffix.lower() != ENDING:
        raise InputError(f"This report is written as a page: end the file's name with {ENDING}.")
    with replacing(run, destination(run, path, source)) as draft:
        _write(draft, title, blocks, charts)


def write_page(run: Run, output: Output, charts: Charts, path: Path) -> None:
    title, *blocks = summary_blocks(run, output)
    if not output.table.rows:
        _write(path, str(title), blocks, list)
        return
    explorer = Explorer(run, output)
    noted = list(map(harmless, output.summary.notes))
    method = [block for block in blocks if block not in noted]
    notes = _notes(output)
    if explorer.size < output.table.rows:
        cut = f"This page lists the first {explorer.size:,}. A CSV or Parquet export has all."
        notes.append(Heading(cut))
    shown = {
        "settings": explorer.settings,
        "data": explorer.data,
        "method": as_html(method),
        "fallback": as_html(preview(run, output, _ROWS_WITHOUT_SCRIPTS)),
    }
    # The charts of what was mined are drawn in the browser, where they follow the filters.
    _write(path, str(title), notes, charts if output.kind == "table" else list, shown)


def _notes(output: Output) -> list[Block]:
    """All but those that name the rules set aside, which the page tells of itself."""
    notes: list[Block] = []
    remaining = iter(output.summary.notes)
    for note in remaining:
        if note.endswith(MOST_TEMPTING) and SET_ASIDE in output.extras:
            note = note.removesuffix(MOST_TEMPTING)
            for _ in range(output.extras[SET_ASIDE].rows):
                next(remaining, None)
        notes.append(harmless(note))
    return notes


def _write(
    path: Path,
    title: str,
    blocks: list[Block],
    charts: Charts,
    explorer: dict[str, Any] | None = None,
) -> None:
    drawable = all(map(find_spec, ("altair", "vl_convert")))
    names = ("fitting", *(_SCRIPTS if explorer else ()))
    scripts = ["\n".join(asset(f"scripts/{name}.js") for name in names)]
    if drawable and explorer and explorer["settings"]["charted"]:
        scripts.insert(0, _vega())
    page = render_asset(
        "page.html",
        title=title,
        account=as_html(blocks) if blocks else None,
        drawable=drawable,
        drawn=[_svg(chart, number) for number, chart in enumerate(charts())] if drawable else [],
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
