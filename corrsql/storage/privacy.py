"""Lists what may leave in a page or a published copy. Whatever is not listed here stays behind.

The result's own rows may leave, with the numbers, names and choices that say how they were found.
The user's SQL and folders leave only with `include_sql`. The values of a column that the user did
not name leave only if `columns/people.py` finds no sign of a person in them.
"""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from corrsql.engine import Output, Record, Run, Table
from corrsql.notes import HIDDEN, Label, Name, Note, Public, SavedNote
from corrsql.recipe import Role, displayed, has_role
from corrsql.report.notes import WORDING, Hidden
from corrsql.sources.syntax import looks_like_expression, looks_like_query
from corrsql.transactions.lines import AUTO, BASKET_SIZE, NOTHING, THIRD_ITEM

# The columns whose values are names of other columns.
_HOLDING_CAUSES = ("explained_by", "cause", "breakdown_cause")
_HOLDING_NAMES = (*_HOLDING_CAUSES, "candidate", "covariate", "outcome", "outcome_name")
_PART_OF_A_TIME = re.compile(r"(year|quarter|month|week|weekday|day|hour)\(\w+\)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]+|[^\w\s.,:;()]")
_OUR_WORDS = {*_WORD.findall(" ".join(WORDING.values())), "beat", "beats", "none", "set"} - {*"'{}"}


class Handed(NamedTuple):
    """A table as it is handed on."""

    table: Table
    # The columns that stay, each with its new name.
    columns: dict[str, str]
    # The user's columns whose values were left out.
    withheld: list[str]


class Disclosure:
    def __init__(self, record: Record, by: tuple[str, ...], *, include_sql: bool) -> None:
        self._record, self._by, self._include_sql = record, by, include_sql

    def name(self, text: str, otherwise: str = HIDDEN) -> str:
        """A column's name, which may be an expression."""
        if self._include_sql:
            return text
        is_plain = _PART_OF_A_TIME.fullmatch(text) or not looks_like_expression(text)
        return self._record.public_names.get(text, text if is_plain else otherwise)

    def column(self, name: str, place: int = 1) -> str:
        if name in self._by:
            return self.name(name, f"group_{self._by.index(name) + 1}")
        return self.name(name, f"stratum_{place}")

    def label(self, source: str) -> str:
        return (
            source
            if self._include_sql
            else self._record.public_names.get(source, short_label(source))
        )

    def record(self, withheld: list[str]) -> Record:
        record, notes = self._record, list(map(self.note, self._record.notes))
        shown = [note for note in notes if note]
        if withheld:
            columns = [Public(self.name(name)) for name in dict.fromkeys(withheld)]
            shown.append(Note("values_withheld", columns=columns))
        if None in notes:
            shown.append(Note("notes_withheld", notes=notes.count(None)))
        names = {*map(self.name, record.public_names)}
        return replace(
            record,
            source=self.label(record.source),
            recipe=self._recipe(),
            notes=shown,
            fingerprint=None,
            public_names={name: name for name in sorted(names)},
            public_values=list(map(self.name, record.public_values)),
        )

    def note(self, note: Note) -> Note | None:
        if self._include_sql:
            return note
        if not isinstance(note, SavedNote):
            return Note(note.kind, **self._fact(note.facts, Hidden()))
        public = note.facts["public"]
        # Versions before 0.3 saved only the sentence. It may go if it has no word but ours.
        if public is None and _OUR_WORDS.issuperset(_WORD.findall(note.facts["text"])):
            public = note.facts["text"]
        return None if public is None else SavedNote(note.kind, text=public, public=public)

    def table(self, run: Run, table: Table, extra: str | None) -> Handed:
        """One of the result's tables, in its order."""
        record, types, rows = self._record, run.columns(table), run.engine.in_order(table)
        names = [name for name in types if self._include_sql or name not in record.sql_columns]
        if "holding" in record.recipe:  # The source's own rows.
            kept = {name: name for name in names if name in record.public_values}
            table = run.table("storage/privacy.rows", rows=rows, columns=kept, types=types)
            return Handed(table, kept, [name for name in names if name not in kept])
        hidden = [name for name in names if name not in self._by and self.name(name) == HIDDEN]
        places = {name: place for place, name in enumerate(hidden, 1)}
        columns = {name: self.column(name, places.get(name, 1)) for name in names}
        naming = {
            column: [value for (value,) in run.rows("storage/privacy.values", rows=rows, of=column)]
            for column in _HOLDING_NAMES
            if column in names and column not in self._by
        }
        renamed = {
            column: {
                value: self.name(value)
                for value in values
                if self.name(value) != value and not self._is_item(column, value)
            }
            for column, values in naming.items()
        }
        # These rows each hold a value of the column that they name.
        owner = "candidate" if "stratum" in names else "covariate" if "value" in names else ""
        private = {owner: [name for name in naming.get(owner, ()) if not self.shows_values(name)]}
        withheld = private[owner]
        if extra == "taxonomy" and not self._include_sql:
            private["item"] = record.recipe.get("exclude", [])
        if list(columns.values()) != list(types) or any(renamed.values()) or any(private.values()):
            table = run.table(
                "storage/privacy.rows",
                rows=rows,
                columns=columns,
                types=types,
                renamed=renamed,
                private=private,
            )
        return Handed(table, columns, withheld)

    def _is_item(self, column: str, value: str) -> bool:
        """A third item's name may look like SQL, and is none."""
        is_auto = self._record.recipe.get("stratify") == AUTO
        return is_auto and column in _HOLDING_CAUSES and value.startswith(THIRD_ITEM)

    def shows_values(self, name: str) -> bool:
        is_ours = name in (BASKET_SIZE, NOTHING) or (
            _PART_OF_A_TIME.fullmatch(name) and not name.lower().startswith(("day(", "week("))
        )
        return bool(is_ours or name in self._record.public_values)

    def _recipe(self) -> dict[str, Any]:
        recipe = displayed(self._record.recipe)
        if "item" in recipe and not self._include_sql:
            # In a one-hot table, an excluded item is also the name of a column.
            excluded = recipe.get("exclude", ())
            recipe["item"] = [name for name in recipe["item"] if name not in excluded]
        return {name: self._fact(_as_fact(name, value)) for name, value in recipe.items()}

    def _fact(self, value: Any, hidden: Any = HIDDEN) -> Any:
        """What may be shown of a value: itself, its public form, or else `hidden`."""
        if self._include_sql or value is None or isinstance(value, int | float | Public):
            return value
        if isinstance(value, Name | Label):
            return self.name(value) if isinstance(value, Name) else self.label(value)
        if isinstance(value, Note):
            return self.note(value)
        if isinstance(value, dict):
            return {key: self._fact(each, hidden) for key, each in value.items()}
        if isinstance(value, list | tuple):
            facts = [self._fact(each, hidden) for each in value]
            return hidden if isinstance(hidden, Hidden) and hidden in facts else facts
        return hidden


def public_output(run: Run, output: Output, *, include_sql: bool) -> Output:
    """A result as a page holds it."""
    disclosure = Disclosure(output.record, output.by, include_sql=include_sql)
    main = disclosure.table(run, output.table, None)
    extras = {name: disclosure.table(run, table, name) for name, table in output.extras.items()}
    return Output(
        output.kind,
        main.table,
        disclosure.record([name for each in (main, *extras.values()) for name in each.withheld]),
        tuple(map(disclosure.column, output.by)),
        output.sort and main.columns.get(output.sort),
        extras={name: each.table for name, each in extras.items()},
    )


def short_label(source: str) -> str:
    """A table's name, a file's without its folders, or a database's without its server."""
    if looks_like_query(source):
        return "a query"
    path = re.sub(r"^[\w+]+://[^/]*/?|\?\w+=.*", "", source)
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] or "a database"


def _as_fact(argument: str, value: Any) -> Any:
    """An argument's value, with each text as the kind of fact that its role makes it."""
    if isinstance(value, list | tuple):
        return [_as_fact(argument, each) for each in value]
    if isinstance(value, str) and has_role(argument, Role.COLUMNS):
        return Name(value)
    return Public(value) if isinstance(value, str) and has_role(argument, Role.PUBLIC) else value
