"""What every kind of input becomes: something to select from."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, TypedDict

from corrsql.arguments import listing, one_of
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.notes import Note
from corrsql.passwords import without_passwords

# The column that holds all of a row's `Ticks`.
TICKS = "corrsql_ticks"


class FileOptions(TypedDict, total=False):
    """What settles a file that can be read in two ways. None leaves it to the reader."""

    encoding: str | None
    separator: str | None
    decimal: str | None
    date_order: str | None
    sheet: str | None
    # A database's table, or a SELECT in its own SQL.
    table: str | None


@dataclass(frozen=True)
class FileRequest:
    """What the caller knows of a file before it is read."""

    options: FileOptions
    # Columns that the user named, which help to find the header.
    names: tuple[str, ...] = ()
    # "lines" has no header, and comes as one column of lists. A "ragged" table's rows may be
    # longer than its header. With None, the file's first lines decide.
    shape: Literal["table", "ragged", "lines"] | None = "table"
    may_be_onehot: bool = False
    # Whether rows of nothing but separators are kept: in a one-hot table, they are baskets.
    keeps_blank_rows: bool = False
    # The columns whose values are ids or items, which a query must not change by reading them.
    codes: tuple[str, ...] = ()
    # All that the call says of columns, if it leaves none to be found.
    mentions: str = ""


@dataclass
class ArrowStream:
    """A bare Arrow stream, which DuckDB reads without pyarrow and without reading ahead."""

    __arrow_c_stream__: Callable[..., object]


class Remote(Protocol):
    """A table in another database."""

    def fetch(self, run: Run, names: Collection[str], limit: int | None) -> Table: ...

    def sibling(self, run: Run, table: str) -> "Source": ...


@dataclass(frozen=True, eq=False)
class Fetched(Table):
    # The columns whose database ignores the case of A to Z alone, and that hold such as É and é.
    inexact: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ticks:
    """A one-hot file without its `blank` cells, as sql/sources/ticks.sql describes."""

    lines: Table
    places: dict[str, int]
    blank: str

    def fetch(self, run: Run, names: Collection[str], limit: int | None) -> Table:
        places = {name: self.places.get(name) for name in names}
        view = run.view(
            "sources/ticks.columns", lines=self.lines, places=places, blank=self.blank, limit=limit
        )
        return view if limit else Table(view.sql, self.lines.rows, (self.lines,))

    def spellings(self, run: Run, names: Collection[str], limit: int | None) -> Table:
        places = [self.places[name] for name in names]
        return run.view(
            "sources/ticks.spellings",
            lines=self.lines,
            places=places,
            blank=self.blank,
            limit=limit,
        )


@dataclass(frozen=True)
class Source:
    # If the source is `remote`, this has only the columns' types, until it is `loaded`.
    table: Table
    # Names, in order, with their SQL types.
    columns: dict[str, str]
    # How the summary names the source, and a saved result opens it again: as the user typed it.
    label: str
    # Whether a second scan is cheap and gives the same rows.
    repeatable: bool = True
    # What the user called the columns, which SQL renames if they differ only in case.
    headings: dict[str, str] = field(default_factory=dict)
    # The columns that hold a file's text as typed, in which numbers and dates may be spelled.
    spelled: tuple[str, ...] = ()
    # Those, in lower case, in which two spellings became one number, as a query computes with them.
    merged: tuple[str, ...] = ()
    # The baskets' fields that were copied to all their lines.
    filled: tuple[str, ...] = ()
    # The columns that were a data frame's index, and so name its rows.
    index: tuple[str, ...] = ()
    # The columns whose lists hold JSON objects.
    nested: tuple[str, ...] = ()
    # Whether a file's header was seen to count off a basket's places, as in 0, 1, 2.
    numbered: bool = False
    lacks_header: bool = False
    options: FileOptions = field(default_factory=FileOptions)
    # Whether the kind of file rules out that 1.234 means 1234.
    decimal_point: bool = False
    # What was assumed or left out in reading.
    notes: tuple[Note, ...] = ()
    # How many of the rows hold no value, if the request kept such rows.
    blank_rows: int = 0
    # The working tables that `table` reads, which last as long as they are held.
    parts: tuple[Table, ...] = ()
    remote: Remote | None = None
    # If `table` is only a view of these, it is slow to plan, and a few columns are better `loaded`.
    sparse: Ticks | None = None
    # A file of sequences, with a row for each step: sequence, step, time, items.
    steps: "Source | None" = None
    # What a format such as ARFF declares: that each row is a record, which columns hold
    # categories, and which of those are ticks.
    holds_records: bool = False
    nominal: tuple[str, ...] = ()
    ticks: tuple[str, ...] = ()

    def loaded(
        self, run: Run, names: Collection[str] | None = None, limit: int | None = None
    ) -> "Source":
        """The source with at least these columns, and these first rows, at hand in this run."""
        if not (store := self.remote or self.sparse):
            return self
        table = store.fetch(run, self.columns if names is None else names, limit)
        columns = run.columns(table)
        spelled = tuple(name for name in self.spelled if name in columns)
        at_hand = replace(self, repeatable=True, remote=None, sparse=None)
        return replace(at_hand, table=table, columns=columns, spelled=spelled)

    def column(self, name: object) -> str:
        """The column that the user means by `name`."""
        if self.lacks_header and not self.has(name):
            raise InputError(f"There is no column {name!r}. {self.choices}")
        # SQL has renamed the second of two columns whose names differ only in case.
        renamed = [ours for ours, theirs in self.headings.items() if theirs == name]
        is_renamed = len(renamed) == 1 and name not in self.columns and renamed[0] in self.columns
        return renamed[0] if is_renamed else one_of("column", name, self.columns)

    def check_values_kept_apart(self, name: str) -> None:
        """For a column whose values are to name groups."""
        if name.casefold() in self.merged:
            raise InputError(
                f"The query computes with {name!r}, so two of its codes, such as 007 and 7, would "
                f"be one group. To keep them apart, compute with CAST({name}::VARCHAR AS DOUBLE)."
            )

    def has(self, name: object) -> bool:
        return str(name).casefold() in map(str.casefold, self.columns)

    @property
    def choices(self) -> str:
        """A sentence that lists the columns, for an error."""
        lead = "There is no header, so the columns" if self.lacks_header else "The columns"
        names = [name for name in self.columns if not name.startswith("corrsql_")]
        return f"{lead} are {listing(names)}."


def describe(run: Run, table: Table, label: str, *, repeatable: bool = True) -> Source:
    """`table` as a source, which outlives the run."""
    run.keep(table)
    with run.engine.blame(f"Cannot read {label}"):
        return Source(table, run.columns(table), without_passwords(label), repeatable)
