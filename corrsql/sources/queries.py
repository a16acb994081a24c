"""Checks users' SQL with DuckDB's own parser, and finds their tables."""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from corrsql.arguments import unknown
from corrsql.engine import Run, Table, identifier
from corrsql.errors import InputError
from corrsql.sources.source import Source, describe
from corrsql.sources.values import Use

Node = dict[str, Any]

ONE_CONDITION = "where must be one SQL condition, such as \"price > 2 AND store = 'North'\""
_STATEMENT = re.compile(
    r"\s*(\(|--|/\*|(select|with|from|values|table|pivot|unpivot"
    r"|insert|update|delete|drop|create|alter|copy|attach)[\s(*\"'])",
    re.IGNORECASE,
)
_CHANGES = {f"{verb}_QUERY_NODE" for verb in ("INSERT", "UPDATE", "DELETE", "MERGE", "COPY")}
_MATCHES = re.compile("COMPARE_(NOT_?)?(EQUAL|IN|DISTINCT_FROM)|OPERATOR_IS_(NOT_)?NULL")
_TEXT_FUNCTIONS = re.compile(
    r"~~|\|\||like|regexp|trim|split|strp|substr|concat|_with|contains|[lr]pad|slice"
    r"|^(lower|upper|left|right|len|length|prefix|suffix|replace|translate|position|instr)$"
)


def looks_like_sql(text: str) -> bool:
    return bool(_STATEMENT.match(text))


def open_query(run: Run, text: str) -> Source:
    if len(_parse(run, text, "The source must be one SELECT")) != 1:
        raise InputError("The source must be one SELECT, with no other statement beside it.")
    code = text.encode()
    ends = [start for start, _ in duckdb.tokenize(text) if code[start : start + 1] == b";"]
    select = code[: min(ends, default=None)].decode()
    return describe(run, Table(f"(\n{select}\n)"), " ".join(select.split()), repeatable=False)


def find_table(run: Run, name: str) -> Source | None:
    """The table or view of that very name, or else of that qualified name."""
    for path in ([name], _qualified(name)):
        if path and (found := run.row("sources/find_table", path=path)):
            table = Table(".".join(map(identifier, path)))
            return describe(run, table, name, repeatable=not found.is_view)
    return None


def no_such_table(run: Run, name: str) -> InputError:
    return unknown("table or file", name, [row.name for row in run.rows("sources/table_names")])


def condition_uses(run: Run, where: str) -> dict[str, Use]:
    """Check a condition, and tell what it does with each column, by its name in lower case."""
    if not isinstance(where, str):
        raise InputError(f"{ONE_CONDITION}, not {where!r}.")
    # Text that parses both in brackets and bare can neither close a bracket nor add a clause.
    _parse(run, f"SELECT 1 WHERE (\n{where}\n)", ONE_CONDITION)
    uses: dict[str, Use] = {}
    for parent in _nodes(_parse(run, f"SELECT 1 WHERE {where}", ONE_CONDITION)):
        operands = list(_operands(parent))
        for operand in operands:
            # A function's argument is met twice: in its call, and in a wrapper with no class.
            if "column_names" in operand and ("class" in parent or "where_clause" in parent):
                name = operand["column_names"][-1].casefold()
                uses[name] = max(uses.get(name, Use.UNKNOWN), _use(parent, operands))
    return uses


def _use(parent: Node, operands: list[Node]) -> Use:
    if _TEXT_FUNCTIONS.search(parent.get("function_name", "")):
        return Use.TEXT
    if not _MATCHES.fullmatch(parent["type"]):
        return Use.COMPUTED
    constants = {operand["literal"]["kind"] for operand in operands if "literal" in operand}
    return Use.MATCHED if "STRING" in constants else Use.COMPUTED if constants else Use.UNKNOWN


def _parse(run: Run, text: str, cause: str) -> list[Node]:
    tree = json.loads(run.row("sources/parse", text=text).tree)
    if tree["error"] and tree["error_type"] == "parser":
        raise InputError(f"{cause}: {tree['error_message']}.")
    if tree["error"] or any(str(node.get("type")) in _CHANGES for node in _nodes(tree)):
        raise InputError(f"{cause}. It may only read, and a PIVOT must list its values with IN.")
    return [statement["node"] for statement in tree["statements"]]


def _qualified(name: str) -> list[str]:
    part = r'"(?:[^"]|"")+"|[^."]+'
    if not re.fullmatch(rf"({part})(\.({part})){{0,2}}", name):
        return []
    return [p[1:-1].replace('""', '"') if p[0] == '"' else p for p in re.findall(part, name)]


def _nodes(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)


def _operands(node: Node) -> Iterator[Node]:
    for branch in node.values():
        for operand in branch if isinstance(branch, list) else [branch]:
            if isinstance(operand, dict):
                yield operand if "class" in operand else operand.get("expression") or operand
