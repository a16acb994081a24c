"""Loads a one-hot text file by its ticks, and stores none of the cells that say "absent"."""

from collections import Counter

from corrsql.engine import Run
from corrsql.sources.files.structure import Row
from corrsql.sources.files.text import Text, try_to_load
from corrsql.sources.source import Ticks

_FEWEST_COLUMNS, _LEAST_SHARE = 8, 2 / 3


def read(
    run: Run, text: Text, header: Row, names: list[str], separator: str, skip: int
) -> Ticks | None:
    """None unless most cells are one mark of absence, and every line is one whole row."""
    if len(header) < _FEWEST_COLUMNS:
        return None
    cells = Counter(separator.join(text.head[skip:]).replace("\n", "").split(separator))
    ((mark, times),) = cells.most_common(1)
    if times < _LEAST_SHARE * cells.total():
        return None
    if not (blank := run.row("sources/ticks.blank", text=text, mark=mark)):
        return None
    unnamed = [place for place, heading in enumerate(header, 1) if not heading]
    table = try_to_load(
        run, "sources/ticks.lines", text=text, separator=separator, skip=skip, mark=mark
    )
    if table and run.scalar(
        "sources/ticks.are_regular", lines=table, header=header, unnamed=unnamed, blank=blank.cell
    ):
        return Ticks(table, {name: place for place, name in enumerate(names, 1)}, blank.cell)
    run.drop(*filter(None, [table]))
    return None
