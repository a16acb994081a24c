"""What a job hands back: a finished table, and the account of how it was made."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corrsql.engine.steps import Table
from corrsql.notes import Note
from corrsql.recipe import Recipe

# The extra table of the rules that `findings` set aside, and the start of the name of their strata.
SET_ASIDE = "set_aside"


class Level(NamedTuple):
    """One pass of a level-wise search."""

    length: int
    method: str
    candidates: int | None
    survivors: int
    seconds: float


# The fields of a record that say what of its result may be handed on.
PRIVACY = ("public_names", "public_values", "sql_columns")


@dataclass
class Record:
    """The facts of a run. `report.Summary` is the same in words."""

    source: str = ""
    baskets: int | None = None
    items: int | None = None
    rows_left_out: int = 0
    # The arguments in force, defaults included, as values that JSON can hold.
    recipe: Recipe = field(default_factory=dict, repr=False)
    # What was cut, what was assumed, why there are no rows.
    notes: list[Note] = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)
    seconds: float = 0.0
    # A hash of the lines, by which a later run knows whether they are still those that were mined.
    fingerprint: str | None = None
    # What may be handed on: each name that looks like SQL, in its public form.
    public_names: dict[str, str] = field(default_factory=dict)
    # The columns and strata whose values may be handed on, though they are not the result's own.
    public_values: list[str] = field(default_factory=list)
    # The result's columns that spell out the user's SQL, with its folders and conditions.
    sql_columns: list[str] = field(default_factory=list)
    # Whether the statements spell out values of the data, and so are never handed on.
    statements_quote_data: bool = False

    def add_notes(self, notes: Iterable[Note]) -> None:
        """Those that it does not have yet."""
        self.notes += [note for note in notes if note not in self.notes]

    def derived(self, **facts: Any) -> "Record":
        """That of a table which is made from this run's result."""
        return Record(self.source, **{name: getattr(self, name) for name in PRIVACY}, **facts)


@dataclass
class Output:
    # The verb that made it ("itemsets", "rules", "pairs", ...), or "table".
    kind: str
    # The public columns, stored in the order in which the rows are shown.
    table: Table
    record: Record = field(default_factory=Record)
    # The leading columns that name a row's group.
    by: tuple[str, ...] = ()
    # The column by which the rows are ranked.
    sort: str | None = None
    statements: list[str] = field(default_factory=list)
    # Further kept tables, which are saved and read back with the result.
    extras: dict[str, Table] = field(default_factory=dict)
    # What a fresh result can go back to, and a saved one cannot: the source that was mined or
    # scanned, and the counts behind a stratified check. The engine does not look inside them.
    baskets: Any = field(default=None, repr=False)
    strata: Any = field(default=None, repr=False)
