"""What a database holds, and which of it corrsql saved."""

import json
import re
import string
from dataclasses import dataclass
from typing import Any, Self

from corrsql.engine import Ability, Level, Record, Run, Table, identifier
from corrsql.engine.output import PRIVACY
from corrsql.errors import InputError
from corrsql.notes import SavedNote
from corrsql.recipe import displayed
from corrsql.report.notes import sentence, sentences
from corrsql.storage.privacy import Disclosure

# Raise this for a layout that the present code would misread, and keep reading the older ones.
FORMAT_VERSION = 1
RUNS = "corrsql_runs"
# Starts the comment on each saved table. A table that a user has made anew loses it.
MARK = "Saved by corrsql"
# Tables that stand on Spark while a save is under way; see drafts.py.
LOCK = "corrsql_lock"
DRAFT = "corrsql_draft_"

_IN_LAYOUT = ("fingerprint", *PRIVACY, "statements_quote_data")
_DRAFT_OF = re.compile(DRAFT + "[0-9a-f]{8}_(.+)")
_LOWER_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def folded(name: str) -> str:
    """A name as DuckDB compares it."""
    return name.translate(_LOWER_ASCII)


@dataclass(frozen=True)
class Saved:
    """A row of corrsql_runs."""

    row: Any
    # by, sort, `items` (a table's name, or None) and `parts`: the main table, then the extras.
    # Since version 0.3 it also has what `described` gives.
    layout: dict[str, Any]

    @property
    def record(self) -> Record:
        row, layout = self.row, self.layout
        earlier = [
            {"kind": "saved", "text": text, "public": None} for text in json.loads(row.notes)
        ]
        recipe = json.loads(row.parameters)
        # The first scans were saved without saying that their queries are private.
        layout.setdefault("sql_columns", ["query"] * ("paradoxes" in recipe))
        return Record(
            source=row.source,
            baskets=row.n,
            items=row.items,
            rows_left_out=row.rows_left_out,
            recipe=recipe,
            notes=[
                SavedNote(each["kind"], text=each["text"], public=each["public"])
                for each in layout.get("notes", earlier)
            ],
            levels=[Level(**level) for level in json.loads(row.levels)],
            seconds=row.seconds,
            **{name: layout[name] for name in _IN_LAYOUT if name in layout},
        )

    @property
    def tables(self) -> list[str]:
        names = [part["table"] for part in self.layout["parts"]]
        return [*names, self.layout["items"]] if self.layout["items"] else names


@dataclass(frozen=True)
class Catalog:
    """The current schema. Its tables are named in full, so that no temporary one hides them."""

    schema: str
    read_only: bool
    # By folded name: each table's or view's comment, and each saved result.
    comments: dict[str, str]
    results: dict[str, Saved]
    # By the name that each is to take.
    drafts: dict[str, str]

    @classmethod
    def place(cls, run: Run) -> Self:
        """The schema, with nothing read of what it holds."""
        place = run.row("storage/place")
        schema = f"{identifier(place.database)}.{identifier(place.schema)}"
        return cls(schema, place.read_only, {}, {}, {})

    @classmethod
    def read(cls, run: Run, *, results: bool = True) -> Self:
        catalog = cls.place(run)
        for name, comment in run.rows("storage/saving.tables"):
            catalog.comments[folded(name)] = comment
            draft = _DRAFT_OF.fullmatch(folded(name))
            if draft and not run.engine.can(Ability.TRANSACTIONS):
                catalog.drafts[draft[1]] = draft[0]
        if results and catalog.is_ours(RUNS):
            for record in run.rows("engine/rows", table=catalog.table(RUNS)):
                _check_format(record.format_version)
                catalog.results[folded(record.name)] = Saved(record, json.loads(record.layout))
        return catalog

    @property
    def is_committed(self) -> bool:
        """Whether there are drafts that stand for the tables of their names."""
        return RUNS in self.drafts and self.comments[self.drafts[RUNS]].startswith(MARK)

    def named(self, name: str) -> Table:
        return Table(f"{self.schema}.{identifier(name)}")

    def table(self, name: str) -> Table:
        return self.named(self._current(name))

    def holds(self, name: str) -> bool:
        return folded(self._current(name)) in self.comments

    def comment(self, name: str) -> str:
        return self.comments.get(folded(self._current(name)), "")

    def _current(self, name: str) -> str:
        return self.drafts.get(folded(name), name) if self.is_committed else name

    def is_ours(self, name: str) -> bool:
        return self.comment(name).startswith(MARK)

    def check_whole(self, saved: Saved) -> None:
        for name in saved.tables:
            if not self.is_ours(name):
                raise InputError(
                    f"The table {name!r} of the result {saved.row.name!r} has been dropped or "
                    f"replaced. Save the result again, or delete its row from {RUNS}."
                )


def described(record: Record, layout: dict[str, Any]) -> dict[str, Any]:
    """The values of a row of corrsql_runs that come from a record. Its notes are worded now."""
    disclosure = Disclosure(record, (), include_sql=False)
    notes = [
        {"kind": note.kind, "text": sentence(note), "public": public and sentence(public)}
        for note, public in zip(record.notes, map(disclosure.note, record.notes), strict=True)
    ]
    more = {"notes": notes, **{name: getattr(record, name) for name in _IN_LAYOUT}}
    return {
        "source": record.source,
        "parameters": as_json(displayed(record.recipe)),
        "notes": as_json(sentences(record.notes)),
        "layout": as_json(layout | more),
    }


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"These results were saved by a newer corrsql, in format {version}; this one reads up "
            f"to format {FORMAT_VERSION}. Upgrade corrsql."
        )
