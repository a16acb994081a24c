"""Puts the adjusted figures into the user's own query, which keeps its columns, order and limit."""

from contextlib import suppress

from sqlglot import exp

from corrsql.bias.query.parsing import to_sql, wrapped_around
from corrsql.bias.query.study import Study
from corrsql.engine import render
from corrsql.errors import InputError


def presented(study: Study, figures: str, dialect: str) -> str:
    """`figures` has each group's keys, and figure_1 and so on."""
    select, parts = study.scope.select, study.parts
    keys = [each.key for each in study.grouping]
    # What is not adjusted is computed as the query did it.
    kept = {each.sql: f"corrsql_{each.key}" for each in study.grouping}

    def swapped(node: exp.Expr) -> exp.Expr:
        if (place := parts.place_of(node)) is not None:
            term, figure = parts.averages[place], f"corrsql_figures.figure_{place + 1}"
            is_scaled = (term.factor, term.shift) != (1, 0)
            return exp.var(
                f"(({figure} - {term.shift!r}) / {term.factor!r})" if is_scaled else figure
            )
        is_value = isinstance(node, exp.Condition) and not isinstance(node, exp.If)
        is_value &= not (isinstance(node.parent, exp.Window) and node.arg_key == "this")
        is_plain = all(parts.place_of(each) is None for each in node.walk())
        if (
            (is_value or isinstance(node, exp.Filter | exp.Subquery))
            and is_plain
            and node.find(exp.Column, exp.AggFunc, exp.Window)
        ):
            name = kept.setdefault(to_sql(node, dialect), f"corrsql_kept_{len(kept)}")
            return exp.var(f"corrsql_queried.{name}")
        return node

    def outside(node: exp.Expr) -> str:
        return to_sql(exp.paren(node).transform(swapped).unnest(), dialect)

    aliases = {item.alias.casefold() for item in select.expressions}
    order = []
    for ordered in select.args["order"].expressions if select.args.get("order") else ():
        key, term = ordered.this, ordered.copy()
        if not (isinstance(key, exp.Column) and not key.table and key.name.casefold() in aliases):
            term.set("this", exp.var(outside(key)))
        order.append(to_sql(term, dialect))
    shown = [
        (outside(item.unalias()), study.scope.quoted(_heading(study, item, dialect)))
        for item in select.expressions
    ]
    columns = [f"{sql} AS {name}" for sql, name in kept.items()]
    core = render(
        "bias/estimation/rewriting.presented",
        shown=shown,
        queried=columns and study.scope.grouped(columns, len(keys)),
        figures=figures,
        keys=keys,
        order=order or [f"corrsql_queried.corrsql_{key}" for key in keys],
        limits=[
            to_sql(select.args[each], dialect)
            for each in ("limit", "offset")
            if select.args.get(each)
        ],
    )
    return wrapped_around(study.request.query, core, dialect)


def _heading(study: Study, item: exp.Expr, dialect: str) -> str:
    """What the database calls the column in the user's own query."""
    if item.alias:
        return item.alias
    if not item.find(exp.AggFunc) or not study.grouping:
        with suppress(InputError):
            return next(iter(study.scope.types([to_sql(item, dialect)])))
    # DuckDB has no avg() of a boolean, and no slope of one.
    for stand_in in ("avg(", "max("):
        with suppress(InputError):
            columns = [
                *(each.sql for each in study.grouping),
                to_sql(item, dialect).replace("avg(", stand_in),
            ]
            return list(study.scope.types(columns, groups=len(columns) - 1))[-1].replace(
                stand_in, "avg("
            )
    return to_sql(item, dialect)
