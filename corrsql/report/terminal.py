"""Lays an account out as text."""

import sys
from collections.abc import Iterable

from corrsql.report.blocks import Block, Grid, Heading, harmless_lines


def as_text(blocks: Iterable[Block], *, colour: bool = False) -> str:
    """Paragraphs, which the terminal wraps, and tables that fit its width."""
    parts = []
    for block in blocks:
        if isinstance(block, Grid):
            # Rich is slow to import, and a summary beside a pipe has no table.
            from corrsql.report.text_table import text_table

            parts += ["", text_table(block, colour=colour), ""]
        elif colour and isinstance(block, Heading):
            parts.append(f"\x1b[1m{harmless_lines(block)}\x1b[0m")
        else:
            parts.append(harmless_lines(block))
    text = "\n".join(parts).replace("\n\n\n", "\n\n").strip("\n")
    # Redirected on Windows, standard output has a code page that lacks most characters.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "─".encode(encoding, "ignore"):
        text = text.replace("─", "-")
    return text.encode(encoding, "backslashreplace").decode(encoding)
