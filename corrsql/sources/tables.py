"""Opens a table, a query, a file or a data frame as something to select from."""

import os
import re
from dataclasses import dataclass

from corrsql.arguments import one_of
from corrsql.engine import Run, Table, identifier, literal


@dataclass(frozen=True)
class Source:
    table: Table
    # Names, in order, with their SQL types.
    columns: dict[str, str]
    # How the summary names the source.
    label: str
    # Whether a second scan is cheap and gives the same rows.
    repeatable: bool

    def column(self, name: str) -> str:
        """The column that the user means by `name`."""
        return one_of("column", name, self.columns)


def open_source(run: Run, source: object, *, encoding: str | None = None) -> Source:
    """Open `source` with numbers and dates typed. Working tables that it needs are kept."""
    repeatable = True
    if isinstance(source, str | os.PathLike):
        label = str(source)
        if re.match(r"\s*(select|with|from)\s", label, re.IGNORECASE):
            table, repeatable = Table(f"({label})"), False
        else:
            table = Table(literal(label) if "." in label else identifier(label))
    else:
        label, table = "a data frame", run.load(source)
        run.keep(table)
    with run.engine.blame("Cannot read the source"):
        return Source(table, run.columns(table), label, repeatable)
