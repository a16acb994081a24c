"""Takes queries, conditions, paths and a file's skipped lines out of what is to be handed on."""

import re
from dataclasses import replace

from corrsql.engine import Summary
from corrsql.sources.syntax import looks_like_sql

# It stands where it can be seen that something was left out, and no query can run with it.
HIDDEN = "(not shown)"
# The parameters whose text is names of columns, items or choices. Any other text is hidden.
_HARMLESS = {
    *("basket", "item", "layout", "weight", "by", "stratify", "value", "level", "time"),
    *("customer", "exclude"),
    *("lhs", "rhs", "contains", "kind", "algorithm", "measure", "sort", "score", "sorted_by"),
    *("correction", "direction", "across", "within", "then", "period"),
    *("encoding", "separator", "decimal", "date_order"),
}
# How the sentences start that name only items, in which a slash or a quote is part of the name.
_OF_A_RULE = ("{", "A reversal in every stratum")
_FOLDERS = re.compile(r"\S*[/\\](.*[/\\])?", re.DOTALL)
_QUOTED = re.compile(r"""(?<=rules found in ).*(?=, in their)|(?<!\w)['"].*['"]""", re.DOTALL)


def public_summary(summary: Summary) -> Summary:
    name = _public_name(summary.source)
    notes = (note.replace(summary.source, name) for note in summary.notes)
    return replace(
        summary,
        source=name,
        parameters={
            key: value if key in _HARMLESS else _without_text(value)
            for key, value in summary.parameters.items()
        },
        notes=list(map(public_note, notes)),
    )


def public_note(note: str) -> str:
    """A sentence without what it quotes, and without the folders of a file that it names."""
    return note if note.startswith(_OF_A_RULE) else _FOLDERS.sub("", _QUOTED.sub(HIDDEN, note))


def _public_name(source: str) -> str:
    """A table's name, or a file's without its folders."""
    return "a query" if looks_like_sql(source) else re.split(r"[/\\]", source.partition("?")[0])[-1]


def _without_text(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_text(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_without_text, value))
    return value if value is None or isinstance(value, int | float) else HIDDEN
