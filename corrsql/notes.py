"""What a run has to tell, as facts. `report/notes.py` words them.

In a page or a published copy, a fact is shown only if it is a number or one of the three kinds of
text below. Any other text is taken to be private.
"""

from typing import Any

# Takes the place of private text. It is not valid SQL, so no query can run with it by mistake.
HIDDEN = "(not shown)"


class Public(str):
    """A word of corrsql's own, or an item that the result shows."""


class Name(str):
    """The name of a column, which may be the user's own SQL."""


class Label(str):
    """The path, URL, table or query of a source."""


class Note:
    def __init__(self, kind: str, /, **facts: Any) -> None:
        self.kind, self.facts = kind, facts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and (self.kind, self.facts) == (other.kind, other.facts)

    def __hash__(self) -> int:
        return hash(self.kind)

    def __repr__(self) -> str:
        return f"Note({self.kind!r}, **{self.facts})"


class SavedNote(Note):
    """One that was worded when it was saved: as `text`, and as `public` for handing on."""
