"""What a query does with each column, read from the tree that DuckDB's parser gives."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

Node = dict[str, Any]

_MATCHES = re.compile(
    "COMPARE_(NOT_?)?(EQUAL|IN|DISTINCT_FROM)|OPERATOR_(IS_(NOT_)?NULL|COALESCE)|SUBQUERY"
)
_TEXT_FUNCTIONS = re.compile(
    r"~~|\|\||like|regexp|trim|split|strp|substr|concat|_with|contains|[lr]pad|slice|string_agg"
    r"|^(lower|upper|left|right|len|length|prefix|suffix|replace|translate|position|instr"
    r"|md5|sha\d+|hash)$"
)
# These hand a value on as it is.
_CARRIERS = re.compile(r"list|list_value|array_agg|count|first|last|any_value|unnest|row|nullif")


class Use(IntEnum):
    """What a job does with a column. Of several uses, the highest decides."""

    UNKNOWN = 0
    # Its values name groups.
    LABEL = 1
    # It is passed to a function on text, such as LIKE.
    TEXT = 2
    # It is tested for equality with text, which may spell a date.
    MATCHED = 3
    COMPUTED = 4


def column_uses(tree: Any) -> dict[str, Use]:
    """By its name in lower case, the use of each column that is more than selected or grouped."""
    uses: dict[str, Use] = {}
    for name, use in _mentions(tree):
        uses[name] = max(uses.get(name, Use.UNKNOWN), use)
    for alias, name in aliases(tree):
        if alias in uses:
            uses[name] = max(uses.get(name, Use.UNKNOWN), uses[alias])
    return uses


def used_as(tree: Any, use: Use) -> set[str]:
    """The columns, in lower case, that have this use somewhere, whatever their others."""
    return {name for name, each in _mentions(tree) if each is use}


def aliases(tree: Any) -> list[tuple[str, str]]:
    """Each new name of a column with its old one, in lower case, the last given first."""
    found = [(node["alias"].casefold(), _column(node)) for node in nodes(tree) if _column(node)]
    renamed = [entry for node in nodes(tree) for entry in node.get("rename_list", ())]
    found += [(each["value"].casefold(), each["key"]["column"].casefold()) for each in renamed]
    # Twice, as a common table expression is met before the SELECT that reads it.
    return found + found[::-1]


def goes_by_position(tree: Any) -> bool:
    """Whether a query may compute with a column that it does not name."""
    return any(
        node.get("columns")
        or node.get("column_name_alias")
        or node.get("aliases")
        or node.get("type") in ("POSITIONAL_REFERENCE", "PIVOT")
        or any(key["expression"]["class"] == "CONSTANT" for key in node.get("orders", ()))
        for node in nodes(tree)
    )


def nodes(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def _mentions(tree: Any) -> Iterator[tuple[str, Use]]:
    for parent in nodes(tree):
        operands = list(_operands(parent))
        for name in filter(None, map(_column, operands)):
            yield name, _use(parent, operands)


def _use(parent: Node, operands: list[Node]) -> Use:
    function = parent.get("function_name", "")
    cast = str(parent.get("type_expr") or parent.get("cast_type")).upper()
    if _TEXT_FUNCTIONS.search(function) or re.search("'(VARCHAR|TEXT|STRING)'", cast):
        return Use.TEXT
    if _CARRIERS.fullmatch(function) or "then_expr" in parent or "else_expr" in parent:
        return Use.LABEL
    if parent.get("type") == "ORDER_MODIFIER" or function in ("row_number", "rank", "dense_rank"):
        return Use.UNKNOWN
    if not _MATCHES.fullmatch(parent.get("type", "")):
        return Use.COMPUTED
    constants = [str(operand) for operand in operands if operand.get("class") == "CONSTANT"]
    joins = (
        parent["type"] == "SUBQUERY"
        or sum(len(o.get("column_names", ())) > 1 for o in operands) > 1
    )
    if joins or any(re.search("'(STRING|VARCHAR)'", constant) for constant in constants):
        return Use.MATCHED
    return Use.COMPUTED if constants else Use.UNKNOWN


def _column(node: Node) -> str:
    return str(node["column_names"][-1].casefold()) if node.get("class") == "COLUMN_REF" else ""


def _operands(node: Node) -> Iterator[Node]:
    for role, branch in node.items():
        if role not in ("select_list", "group_expressions", "partitions", "expression"):
            for operand in branch if isinstance(branch, list) else [branch]:
                # A function's argument, or a key to sort by, comes in a wrapper with no class.
                if isinstance(operand, dict):
                    yield operand if "class" in operand else operand.get("expression") or operand
