"""Parses the user's GROUP BY query, and refuses any other shape."""

from collections.abc import Callable

import sqlglot
from sqlglot import Dialect, exp
from sqlglot.tokenizer_core import Token, TokenType

from corrsql.engine.parsing import parse_keeping
from corrsql.errors import InputError

_SUPPORTED = (
    "bias takes one query of the form SELECT treatment, context..., avg(outcome)... FROM ... GROUP "
    "BY treatment, context..., in which a rate or a ratio of sums may stand for the average; or a "
    "trend, SELECT context..., regr_slope(outcome, exposure) FROM ...."
)
_CLAUSES = {
    *("with_", "expressions", "from_", "joins", "laterals", "where"),
    *("group", "having", "order", "limit", "offset"),
}
_REWRITTEN = "corrsql_rewritten"
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into)

# Gives a column in its one spelling, or None if no table in FROM has it.
Resolver = Callable[[exp.Column], exp.Expr | None]


def to_sql(node: exp.Expr, dialect: str) -> str:
    return node.sql(dialect, comments=False, normalize_functions="lower")


def without_constants(sql: str, dialect: str) -> str:
    """SQL as `to_sql` writes it, with … for each text, and each number of over one digit."""
    for token in reversed(Dialect.get_or_raise(dialect).tokenize(sql)):
        is_number = token.token_type == TokenType.NUMBER and len(token.text) > 1
        if is_number or token.token_type.name.endswith("STRING"):
            sql = f"{sql[: token.start]}…{sql[token.end + 1 :]}"
    return sql


def parse(text: str, dialect: str) -> exp.Select:
    if not isinstance(text, str):
        raise refusal(f"The query must be SQL text, not a {type(text).__name__}")
    try:
        parsed = _as_typed(text, Dialect.get_or_raise(dialect))
    except sqlglot.ParseError as error:
        place = error.errors[0] if error.errors else {}
        raise refusal(f"The query cannot be read near {place.get('highlight', '')!r}") from error
    except (sqlglot.TokenError, RecursionError) as error:
        raise refusal("The query cannot be read: check its quotes and brackets") from error
    statements = [each for each in parsed if not isinstance(each, exp.Semicolon)]
    if len(statements) != 1 or not isinstance(select := statements[0], exp.Select):
        raise refusal("The query is not a single SELECT")
    functions = {call.name.lower() for call in select.find_all(exp.Anonymous)}
    if select.find(*_WRITES) or "nextval" in functions:
        raise refusal("The query may only read")
    return select


def grouped_select(statement: exp.Select) -> exp.Select:
    """The SELECT that groups the rows, out of any that a BI tool has wrapped around it."""
    *outer, inner = _nested(statement)
    select = inner.copy()
    ctes = [cte for each in (*outer, inner) for cte in each.ctes]
    # It may read the CTEs that come before it.
    hidden = {id(each.parent) for each in (*outer, inner)}
    visible = [cte.copy() for cte in ctes if id(cte) not in hidden and _is_before(cte, inner)]
    is_recursive = any(each.args["with_"].recursive for each in (*outer, inner) if each.ctes)
    select.set("with_", exp.With(expressions=visible, recursive=is_recursive) if visible else None)
    for clause, value in select.args.items():
        if value and clause not in _CLAUSES:
            raise refusal(f"{clause.upper()} is not supported")
    group = select.args.get("group")
    if not (group or select.find(exp.RegrSlope)) or not select.args.get("from_"):
        raise refusal("The query needs both FROM and GROUP BY")
    if group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        raise refusal("ROLLUP, CUBE and GROUPING SETS are not supported")
    return select


def wrapped_around(query: str, rewritten: str, dialect: str) -> str:
    """The query, with other SQL in the place of its grouped SELECT."""
    statement = parse(query, dialect)
    if (inner := _nested(statement)[-1]) is statement:
        return rewritten
    inner.replace(exp.select("*").from_(_REWRITTEN))
    # It comes first, since it has its own copies of the CTEs, which may be named like tables.
    first = exp.CTE(
        this=exp.var(rewritten), alias=exp.TableAlias(this=exp.to_identifier(_REWRITTEN))
    )
    clause = statement.args.get("with_") or exp.With()
    clause.set("expressions", [first, *clause.expressions])
    statement.set("with_", clause)
    return to_sql(statement, dialect)


def _nested(statement: exp.Select) -> list[exp.Select]:
    """From the outermost, each SELECT that only passes on the rows of the next, and the last."""
    chain, ctes = [statement], dict[str, exp.Expr]()
    while not (select := chain[-1]).args.get("group") and not select.args.get("joins"):
        if any(item.find(exp.RegrSlope) for item in select.expressions):
            break
        ctes |= {cte.alias.casefold(): cte.this for cte in select.ctes}
        source = select.args["from_"].this if select.args.get("from_") else exp.Null()
        is_bare = isinstance(source, exp.Table) and not source.db
        inner = ctes.pop(source.name.casefold(), None) if is_bare else source.unnest()
        if not isinstance(inner, exp.Select):
            break
        chain.append(inner)
    if len(chain) > 1:
        _divide_within(*chain[-2:])
    return chain


def _divide_within(outer: exp.Select, grouped: exp.Select) -> None:
    """Move each ratio of the grouped SELECT's sums into it, from the SELECT that reads it."""
    sums = {
        item.alias.casefold(): item.unalias()
        for item in grouped.expressions
        if item.alias and item.find(exp.AggFunc)
    }
    for item in list(outer.expressions):
        names = {column.name.casefold() for column in item.find_all(exp.Column)}
        is_ratio = item.find(exp.Div) and len(names) > 1 and names <= sums.keys()
        if not is_ratio or item.find(exp.Window, exp.Query) or item.alias.casefold() in sums:
            continue
        name = item.args.get("alias") or exp.to_identifier(
            to_sql(exp.paren(item), "duckdb"), quoted=True
        )
        ratio = item.unalias().transform(
            lambda node: (
                exp.paren(sums[node.name.casefold()]) if isinstance(node, exp.Column) else node
            )
        )
        grouped.append("expressions", exp.alias_(ratio, name))
        item.replace(exp.column(name))
        for star in (each.find(exp.Star) for each in outer.expressions if each.is_star):
            if star:
                star.append("except_", exp.column(name))


def _is_before(cte: exp.Expr, select: exp.Select) -> bool:
    """Unless the select lies within an earlier CTE of the same WITH."""
    earlier = cte.parent.expressions[: cte.index] if cte.parent else []
    return not any(node is select for each in earlier for node in each.walk())


def _as_typed(text: str, dialect: Dialect) -> list[exp.Expr]:
    """The statements, whose plain function calls will be written back with no change."""
    special = {
        *dialect.parser_class.FUNCTION_PARSERS,
        *dialect.parser_class.NO_PAREN_FUNCTION_PARSERS,
    }

    def is_plain(name: Token) -> bool:
        known = exp.FUNCTION_BY_NAME.get(name.text.upper(), exp.Anonymous)
        is_word = name.token_type == TokenType.VAR and name.text.upper() not in special
        return (
            is_word
            and name.text.upper() in dialect.parser_class.FUNCTIONS
            and not issubclass(known, exp.AggFunc | exp.UDTF)
        )

    return parse_keeping(text, dialect, is_plain)


def inline_aliases(select: exp.Select, resolve: Resolver) -> None:
    """Replace each use of an alias by its expression. A table's column wins over an alias."""
    aliases: dict[str, exp.Expr] = {}

    def inline(root: exp.Expr) -> None:
        for column in own_columns(root):
            if not column.table and column.name.casefold() in aliases and not resolve(column):
                meant = aliases[column.name.casefold()].copy()
                bare = isinstance(meant, exp.Column) or isinstance(column.parent, exp.Group)
                column.replace(meant if bare else exp.paren(meant))

    for item in list(select.expressions):
        inline(item)
        if item.alias:
            aliases[item.alias.casefold()] = item.unalias()
    for clause in ("where", "group", "having"):
        if select.args.get(clause):
            inline(select.args[clause])
    for ordered in select.args["order"].expressions if select.args.get("order") else ():
        if not isinstance(ordered.this, exp.Column):
            inline(ordered)


def inputs(select: exp.Select, expression: exp.Expr) -> set[str]:
    """The folded names that an expression is computed from, through subqueries and CTEs too."""
    inner = [alias for alias in select.find_all(exp.Alias) if alias.parent is not select]
    names: set[str] = set()
    reached = [expression]
    while reached:
        new = {column.name.casefold() for column in reached.pop().find_all(exp.Column)} - names
        names |= new
        reached += [alias.this for alias in inner if alias.alias.casefold() in new]
    return names


def own_columns(root: exp.Expr) -> list[exp.Column]:
    """The columns outside any subquery."""
    nodes = root.walk(prune=lambda node: isinstance(node, exp.Query))
    return [node for node in nodes if isinstance(node, exp.Column)]


def refusal(cause: str) -> InputError:
    return InputError(f"{cause}. {_SUPPORTED}")
