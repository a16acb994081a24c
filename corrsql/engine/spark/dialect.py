"""Reads DuckDB's SQL and writes Spark's, with the functions of sql/spark/functions.sql."""

from typing import Any

from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.dialects.spark import Spark

from corrsql.engine.parsing import parse_keeping
from corrsql.engine.templates import macros

_FUNCTIONS = {
    name: macro for name, macro in vars(macros("spark/functions")).items() if name[0] != "_"
}
# sqlglot must know max and min for aggregates.
_KEPT_AS_CALLS = {*_FUNCTIONS, "generate_subscripts"} - {"max", "min"}
_OPERATORS = {
    exp.Div: "divide",
    exp.IntDiv: "divide_whole",
    exp.BitwiseLeftShift: "shift_left",
    exp.BitwiseRightShift: "shift_right",
}
_TYPES = {exp.DType.UTINYINT: "SMALLINT", exp.DType.UINT: "BIGINT", exp.DType.UBIGINT: "BIGINT"}


class Templates(DuckDB):
    # sqlglot would renumber only those places in a list that it knows to be integers.
    INDEX_OFFSET = 0


def parse(text: str) -> list[exp.Expr]:
    return parse_keeping(text, Templates(), lambda name: name.text.lower() in _KEPT_AS_CALLS)


def call(name: str, *arguments: exp.Expr) -> exp.Anonymous:
    return exp.Anonymous(this=name, expressions=list(arguments))


def is_call(node: exp.Expr | None, *names: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in names


def to_spark(tree: exp.Expr, *, pretty: bool = False) -> str:
    """Spark's text for a tree, which is used up."""
    generator = Spark().generator(pretty=pretty, identify=True, comments=False)

    def expanded(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.DataType) and node.this in _TYPES:
            return exp.DataType.build(_TYPES[node.this])
        if isinstance(node, exp.CurrentCatalog):
            return call("current_catalog")
        if found := _macro_call(node):
            name, *arguments = found
            return exp.Var(this=str(_FUNCTIONS[name](*map(text, arguments))))
        return node

    def text(node: exp.Expr) -> str:
        return generator.sql(node.transform(expanded, copy=False))

    # Given the tree itself, `generate` would move every WITH to the top. Spark 4 nests them.
    return generator.generate(exp.Var(this=text(tree)))


def _macro_call(node: exp.Expr) -> tuple[Any, ...] | None:
    """The macro that stands for a node, and its arguments."""
    if isinstance(node, exp.Anonymous):
        is_ours = node.name.lower() in _FUNCTIONS and not isinstance(node.parent, exp.Table)
        return (node.name.lower(), *node.expressions) if is_ours else None
    if isinstance(node, exp.Binary) and type(node) in _OPERATORS:
        return _OPERATORS[type(node)], node.left, node.right
    if isinstance(node, exp.Max | exp.Min):
        return node.key, node.this, *filter(None, [*node.expressions, node.args.get("count")])
    if isinstance(node, exp.Bracket) and not (place := node.expressions[0]).is_string:
        if isinstance(place, exp.Slice):
            return "list_slice", node.this, place.this, place.expression or exp.convert(-1)
        return "list_extract", node.this, place
    return None
