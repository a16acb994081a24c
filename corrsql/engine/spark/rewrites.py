"""Restates, in a syntax tree, what DuckDB's SQL can say and Spark's cannot."""

from collections.abc import Callable, Iterable, Mapping

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify_columns import qualify_columns
from sqlglot.optimizer.scope import find_all_in_scope
from sqlglot.schema import MappingSchema

from corrsql.engine.spark.dialect import Templates, call, is_call, parse

ColumnsOf = Callable[[exp.Table], Iterable[str]]


def parse_query(text: str) -> exp.Query:
    (query,) = parse(text)
    assert isinstance(query, exp.Query)
    return query


def portable(query: exp.Query, columns_of: ColumnsOf) -> exp.Query:
    """The query with every column named in full, and nothing left that only DuckDB can run."""
    query = _qualified(query, columns_of)
    # Innermost first, so that no rule meets a node that another has moved.
    for node in reversed(list(query.walk())):
        for kind, rule in _RULES:
            if isinstance(node, kind):
                rule(node)
    return query


def named(name: str, table: str | None = None) -> exp.Column:
    return exp.column(name, table, quoted=True)


def stored_tables(query: exp.Expr) -> list[exp.Table]:
    """The tables that the query reads, other than its own CTEs."""
    return [
        table
        for table in query.find_all(exp.Table)
        if isinstance(table.this, exp.Identifier)
        and (table.db or table.name.lower() not in visible_ctes(table))
    ]


def visible_ctes(node: exp.Expr) -> Mapping[str, exp.CTE]:
    """The CTEs that the queries around a node give it, outermost first."""
    found: list[exp.CTE] = []
    while parent := node.parent:
        if isinstance(parent, exp.With):
            found[:0] = parent.expressions[: (node.index or 0) + parent.recursive]
        elif isinstance(parent, exp.Query) and not isinstance(node, exp.With):
            found[:0] = parent.ctes
        node = parent
    return {cte.alias.lower(): cte for cte in found}


def _qualified(query: exp.Query, columns_of: ColumnsOf) -> exp.Query:
    """Spells out stars, EXCLUDE, REPLACE, USING and the uses of aliases."""
    schema: dict[str, object] = {}
    originals: dict[str, dict[str, exp.Expr | None]] = {}
    for number, table in enumerate(stored_tables(query)):
        # sqlglot wants names of one depth, so each table stands under a plain one meanwhile.
        key = f"corrsql_table_{number}"
        schema[key] = dict.fromkeys(columns_of(table), "unknown")
        originals[key] = {part: table.args.get(part) for part in ("this", "db", "catalog")}
        _name(table, table.name)
        for part in originals[key]:
            table.set(part, exp.to_identifier(key) if part == "this" else None)
    for number, source in enumerate(list(query.find_all(exp.From, exp.Join))):
        bracketed = isinstance(source.this, exp.Subquery) and isinstance(
            source.this.this, exp.Table
        )
        if not bracketed:
            _name(source.this, source.this.name or f"corrsql_from_{number}")
    query = qualify_columns(
        query,
        MappingSchema(schema, dialect=Templates, normalize=False),
        allow_partial_qualification=True,
    )
    for table in list(query.find_all(exp.Table)):
        for part, name in originals.get(table.name, {}).items():
            table.set(part, name and name.copy())
    return query


def _name(relation: exp.Expr, alias: str) -> None:
    if not relation.alias:
        relation.set("alias", exp.TableAlias(this=exp.to_identifier(alias)))


def _choose_a_side(select: exp.Select) -> None:
    """sqlglot turns USING into ON, but in some clauses leaves the shared column ambiguous."""
    sides: dict[str, str] = {}
    for join in select.args.get("joins") or ():
        for match in find_all_in_scope(join, exp.EQ):
            if isinstance(match.left, exp.Column) and match.left.name == match.right.name:
                sides.setdefault(match.left.name, match.left.table)
    for column in find_all_in_scope(select, exp.Column) if sides else ():
        order = column.find_ancestor(exp.Order)
        is_output = order and order.parent is select and column.name in select.named_selects
        if not column.table and column.name in sides and not is_output:
            column.set("table", exp.to_identifier(sides[column.name]))


def _count_places_from_one(function: exp.Lambda) -> None:
    if is_call(function.parent, "list_filter", "list_transform") and len(function.expressions) > 1:
        place = function.expressions[1].name
        for use in list(function.this.find_all(exp.Identifier)):
            if use.name == place and not isinstance(use.parent, exp.Column):
                use.replace(exp.paren(exp.Add(this=use.copy(), expression=exp.convert(1))))


def _gather_in_order(function: exp.Anonymous) -> None:
    if not is_call(function, "list"):
        return
    (item,) = function.expressions
    if isinstance(item, exp.Distinct):
        function.replace(call("list_of_distinct", *item.expressions))
    elif isinstance(item, exp.Order):
        if any(key.args.get("desc") for key in item.expressions):
            raise sqlglot.UnsupportedError("On Spark, list() can only be in ascending order")
        keys = [key.this for key in item.expressions]
        function.replace(call("list_in_order", item.this, exp.true(), *keys))


def _filter_the_argument(clause: exp.Filter) -> None:
    """Spark has no FILTER on a window, nor on the expressions that stand for some aggregates."""
    function, condition = clause.this, clause.expression.this
    if is_call(function, "list_in_order"):
        function.expressions[1].replace(condition)
    else:
        argument = next(function.iter_expressions())
        if isinstance(argument, exp.Distinct):
            argument = argument.expressions[0]
        value = exp.convert(1) if isinstance(argument, exp.Star) else argument.copy()
        argument.replace(exp.case().when(condition, value))
    clause.replace(function)


def _complete_window(window: exp.Window) -> None:
    function = window.this
    if isinstance(function, exp.Count) and isinstance(function.this, exp.Distinct):
        gathered = window.copy()
        gathered.set("this", call("collect_set", *function.this.expressions))
        window.replace(call("len", gathered))
    elif isinstance(function, exp.RowNumber) and not (window.args.get("order") or window.alias):
        arrival = exp.Ordered(this=call("monotonically_increasing_id"), nulls_first=True)
        window.set("order", exp.Order(expressions=[arrival]))


def _unnest_side_by_side(select: exp.Select) -> None:
    """Spark would pair every element of one list with every element of the other."""
    calls = [
        function
        for column in select.expressions
        for function in find_all_in_scope(column, exp.Anonymous, exp.Explode)
        if isinstance(function, exp.Explode) or is_call(function, "unnest", "generate_subscripts")
    ]
    if len(calls) < 2 and all(each.parent in (select, *select.expressions) for each in calls):
        return
    lists, names = [], [f"corrsql_element_{number}" for number in range(len(calls))]
    for function, name in zip(calls, names, strict=True):
        elements = next(function.iter_expressions())
        if is_call(function, "generate_subscripts"):
            elements = call("range", exp.convert(1), call("len", elements) + 1)
        lists.append(elements)
        function.replace(named(name))
    alias = exp.TableAlias(
        this=exp.to_identifier("corrsql_unnested"), columns=list(map(exp.to_identifier, names))
    )
    zipped = call("inline", call("arrays_zip", *lists))
    select.append("laterals", exp.Lateral(this=zipped, view=True, alias=alias))


def _qualify_outside(select: exp.Select) -> None:
    if not (clause := select.args.get("qualify")):
        return
    names = select.named_selects
    inner = exp.Select(**{**select.args, "qualify": None, "order": None, "limit": None})
    inner.append("expressions", exp.alias_(clause.this, "corrsql_qualifies"))
    order, limit = select.args.get("order"), select.args.get("limit")
    for number, key in enumerate(order.expressions if order else ()):
        if not (isinstance(key.this, exp.Column) and not key.this.table) and not key.this.is_int:
            inner.append("expressions", exp.alias_(key.this, f"corrsql_key_{number}"))
            key.set("this", named(f"corrsql_key_{number}"))
    select.args.clear()
    select.select(*map(named, names), copy=False).from_(inner.subquery(copy=False), copy=False)
    select.where(named("corrsql_qualifies"), copy=False)
    select.set("order", order)
    select.set("limit", limit)


def _drop_idle_alias(alias: exp.Alias) -> None:
    """`x AS x` in a union can lead Spark's optimiser to lose the column."""
    if isinstance(alias.this, exp.Column) and alias.this.name == alias.alias:
        alias.replace(alias.this)


def _flatten_grouping(group: exp.Group) -> None:
    keys = [key.expressions if isinstance(key, exp.Tuple) else [key] for key in group.expressions]
    group.set("expressions", [key for some in keys for key in some])


def _drop_empty_offset(offset: exp.Offset) -> None:
    if offset.expression.name == "0":
        offset.pop()


_RULES: list[tuple[type[exp.Expr], Callable[..., None]]] = [
    (exp.Lambda, _count_places_from_one),
    (exp.Anonymous, _gather_in_order),
    (exp.Filter, _filter_the_argument),
    (exp.Window, _complete_window),
    (exp.Alias, _drop_idle_alias),
    (exp.Group, _flatten_grouping),
    (exp.Offset, _drop_empty_offset),
    (exp.Select, _choose_a_side),
    (exp.Select, _unnest_side_by_side),
    (exp.Select, _qualify_outside),
]
