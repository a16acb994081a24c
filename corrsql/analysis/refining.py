"""Cuts and reorders a finished result, along with whatever belongs to its rows."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from corrsql.arguments import one_of
from corrsql.columns.kinds import is_list
from corrsql.counting.naming import with_names
from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.notes import Note
from corrsql.sources import syntax
from corrsql.sources.selecting import column_of, select
from corrsql.sources.source import Source
from corrsql.strata.tables import renumbered

_ONE_CONDITION = 'filter must be one SQL condition, such as "lift > 2 AND count >= 10"'
_OF_EACH_RULE = {"strata", "breakdown", "clustering"}
_SIDES = {"lhs", "rhs"}


def check_condition(run: Run, condition: object) -> None:
    """As far as that can be done without the result."""
    if not isinstance(condition, str) or not condition.strip():
        raise InputError(f"{_ONE_CONDITION}, not {condition!r}.")
    syntax.check_whole(condition)
    if not run.engine.own_sql:
        syntax.parse(run, syntax.FILTER + condition, _ONE_CONDITION)


def filtered(run: Run, output: Output, condition: str) -> Output:
    check_condition(run, condition)
    columns = run.columns(output.table)
    if output.table.parts and not _SIDES & {*syntax.columns_in(run, [condition], columns)}:
        return _without_names(run, output, filtered, condition)
    source = Source(run.stored(numbered_rows(run, output.table)), columns, "the result")
    lists = [name for name, kind in columns.items() if is_list(kind)]
    hint = f" To look in a list, write list_contains({lists[0]}, 'bread')." if lists else ""
    try:
        tested = select(run, source, None, [condition], numbered=False)
        if (kind := tested.columns[column_of(condition)]) != "BOOLEAN":
            raise InputError(f"{_ONE_CONDITION}. This one gives {kind}, not true or false.")
        if run.engine.in_transaction and _would_fail(run, source, condition):
            raise InputError("The filter fails on some of the rows, as by a cast.")
        with run.blame("The filter fails on some of the rows"):
            rows = run.table(
                "analysis/refining.passing", rows=tested.table, condition=column_of(condition)
            )
    except InputError as error:
        message = str(error).replace(syntax.ONE_CONDITION, _ONE_CONDITION)
        raise InputError(message + hint) from error
    earlier = output.record.recipe.get("filter", [])
    return _refined(run, output, rows, filter=[*earlier, condition])


def sorted_by(run: Run, output: Output, column: object, ascending: object) -> Output:
    column = one_of("column", column, run.columns(output.table))
    if ascending not in (True, False):
        raise InputError(f"ascending must be True or False, not {ascending!r}.")
    if output.table.parts and column not in _SIDES:
        return _without_names(run, output, sorted_by, column, ascending)
    rows = run.table(
        "analysis/refining.sorted",
        rows=numbered_rows(run, output.table),
        by=() if column in output.by else output.by,
        column=column,
        ascending=ascending,
    )
    refined = _refined(run, output, rows, sorted_by=column, ascending=bool(ascending))
    return replace(refined, sort=column)


def first(run: Run, output: Output, top: int) -> Output:
    if output.table.parts:
        return _without_names(run, output, first, top)
    cut = {"top": min(top, output.record.recipe.get("top") or top)}
    rows = run.table(
        "analysis/refining.first",
        rows=numbered_rows(run, output.table),
        by=output.by,
        top=min(top, output.table.rows),
    )
    # In any other table, `top` is the argument of the method that made it.
    return _refined(run, output, rows, **({} if output.kind == "table" else cut))


def rearranged(run: Run, output: Output, rows: Table) -> Output:
    """`output` with only these of its numbered rows, in their stored order. Its tables are kept."""
    table = run.table("analysis/refining.unnumbered", rows=rows, in_order=run.keeps_order)
    if output.strata or _OF_EACH_RULE & output.extras.keys():
        rows = run.table("analysis/refining.placed", rows=rows, in_order=run.keeps_order)
    extras, strata = dict(output.extras), output.strata
    for name in _OF_EACH_RULE & extras.keys():
        extras[name] = run.table(
            "analysis/refining.belonging",
            details=numbered_rows(run, extras[name]),
            rows=rows,
            by=output.by,
        )
    if strata:
        strata = renumbered(run, strata, rows)
        strata.keep(run)
    run.keep(table, *extras.values())
    return replace(output, table=table, extras=extras, strata=strata)


def _without_names(run: Run, output: Output, refine: Callable[..., Output], *given: Any) -> Output:
    """Refines a result that is named late while its sides are still numbers."""
    numbered, dictionary = output.table.parts
    refined = refine(run, replace(output, table=numbered), *given)
    table = with_names(run, refined.table, dictionary)
    run.keep(table)
    return replace(refined, table=table)


def _would_fail(run: Run, source: Source, condition: str) -> bool:
    """A statement that fails would abort the user's open transaction."""
    attempt = f"TRY((\n{condition}\n) IS NULL)"
    try:
        rows = select(run, source, None, [attempt], numbered=False).table
    except InputError:
        # TRY takes no subquery and no random number.
        return False
    return bool(run.scalar("analysis/refining.failures", rows=rows, attempt=column_of(attempt)))


def _refined(run: Run, output: Output, rows: Table, **parameters: Any) -> Output:
    refined, record = rearranged(run, output, rows), deepcopy(output.record)
    record.recipe |= parameters
    record.seconds += run.seconds
    if rows.rows < output.table.rows and all(each.kind != "refined" for each in record.notes):
        record.notes.append(Note("refined", rows=output.table.rows))
    return replace(refined, record=record, statements=output.statements + run.statements)
