"""Lays an account out as text."""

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
    return "\n".join(parts).replace("\n\n\n", "\n\n").strip("\n")
