"""Reads the user's query into a study: its rows, and the part that each column plays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sqlglot import exp

from corrsql.arguments import Names, as_list, one_of, unknown
from corrsql.bias.observations import observe
from corrsql.bias.query import Shape, Term, inline_aliases, inputs, parse, shape_of
from corrsql.bias.scope import Scope
from corrsql.bias.variables import Column, Variable, profile
from corrsql.engine import Run, Table
from corrsql.errors import InputError, LimitError
from corrsql.sources import FileOptions

_MOST_TREATMENT_VALUES = 1_000
_MOST_CONTEXTS = 2_000


@dataclass(frozen=True)
class Request:
    """The arguments of `Database.bias`."""

    query: str
    treatment: str | None
    covariates: Names
    mediators: Names
    exclude: Names
    reference: Any
    weight: str | None
    min_block: int
    alpha: float
    seed: int


@dataclass(frozen=True)
class Study:
    request: Request
    scope: Scope
    shape: Shape
    # Every variable by its key, and `weight`.
    rows: Table
    # A row for each group of the query: grp numbers its context, and arm its treatment value.
    groups: Table
    # `rows`, with grp and arm.
    numbered: Table
    treatment: Variable
    context: list[Variable]
    outcomes: list[Variable]
    weight: Column | None
    # None where they are to be discovered.
    covariates: list[Variable] | None
    mediators: list[Variable] | None
    # The further columns that discovery may consider, and the reasons why others may not.
    candidates: list[Variable]
    left_out: dict[str, str]
    # The treatment's values as text, by arm.
    arms: list[str]
    reference: int
    # The rows of the second commonest value.
    runner_up_rows: float
    contexts: int


def open_study(run: Run, request: Request, options: FileOptions) -> Study:
    select = parse(request.query, run.engine.dialect)
    run.engine.will_read(request.query)
    scope = Scope(run, select, request.weight, options)
    inline_aliases(select, scope.resolve)
    shape = shape_of(select, scope.resolve, run.engine.dialect)
    treatment, *context = _grouping_columns(scope, shape, request.treatment)
    outcomes = _outcome_columns(scope, shape)
    weight = scope.column(request.weight) if request.weight else None

    barred = _barred(select, scope, shape, treatment, weight)
    excluded = [scope.column(name) for name in as_list(request.exclude)]
    barred = dict.fromkeys(excluded, "excluded") | barred
    in_context = {
        scope.find(term.expression)
        for term in shape.groups
        if term.name != treatment.name and isinstance(term.expression, exp.Column)
    }
    covariates = _given(scope, request.covariates, "covariate", barred)
    taken = dict.fromkeys(covariates or (), "given as a covariate")
    mediators = _given(scope, request.mediators, "mediator", barred | taken)
    given = [*(covariates or ()), *(mediators or ())]
    discovering = covariates is None or mediators is None
    offered = [each for each in scope.columns if discovering and each not in {*given, *in_context}]
    candidates = [each for each in offered if each not in barred]

    columns = [treatment, *context, *outcomes, *given, *candidates]
    selected = [*columns, *([replace(weight, key="weight")] if weight else [])]
    source = scope.rows([f"{each.sql} AS {each.key}" for each in selected])
    rows = observe(run, source, columns, weight, outcomes)
    variable = dict(zip(columns, profile(run, rows, columns), strict=True))
    _check_treatment(variable[treatment])

    groups = run.table("bias/study.groups", rows=rows, context=context)
    arms = run.rows("bias/study.arms", groups=groups)
    if arms[0].contexts > _MOST_CONTEXTS:
        raise LimitError(
            f"The other grouping columns make {arms[0].contexts:,} contexts, and bias takes up to "
            f"{_MOST_CONTEXTS:,}. Group by fewer, or pass them as covariates."
        )
    named = {each.name.casefold() for each in (treatment, *outcomes)}
    return Study(
        request=request,
        scope=scope,
        shape=shape,
        rows=rows,
        groups=groups,
        numbered=run.view("bias/study.numbered", rows=rows, groups=groups, context=context),
        treatment=variable[treatment].unbinned(),
        context=[variable[each].unbinned() for each in context],
        outcomes=[variable[each] for each in outcomes],
        weight=weight,
        covariates=None if covariates is None else [variable[each] for each in covariates],
        mediators=None if mediators is None else [variable[each] for each in mediators],
        candidates=[variable[each] for each in candidates],
        left_out={
            each.name: barred[each]
            for each in offered
            if each in barred and each.name.casefold() not in named
        },
        arms=[arm.text for arm in arms],
        reference=_reference(arms, request.reference, treatment),
        runner_up_rows=sorted(arm.n for arm in arms)[-2],
        contexts=arms[0].contexts,
    )


def _columns(scope: Scope, terms: list[Term], keys: list[str]) -> list[Column]:
    by_key = dict(zip(keys, terms, strict=True))
    types = scope.types([f"{term.sql} AS {key}" for key, term in by_key.items()])
    return [Column(term.name, term.sql, types[key], key) for key, term in by_key.items()]


def _grouping_columns(scope: Scope, shape: Shape, treatment: str | None) -> list[Column]:
    """The treatment, then the context."""
    by_name = {term.sql: term for term in shape.groups}
    by_name |= {term.name: term for term in shape.groups}
    first = shape.groups[0]
    if treatment is not None:
        first = by_name[one_of("grouping column", treatment, by_name)]
    context = [term for term in shape.groups if term is not first]
    keys = ["treatment", *(f"context_{position}" for position in range(1, len(context) + 1))]
    return _columns(scope, [first, *context], keys)


def _outcome_columns(scope: Scope, shape: Shape) -> list[Column]:
    keys = [f"outcome_{position}" for position in range(1, len(shape.averages) + 1)]
    columns = _columns(scope, shape.averages, keys)
    for each in columns:
        if not each.is_number and each.type != "BOOLEAN":
            raise InputError(
                f"An outcome must be a number or true/false, but {each.name!r} is {each.type}. "
                f"Average a condition, such as avg({each.sql} = 'yes')."
            )
    return [replace(each, sql=f"CAST({each.sql} AS DOUBLE)", type="DOUBLE") for each in columns]


def _barred(
    select: exp.Select, scope: Scope, shape: Shape, treatment: Column, weight: Column | None
) -> dict[Column, str]:
    """The columns that can be neither covariates nor mediators."""
    barred = {weight: "the weight"} if weight else {}
    for term in (*shape.averages, *(each for each in shape.groups if each.name == treatment.name)):
        direct = list(term.expression.find_all(exp.Column))
        indirect = inputs(select, term.expression) - {each.name.casefold() for each in direct}
        named = {scope.find(each) for each in direct}
        role = "the treatment" if term.name == treatment.name else "an outcome"
        for column in scope.columns:
            if column in named or column.name.casefold() in indirect:
                barred[column] = role if column.name == term.name else f"used to compute {role}"
    return barred


def _given(scope: Scope, names: Names, role: str, barred: dict[Column, str]) -> list[Column] | None:
    if names is None:
        return None
    columns = list(dict.fromkeys(scope.column(name) for name in as_list(names)))
    for column in columns:
        if column in barred:
            raise InputError(f"{column.name!r} cannot be a {role}: it is {barred[column]}.")
    return columns


def _check_treatment(treatment: Variable) -> None:
    if treatment.distinct < 2:
        raise InputError(
            f"The treatment {treatment.name!r} has one value in the rows with an outcome, so "
            "there is nothing to compare. Widen the WHERE, or name another treatment."
        )
    if treatment.distinct > _MOST_TREATMENT_VALUES:
        raise LimitError(
            f"The treatment {treatment.name!r} has {treatment.distinct:,} values, and bias takes "
            f"up to {_MOST_TREATMENT_VALUES:,}. Group by ranges of it, or filter it in WHERE."
        )


def _reference(arms: list[Any], wanted: Any, treatment: Column) -> int:
    if wanted is None:
        return int(max(arms, key=lambda arm: arm.n).arm)
    spellings: list[Callable[[str], str]] = [str, str.casefold]
    if treatment.is_number or treatment.type == "BOOLEAN":
        spellings.append(_as_number)
    for spell in spellings:
        for arm in arms:
            if spell(arm.text) == spell(str(wanted)):
                return int(arm.arm)
    raise unknown(f"{treatment.name} value", str(wanted), [arm.text for arm in arms])


def _as_number(text: str) -> str:
    """One spelling for 1, 1.0 and true."""
    try:
        return str(float({"true": "1", "false": "0"}.get(text.casefold(), text)))
    except ValueError:
        return text
