"""One HTML file that works offline: an account, its charts, and a table to search and sort."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from corrsql.engine import Output, Run
from corrsql.errors import InputError
from corrsql.report.blocks import CONFOUNDED, Block, Heading
from corrsql.report.html import as_html, render_asset
from corrsql.report.preview import ITEM_COLUMNS, details, preview
from corrsql.report.summary import has_verdicts, noun, summary_blocks
from corrsql.storage.comments import column_comment
from corrsql.storage.files import FilePath, destination, replacing
from corrsql.storage.privacy import public_note

Charts = Callable[[], Iterable[Any]]

ENDING = ".html"
# A browser is still quick with this many, in a file of some tens of megabytes.
MOST_ROWS = 250_000
_ROWS_WITHOUT_SCRIPTS = 50


def export_account(
    run: Run, path: FilePath, source: str, title: str, blocks: list[Block], charts: Charts
) -> None:
    """Write a page that has no long table."""
    if Path(path).suffix.lower() != ENDING:
        raise InputError(f"This report is written as a page: end the file's name with {ENDING}.")
    # A note may quote a file's skipped lines.
    blocks = [public_note(b) if isinstance(b, str) and b.startswith("- ") else b for b in blocks]
    with replacing(run, destination(run, path, source)) as draft:
        _write(draft, title, blocks, charts, table=None)


def write_page(run: Run, output: Output, charts: Charts, path: Path) -> None:
    title, *blocks = summary_blocks(run, output)
    if output.table.rows > MOST_ROWS:
        blocks.append(
            Heading(f"This page lists the first {MOST_ROWS:,}. A CSV or Parquet export has all.")
        )
    _write(path, str(title), blocks, charts, _table(run, output) if output.table.rows else None)


def _table(run: Run, output: Output) -> dict[str, Any]:
    types = run.columns(output.table)
    names = (*output.by, *ITEM_COLUMNS)
    rows = run.rows(
        "report/rows.json_rows",
        rows=run.engine.in_order(output.table),
        columns=types,
        names=names,
        limit=MOST_ROWS,
    )
    checked = has_verdicts(run, output)
    minor = details(output, cramped=checked)
    columns = [
        {
            "name": name,
            "about": None if name in output.by else column_comment(name),
            "detail": name in minor,
            "form": "text" if name in names else _form(kind),
        }
        for name, kind in types.items()
    ]
    return {
        "settings": {
            "columns": columns,
            "noun": noun(output),
            "verdict": list(types).index("verdict") if checked else None,
            "confounded": CONFOUNDED,
        },
        "checked": checked,
        "has_details": any(column["detail"] for column in columns),
        # Inside a script element, only "<" can end the data or open a comment.
        "rows": ",\n".join(row for (row,) in rows).replace("<", "\\u003c"),
        "fallback": as_html(preview(run, output, _ROWS_WITHOUT_SCRIPTS)),
    }


def _form(sql_type: str) -> str:
    if sql_type.endswith("]"):
        return "text"
    if sql_type.endswith(("INT", "INTEGER")):
        return "whole"
    return "real" if sql_type.startswith(("DOUBLE", "FLOAT", "DECIMAL")) else "text"


def _write(
    path: Path, title: str, blocks: list[Block], charts: Charts, table: dict[str, Any] | None
) -> None:
    drawable = all(map(find_spec, ("altair", "vl_convert")))
    script = render_asset("page.js")
    page = render_asset(
        "page.html",
        title=title,
        account=as_html(blocks),
        charts=[_svg(chart, number) for number, chart in enumerate(charts())] if drawable else None,
        table=table,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    path.write_text(page, encoding="utf-8", newline="\n")


def _svg(chart: Any, number: int) -> str:
    """The chart drawn once and for all, so that the page needs no charting library."""
    from vl_convert import vegalite_to_svg

    svg = vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[])
    # Each drawing numbers its gradients from 0, and they share one page.
    return re.sub(r'( id="|="url\(#)(?=gradient_\d+[")]|clip\d+[")])', rf"\1chart{number}_", svg)
