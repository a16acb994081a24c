"""What an engine may lack, so that no other module needs to know which engine it runs on."""

from enum import Enum, auto
from typing import Any, Protocol

from corrsql.engine.steps import Table


class Ability(Enum):
    # To read and write local files, and to find the numbers and dates that a text spells.
    FILES = auto()
    OTHER_DATABASES = auto()
    MACROS = auto()
    PUBLISHING = auto()
    TRANSACTIONS = auto()
    RECURSION = auto()
    # To use one value that lists all of a table, such as every item's name, in each row.
    LONG_LISTS = auto()
    # To hold an itemset as the bits of one integer of 64 or 128 bits.
    WIDE_INTEGERS = auto()
    # To make the character of any code point.
    WIDE_CHARACTERS = auto()
    # To number a table's rows alike in every scan.
    STEADY_ROW_NUMBERS = auto()


class OwnSql(Protocol):
    """The catalogue of an engine whose users do not write DuckDB's SQL.

    The templates are translated for it, and the users' text must not be. So that stays in views.
    """

    def has_table(self, name: str) -> bool: ...

    def table_names(self) -> list[str]: ...

    def is_its_frame(self, source: object) -> bool:
        """Whether this is a frame of its own. One that it cannot read is an error."""

    def view(self, rows: Any) -> Table:
        """A name for one of its frames, or for a query in its SQL."""

    def is_worth_rereading(self, view: Table) -> bool:
        """Whether a second scan gives the same rows, and costs less than a copy."""

    def parse_condition(self, condition: str) -> None: ...
