"""Lays an account out as text."""

import io
import shutil
from collections.abc import Iterable

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from corrsql.report.blocks import Block, Grid, Heading, harmless

_STYLES = {"reverses": "bold red", "vanishes": "bold yellow", "weakens": "yellow"}
_WIDTH_OFF_A_TERMINAL = 160
# Longer text is wrapped before a column is given up for it.
_ROOMY_TEXT = 32
_GAP = 2


def as_text(blocks: Iterable[Block], *, colour: bool = False) -> str:
    """Paragraphs, which the terminal wraps, and tables that fit its width."""
    width = shutil.get_terminal_size((_WIDTH_OFF_A_TERMINAL, 0)).columns
    page = io.StringIO()
    console = Console(
        file=page,
        width=width,
        color_system="standard" if colour else None,
        force_jupyter=False,
        legacy_windows=False,
    )
    for block in blocks:
        if isinstance(block, Grid):
            console.print("", _table(block, width), "")
        else:
            lines = "\n".join(map(harmless, block.split("\n")))
            style = "bold" if isinstance(block, Heading) else ""
            console.print(Text(lines, style), soft_wrap=True)
    text = "\n".join(line.rstrip() for line in page.getvalue().split("\n"))
    return text.replace("\n\n\n", "\n\n").strip("\n")


def _table(grid: Grid, width: int) -> Table:
    left_out = []
    for name in grid.spare:
        if _width(grid) > width:
            grid = grid.without(name)
            left_out.append(name)
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 1, 0, 0),
        pad_edge=False,
        caption=Text(harmless(f"No room for {', '.join(left_out)}.")) if left_out else None,
        caption_justify="left",
    )
    marked = any(grid.marks)
    if marked:
        table.add_column(no_wrap=True)
    for name in grid.names:
        numeric = grid.is_numeric(name)
        table.add_column(
            Text(harmless(name)),
            justify="right" if numeric else "left",
            no_wrap=numeric or name == "verdict",
            overflow="fold",
        )
    for mark, cells in grid.marked_cells():
        flag = ["!" if mark else ""] if marked else []
        table.add_row(*map(Text, flag + cells), style=_STYLES.get(mark or ""))
    return table


def _width(grid: Grid) -> int:
    columns = zip(grid.names, *(cells for _, cells in grid.marked_cells()), strict=True)
    return sum(min(max(map(cell_len, column)), _ROOMY_TEXT) + _GAP for column in columns)
