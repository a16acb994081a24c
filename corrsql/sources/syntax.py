"""Checks users' SQL with DuckDB's own parser, and tells what it does with each column."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import duckdb

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.passwords import MASK, without_passwords
from corrsql.sources.values import Use

Node = dict[str, Any]

ONE_CONDITION = "where must be one SQL condition, such as \"price > 2 AND store = 'North'\""
# Makes a statement of a condition, for the parser.
FILTER = "SELECT 1 WHERE "
_STATEMENT = re.compile(
    r"\s*(\(|--|/\*|(select|with|from|values|table|pivot|unpivot"
    r"|insert|update|delete|drop|create|alter|copy|attach)[\s(*\"'])",
    re.IGNORECASE,
)
# Text with none of these is meant as a column's name.
_EXPRESSION = re.compile(r"""[(\["`'<>=+*/%|:!]|\s-\s|\s(is|in|i?like|between|when)\s""", re.I)
_REMARKS = (b"--", b"/*")
_CHANGES = {f"{verb}_QUERY_NODE" for verb in ("INSERT", "UPDATE", "DELETE", "MERGE", "COPY")}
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


def looks_like_sql(text: str) -> bool:
    return bool(_STATEMENT.match(text))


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


def condition(run: Run, where: str) -> list[Node]:
    """The tree of one condition or expression."""
    # Text that parses both in brackets and bare can neither close a bracket nor add a clause.
    parse(run, f"{FILTER}(\n{where}\n)", ONE_CONDITION)
    return parse(run, FILTER + where, ONE_CONDITION)


def column_uses(tree: Any) -> dict[str, Use]:
    """By its name in lower case, the use of each column that is more than selected or grouped."""
    uses: dict[str, Use] = {}
    for name, use in _mentions(tree):
        uses[name] = max(uses.get(name, Use.UNKNOWN), use)
    for alias, name in aliases(tree):
        if alias in uses:
            uses[name] = max(uses.get(name, Use.UNKNOWN), uses[alias])
    return uses


def read_as_text(tree: Any) -> set[str]:
    """The columns, in lower case, that some function takes as text."""
    return {name for name, use in _mentions(tree) if use is Use.TEXT}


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
