"""The part that each column plays: by the query, by the arguments, and by what is left."""

from dataclasses import dataclass, replace

from sqlglot import exp

from corrsql.arguments import Names, as_list, one_of
from corrsql.bias.query.parsing import inputs
from corrsql.bias.query.parts import QueryParts, Term
from corrsql.bias.query.request import Request
from corrsql.bias.query.scope import Scope
from corrsql.bias.variables import Column
from corrsql.errors import InputError


@dataclass(frozen=True)
class Roles:
    # For a trend, the exposure.
    treatment: Column
    context: list[Column]
    outcomes: list[Column]
    weight: Column | None
    # None where they were not given.
    covariates: list[Column] | None
    mediators: list[Column] | None
    cluster: list[Column] | None
    # The further columns that could be covariates, and those that could only be clusters.
    candidates: list[Column]
    ids: list[Column]
    # The reasons why the rest cannot be covariates.
    barred: dict[str, str]
    # Those of them that the treatment is computed from.
    sources: list[str]

    @property
    def columns(self) -> list[Column]:
        given = [*(self.covariates or ()), *(self.mediators or ()), *(self.cluster or ())]
        named = [self.treatment, *self.context, *self.outcomes]
        return list(dict.fromkeys([*named, *given, *self.candidates, *self.ids]))


def assign_roles(select: exp.Select, scope: Scope, parts: QueryParts, request: Request) -> Roles:
    first = parts.exposure or _treatment(parts, request.treatment)
    others = [term for term in parts.groups if term is not first]
    (treatment,) = _columns(scope, {"exposure" if parts.exposure else "treatment": first})
    context = _columns(scope, {f"context_{n}": term for n, term in enumerate(others, 1)})
    outcomes = _columns(scope, {f"outcome_{n}": term for n, term in enumerate(parts.averages, 1)})
    weight = scope.column(request.any_weight) if request.any_weight else None

    excluded = [scope.column(name) for name in as_list(request.exclude)]
    in_query = _barred(select, scope, parts, first, weight)
    barred = dict.fromkeys(excluded, "excluded") | in_query
    covariates = _given(scope, request.covariates, "covariate", barred)
    taken = dict.fromkeys(covariates or (), "given as a covariate")
    mediators = _given(scope, request.mediators, "mediator", barred | taken)
    in_context = {scope.find(t.expression) for t in others if isinstance(t.expression, exp.Column)}
    used = {*(covariates or ()), *(mediators or ()), *in_context}
    offered = [each for each in scope.columns if each not in used and each.is_comparable]
    named = {each.name.casefold() for each in (treatment, *outcomes)}
    reasons = {
        each: barred[each]
        for each in offered
        if each in barred and each.name.casefold() not in named
    }
    return Roles(
        treatment=_as_number(treatment, "The exposure") if parts.exposure else treatment,
        context=context,
        outcomes=[_as_number(each, "An outcome") for each in outcomes],
        weight=_with_denominator(weight, parts.denominator, request),
        covariates=covariates,
        mediators=mediators,
        cluster=_given(scope, request.cluster, "cluster", {}),
        candidates=[each for each in offered if each not in barred],
        ids=[
            each for each in reasons if each not in in_query or each.is_named_as_id or each.is_time
        ],
        barred={each.name: why for each, why in reasons.items()},
        sources=[each.name for each in _read_by(select, scope, first) if each in reasons],
    )


def _with_denominator(weight: Column | None, below: Term | None, request: Request) -> Column | None:
    """A ratio of sums is an average in which each row weighs as much as its denominator."""
    if not below:
        return weight
    if request.weight:
        raise InputError(
            "A ratio of sums has its rows' weights in its denominator, so weight does not apply. "
            f"Multiply by {request.weight} inside both sums."
        )
    return Column(
        below.name, f"{below.sql}{f' * {weight.sql}' if weight else ''}", "DOUBLE", "weight"
    )


def _treatment(parts: QueryParts, name: str | None) -> Term:
    by_name = {term.sql: term for term in parts.groups} | {term.name: term for term in parts.groups}
    return parts.groups[0] if name is None else by_name[one_of("grouping column", name, by_name)]


def _columns(scope: Scope, terms: dict[str, Term]) -> list[Column]:
    types = scope.types([f"{term.sql} AS {key}" for key, term in terms.items()]) if terms else {}
    return [Column(term.name, term.sql, types[key], key) for key, term in terms.items()]


def _as_number(column: Column, role: str) -> Column:
    if not column.is_number and column.type != "BOOLEAN":
        raise InputError(
            f"{role} must be a number or true/false, but {column.name!r} is {column.type}. "
            f"Use a condition, such as {column.sql} = 'yes'."
        )
    return replace(column, sql=f"CAST({column.sql} AS DOUBLE)", type="DOUBLE")


def _barred(
    select: exp.Select, scope: Scope, parts: QueryParts, treatment: Term, weight: Column | None
) -> dict[Column, str]:
    """The columns that can be neither covariates nor mediators."""
    barred = {weight: "the weight"} if weight else {}
    for term in (*parts.averages, treatment):
        role = "the treatment" if term is treatment else "an outcome"
        for column in _read_by(select, scope, term):
            barred[column] = role if column.name == term.name else f"used to compute {role}"
    return barred


def _read_by(select: exp.Select, scope: Scope, term: Term) -> list[Column]:
    """The columns that a term names, or that a subquery computes it from."""
    direct = list(term.expression.find_all(exp.Column))
    indirect = inputs(select, term.expression) - {each.name.casefold() for each in direct}
    named = {scope.find(each) for each in direct}
    return [each for each in scope.columns if each in named or each.name.casefold() in indirect]


def _given(scope: Scope, names: Names, role: str, barred: dict[Column, str]) -> list[Column] | None:
    if names is None:
        return None
    columns = list(dict.fromkeys(scope.column(name) for name in as_list(names)))
    for column in columns:
        if column in barred:
            raise InputError(f"{column.name!r} cannot be a {role}: it is {barred[column]}.")
    return columns
