"""Checks users' SQL with DuckDB's own parser."""

import json
import re
from collections.abc import Iterable

import duckdb

from corrsql.columns.uses import Node, nodes
from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.passwords import MASK, without_passwords

ONE_CONDITION = "where must be one SQL condition, such as \"price > 2 AND store = 'North'\""
# Makes a statement of a condition, for the parser.
FILTER = "SELECT 1 WHERE "
_QUERY = re.compile(r"(?i)\s*(\(|--|/\*|(select|with|from|values|table|(un)?pivot)[\s(*\"'])")
_CHANGE = re.compile(r"(?i)\s*(insert|update|delete|drop|create|alter|copy|attach)[\s(*\"']")
# Text with none of these is meant as a column's name.
_EXPRESSION = re.compile(r"""[(\["`'<>=+*/%|:!]|\s-\s|\s(is|in|i?like|between|when)\s""", re.I)
_REMARKS = (b"--", b"/*")
_CHANGES = {f"{verb}_QUERY_NODE" for verb in ("INSERT", "UPDATE", "DELETE", "MERGE", "COPY")}


def looks_like_query(text: str) -> bool:
    return bool(_QUERY.match(text))


def looks_like_sql(text: str) -> bool:
    return looks_like_query(text) or bool(_CHANGE.match(text))


def looks_like_expression(text: str) -> bool:
    return bool(_EXPRESSION.search(text))


def check_whole(text: object) -> None:
    """Refuse SQL from a summary that hid its password, which would select other rows."""
    if (
        isinstance(text, str)
        and MASK in text
        and without_passwords(text.replace(MASK, "?")) == text
    ):
        raise InputError(f"The password in {text} was not kept.")


def parse(run: Run, text: str, cause: str) -> list[Node]:
    tree = json.loads(run.row("sources/catalog.parse", text=text).tree)
    if tree["error"] and tree["error_type"] == "parser":
        raise InputError(f"{cause}: {tree['error_message']}.")
    if tree["error"] or any(str(node.get("type")) in _CHANGES for node in nodes(tree)):
        raise InputError(f"{cause}. It may only read, and a PIVOT must list its values with IN.")
    return [statement["node"] for statement in tree["statements"]]


def one_select(run: Run, text: str, cause: str) -> list[Node]:
    if len(tree := parse(run, text, cause)) != 1:
        raise InputError(f"{cause}, with no other statement beside it.")
    return tree


def without_semicolon(text: str) -> str:
    """`text` without a closing semicolon, and the comments after it."""
    code = text.encode()
    tokens = [
        start for start, _ in duckdb.tokenize(text) if code[start : start + 2] not in _REMARKS
    ]
    while tokens and code[tokens[-1] : tokens[-1] + 1] == b";":
        code = code[: tokens.pop()]
    return code.decode().strip()


def files_in(sql: str) -> list[str]:
    """The paths that a query reads, by its text alone: a saved result's need no longer parse."""
    return re.findall(r"(?i)\b(?:from|join|read_\w+\s*\(\s*\[?)\s*'([^']+)'", sql)


def name_parts(name: str, *, quoted: bool = False) -> list[str]:
    """A table's catalogue, schema and name, as far as they are given; if `quoted`, as typed."""
    part = r'"(?:[^"]|"")+"|[^."]+'
    if not re.fullmatch(rf"({part})(\.({part})){{0,2}}", name):
        return []
    return [each if quoted else unquoted(each) for each in re.findall(part, name)]


def unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


def columns_in(run: Run, expressions: Iterable[str], columns: Iterable[str]) -> list[str]:
    """Those of the columns that the expressions may read."""
    found = list(nodes([parse(run, FILTER + text, ONE_CONDITION) for text in expressions]))
    named = {name.casefold() for node in found for name in node.get("column_names", ())}
    reads_any = any(node.get("columns") for node in found)
    return [name for name in columns if reads_any or name.casefold() in named]


def mentioned(columns: Iterable[str], text: str) -> list[str]:
    """Those whose names stand in the text as words, in whatever dialect it is."""
    words = {name: re.escape(name.replace('"', '""')) for name in columns}
    return [name for name in words if re.search(rf"(?i)(?<!\w){words[name]}(?!\w)", text)]


def condition(run: Run, where: str) -> list[Node]:
    """The tree of one condition or expression."""
    # Text that parses both in brackets and bare can neither close a bracket nor add a clause.
    parse(run, f"{FILTER}(\n{where}\n)", ONE_CONDITION)
    return parse(run, FILTER + where, ONE_CONDITION)
