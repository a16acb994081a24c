"""Reads DuckDB's SQL and writes Spark's, with the functions of sql/spark/functions.sql."""

from collections.abc import Callable
from typing import Any, ClassVar

from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.dialects.spark import Spark

from corrsql.engine.templates import macros

_FUNCTIONS = {
    name: macro for name, macro in vars(macros("spark/functions")).items() if name[0] != "_"
}
_OPERATORS = {
    exp.Div: "divide",
    exp.IntDiv: "divide_whole",
    exp.BitwiseLeftShift: "shift_left",
    exp.BitwiseRightShift: "shift_right",
}
_SYNONYMS = {"FSUM": exp.Sum, "ARG_MIN": exp.ArgMin}


def call(name: str, *arguments: exp.Expr) -> exp.Anonymous:
    return exp.Anonymous(this=name, expressions=list(arguments))


def is_call(node: exp.Expr | None, *names: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in names


def _left_to_sqlglot(parsers: dict[str, Any]) -> dict[str, Any]:
    ours = {*_FUNCTIONS, "generate_subscripts"} - {"max", "min"}
    return {name: parser for name, parser in parsers.items() if name.lower() not in ours}


class Templates(DuckDB):
    # sqlglot would renumber only those places in a list that it knows to be integers.
    INDEX_OFFSET = 0

    class Parser(DuckDB.parser_class):  # type: ignore[misc,valid-type]
        FUNCTIONS: ClassVar = _left_to_sqlglot(DuckDB.parser_class.FUNCTIONS) | {
            name: function.from_arg_list for name, function in _SYNONYMS.items()
        }
        FUNCTION_PARSERS: ClassVar = _left_to_sqlglot(DuckDB.parser_class.FUNCTION_PARSERS)


def _operator(name: str) -> Callable[[Any, exp.Binary], str]:
    return lambda writer, node: str(writer.expand(name, node.left, node.right))


class _Spark(Spark):
    class Generator(Spark.generator_class):  # type: ignore[misc,valid-type]
        # Spark 4 nests WITH as DuckDB does, and rewrites.py has dealt with the rest.
        TRANSFORMS: ClassVar = {
            kind: writer
            for kind, writer in Spark.generator_class.TRANSFORMS.items()
            if kind not in (exp.Select, exp.From, exp.Max, exp.Min, exp.CurrentCatalog)
        } | {kind: _operator(name) for kind, name in _OPERATORS.items()}
        EXPRESSIONS_WITHOUT_NESTED_CTES: ClassVar[set[Any]] = set()
        TYPE_MAPPING: ClassVar = Spark.generator_class.TYPE_MAPPING | {
            exp.DType.UTINYINT: "SMALLINT",
            exp.DType.UBIGINT: "BIGINT",
        }

        def expand(self, name: str, *arguments: exp.Expr) -> str:
            return str(_FUNCTIONS[name](*map(self.sql, arguments)))

        def anonymous_sql(self, node: exp.Anonymous) -> str:
            if is_call(node, *_FUNCTIONS) and not isinstance(node.parent, exp.Table):
                return self.expand(node.name.lower(), *node.expressions)
            return str(super().anonymous_sql(node))

        def currentcatalog_sql(self, _: exp.CurrentCatalog) -> str:
            return "current_catalog()"

        def max_sql(self, node: exp.Max | exp.Min) -> str:
            count = node.args.get("count")
            return self.expand(node.key, node.this, *node.expressions, *([count] if count else []))

        min_sql = max_sql

        def bitwiseor_sql(self, node: exp.BitwiseOr) -> str:
            if is_call(node.left, "bitstring_agg"):
                return self.expand("bitstring_or", node.left, node.right)
            return str(super().bitwiseor_sql(node))

        def bracket_sql(self, node: exp.Bracket) -> str:
            (place,) = node.expressions
            if isinstance(place, exp.Slice):
                first, last = place.this or exp.convert(1), place.expression or exp.convert(-1)
                return self.expand("list_slice", node.this, first, last)
            if place.is_string:
                return f"{self.sql(node.this)}[{self.sql(place)}]"
            return self.expand("list_extract", node.this, place)


def to_spark(tree: exp.Expr, *, pretty: bool = False) -> str:
    return tree.sql(_Spark, pretty=pretty, identify=True, comments=False, copy=False)
