"""Lays a table out as text that fits the terminal."""

import io
import shutil
from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from corrsql.report.blocks import CHANCE, Grid, harmless

_STYLES = {
    "reverses": "bold red",
    "vanishes": "bold yellow",
    "mixed": "magenta",
    "weakens": "yellow",
    CHANCE: "dim",
}
_WIDTH_OFF_A_TERMINAL = 160
# Longer text is wrapped before a column is given up for it.
_ROOMY_TEXT = 28
_NARROWEST_TEXT = 12
_GAP = 2


def text_table(grid: Grid, *, colour: bool) -> str:
    width = shutil.get_terminal_size((_WIDTH_OFF_A_TERMINAL, 0)).columns
    left_out = []
    for name in grid.spare:
        if _width(grid, grid.names) > width:
            grid = grid.without(name)
            left_out.append(name)
    headers = [harmless(name) for name in grid.names]
    if _width(grid, headers) > width:
        headers = [header.replace("_", "_\n") for header in headers]
    page = io.StringIO()
    console = Console(
        file=page,
        # Where nothing more can go, lines that run over are better than figures cut short.
        width=max(width, _width(grid, headers, _NARROWEST_TEXT)),
        height=1,
        color_system="standard" if colour else None,
        force_jupyter=False,
        legacy_windows=False,
    )
    console.print(_table(grid, headers))
    lines = [line.rstrip() for line in page.getvalue().splitlines()]
    if left_out:
        lines.append(harmless(f"No room for {', '.join(left_out)}."))
    return "\n".join(lines)


def _table(grid: Grid, headers: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    marked = any(grid.marks)
    if marked:
        table.add_column(no_wrap=True)
    for name, header in zip(grid.names, headers, strict=True):
        table.add_column(
            Text(header),
            justify="right" if grid.is_numeric(name) else "left",
            no_wrap=not _wraps(grid, name),
            overflow="fold",
        )
    for mark, cells in grid.marked_cells():
        flag = ["?" if mark == CHANCE else "!" if mark else ""] if marked else []
        table.add_row(*map(Text, flag + cells), style=_STYLES.get(mark or ""))
    return table


def _wraps(grid: Grid, name: str) -> bool:
    return not grid.is_numeric(name) and name != "verdict"


def _width(grid: Grid, headers: Sequence[str], text: int = _ROOMY_TEXT) -> int:
    """The table's width, with text wrapped at `text` characters."""
    total = 1 if any(grid.marks) else -_GAP
    rows = [cells for _, cells in grid.marked_cells()]
    for name, header, *cells in zip(grid.names, headers, *rows, strict=True):
        longest = max(map(cell_len, [*header.split("\n"), *cells]))
        total += _GAP + (min(longest, text) if _wraps(grid, name) else longest)
    return total
