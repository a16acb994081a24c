"""Makes corrsql's SQL mean the same whatever a connection's settings are.

How `ORDER BY` and `/` are read is spelled out in the statement and not changed on the connection.
So it holds under `lock_configuration` and in a stored macro, and the user's own views, queries
and conditions go on meaning what they mean to the user.
"""

import re
from collections.abc import Callable

import duckdb

IS_DUCKDB_1 = duckdb.__version__.startswith("1.")
# The settings that `explicit` makes harmless, at their defaults.
SPELLED_OUT = {
    "default_order": "ASCENDING",
    "default_null_order": "NULLS_LAST",
    "integer_division": False,
}
# Those that no statement can overrule. They are set for this connection alone during a run, which
# then reads the user's SQL apart, under the user's own.
REQUIRED = {
    "default_collation": "",
    "ieee_floating_point_ops": True,
    "preserve_identifier_case": True,
    "errors_as_json": False,
}
if not IS_DUCKDB_1:
    REQUIRED |= {"dialect_compatibility_mode": "NONE", "preserve_identifier_case": "preserve_case"}

_OPENS, _CLOSES = "/* as typed */", "/* end of as typed */"
_MARKED = rf"{re.escape(_OPENS)}.*?{re.escape(_CLOSES)}"
_TOKEN = re.compile(
    rf"""{_MARKED}|'[^']*'|"[^"]*"|ORDER\s+BY\b|\w+|//"""
    r"|(?P<blank>\s+|--[^\n]*|/\*.*?\*/)|.",
    re.DOTALL | re.IGNORECASE,
)
_AFTER_ORDER_BY = {")", ";", "LIMIT", "OFFSET", "ROWS", "RANGE", "GROUPS", "IGNORE"}
# The arguments that follow the list.
_SORTS = {
    "LIST_SORT": ["'ASC'", "'NULLS LAST'"],
    "LIST_GRADE_UP": ["'ASC'", "'NULLS LAST'"],
    "LIST_REVERSE_SORT": ["'DESC'", "'NULLS LAST'"],
}
# The reverse sort is the reverse of the default order, whatever that is.
_REWORDED = {"/": "* 1e0 /", "LIST_REVERSE_SORT": "list_sort"}


def as_typed(select: str) -> str:
    """Mark a SELECT that holds a user's query, view or condition, and is read as they read it."""
    return f"{_OPENS}\n{select.replace(_OPENS, '').replace(_CLOSES, '')}\n{_CLOSES}"


def with_typed_replaced(sql: str, replacement: Callable[[str], str]) -> str:
    return _TOKEN.sub(
        lambda token: replacement(token[0]) if token[0].startswith(_OPENS) else token[0], sql
    )


def explicit(sql: str) -> str:
    """`sql` with a direction and a place for NULL in every sort, and every division a real one."""
    written: list[str] = []
    # One for each open bracket: the word before it, then the words directly inside it.
    brackets: list[list[str]] = [[""]]
    sorting: set[int] = set()
    for token in _TOKEN.finditer(f"{sql}\n;"):
        word, words, depth = " ".join(token[0].upper().split()), brackets[-1], len(brackets)
        if token["blank"]:
            written.append(token[0])
            continue
        # Where a key is due, a word such as `rows` is a column.
        due = words[-1] in ("ORDER BY", ",", ".", "+", "-", "*", "/")
        ends = word == "," or word in _AFTER_ORDER_BY
        if depth in sorting and not due and (ends or word == "NULLS"):
            if words[-2] != "NULLS":
                written.append("" if words[-1] in ("ASC", "DESC") else " ASC ")
                written.append(" NULLS LAST " if ends else "")
            if word in _AFTER_ORDER_BY:
                sorting.remove(depth)
        if word == "ORDER BY":
            sorting.add(depth)
        if word in ("(", "[", "{"):
            brackets.append([words[-1], word])
        elif word in (")", "]", "}") and depth > 1:
            written += [f", {more}" for more in _SORTS.get(words[0], [])[words[1:].count(",") :]]
            brackets.pop()
        words.append(word)
        written.append(_REWORDED.get(word, token[0]))
    return "".join(written[:-1]).rstrip()
