"""Reads the user's query into a study: its rows, its groups, and what each column holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from corrsql.arguments import unknown
from corrsql.bias.query.identifiers import find_identifiers
from corrsql.bias.query.losses import Losses, count_losses
from corrsql.bias.query.observations import observe
from corrsql.bias.query.parsing import grouped_select, inline_aliases, parse
from corrsql.bias.query.parts import QueryParts, parts_of
from corrsql.bias.query.request import ONE_WEIGHT, Request
from corrsql.bias.query.roles import Roles, assign_roles
from corrsql.bias.query.scope import Scope
from corrsql.bias.variables import NO_ROWS, Column, Variable, profile
from corrsql.columns.kinds import MOST_INDICATED
from corrsql.engine import Run, Table
from corrsql.errors import InputError, LimitError
from corrsql.notes import Note
from corrsql.sources import FileOptions

_MOST_TREATMENT_VALUES = 1_000
_MOST_CONTEXTS = 2_000
# A table of over three times as many rows is sampled for fitting, to no fewer than these.
_SAMPLED = 30_000


@dataclass(frozen=True)
class Study:
    request: Request
    scope: Scope
    parts: QueryParts
    # Every variable by its key, and `weight`.
    rows: Table
    # A row for each group of the query: grp numbers its context, and arm its treatment value.
    groups: Table
    # `rows`, with grp, arm and any cluster; and those of them that models are fitted to.
    numbered: Table
    sample: Table
    # For a trend, whether the exposure is high or low.
    treatment: Variable
    exposure: Column | None
    context: list[Variable]
    outcomes: list[Variable]
    weight: Column | None
    # For a survey, the mean of its weights, by which they are divided.
    scale: float
    # How many rows the source has, if each is taken for several.
    weighted_rows: int | None
    cluster: list[Variable]
    # Why it is the unit: it was named; its values fix the treatment; they repeat; or, of a time,
    # they have one treatment for long runs.
    cluster_basis: Literal["given", "fixes", "repeats", "runs"]
    # The further columns that could be the unit.
    unused: list[Variable]
    # None where they were not given.
    covariates: list[Variable] | None
    mediators: list[Variable] | None
    # The further columns that could be covariates, and the reasons why others cannot.
    candidates: list[Variable]
    left_out: dict[str, str]
    # The covariates given that are keys, and so were left out.
    keys: list[str]
    # The treatment's values as text, and their rows, by arm.
    arms: list[str]
    sizes: list[float]
    reference: int
    contexts: int
    losses: Losses
    # The columns that the treatment is computed from.
    sources: list[str]
    # What was assumed in reading the files.
    notes: list[Note]

    @property
    def is_trend(self) -> bool:
        return self.exposure is not None

    @property
    def grouping(self) -> list[Variable]:
        return [*self.context, *[self.treatment] * (not self.is_trend)]

    @property
    def is_clustered(self) -> bool:
        """A survey's rows are at least clusters of one, since a weight is no number of units."""
        return bool(self.cluster) or self.request.surveyed

    @property
    def base(self) -> int | None:
        """The arm that the others are compared with. A trend has none."""
        return None if self.is_trend else self.reference

    @property
    def has_only_keys(self) -> bool:
        return bool(self.keys) and not self.covariates

    @property
    def commonest_arms(self) -> list[int]:
        return sorted(range(len(self.arms)), key=lambda arm: -self.sizes[arm])


def open_study(run: Run, request: Request, options: FileOptions) -> Study:
    if request.weight and request.surveyed:
        raise InputError(ONE_WEIGHT)
    select = grouped_select(parse(request.query, run.engine.dialect))
    scope = Scope(run, select, request.any_weight, options)
    inline_aliases(select, scope.resolve)
    parts = parts_of(select, scope.resolve, run.engine.dialect)
    if parts.exposure:
        _check_trend(request)
    roles = assign_roles(select, scope, parts, request)
    if parts.denominator:
        request = replace(request, sampling_weight=parts.denominator.name)
    source = _source(run, scope, roles, [*roles.context, *[roles.treatment] * (not parts.exposure)])
    weights = run.row("bias/query/study.weights", rows=source) if roles.weight else None
    scale = float(weights.mean) if weights and request.surveyed else None
    rows, treatment = _rows(run, source, roles, bool(parts.exposure), scale)

    keys = [treatment.key, *(each.key for each in roles.context)]
    with run.engine.blame("Cannot read the rows"):
        groups = run.table(
            "bias/query/study.groups",
            rows=rows,
            context=roles.context,
            sampled=_SAMPLED,
            surveyed=request.surveyed,
        )
        arms = run.rows("bias/query/study.arms", groups=groups, most=_MOST_TREATMENT_VALUES)
        _check_groups(arms, treatment)
        numbered = run.view("bias/query/study.numbered", rows=rows, groups=groups, keys=keys)
        if is_sampled := arms[0].least_rate < 1:
            sample = run.table(
                "bias/query/study.sample", rows=rows, groups=groups, keys=keys, seed=request.seed
            )
        else:
            sample = numbered = run.stored(numbered)

    columns = [treatment, *roles.columns[1:]]
    # Discovery and binning need every value of every column, and a model only the usual ones.
    needs_all = is_sampled and (roles.covariates is None or request.method == "matching")
    if needs_all or not is_sampled:
        variable = _profiles(run, rows if needs_all else sample, columns)
    else:
        variable = _sampled_profiles(run, rows, sample, columns, roles)
    cluster, fixing = _recognise(run, sample, roles, variable, len(arms))
    if cluster or request.surveyed:
        keys, has_nulls = (
            [each.key for each in cluster],
            any(variable[each].has_nulls for each in cluster),
        )
        numbered, sample = (
            run.view("bias/query/units.clustered", rows=each, keys=keys, has_nulls=has_nulls)
            for each in (numbered, sample)
        )

    def variables(given: list[Column] | None, without: list[Column]) -> list[Variable] | None:
        return None if given is None else [variable[each] for each in given if each not in without]

    unique = [each for each in roles.covariates or () if variable[each].is_row_id]
    left_out = roles.barred if roles.covariates is None else {}
    units = [each for each in fixing if each in roles.candidates]
    return Study(
        request=request,
        scope=scope,
        parts=parts,
        rows=rows,
        groups=groups,
        numbered=numbered,
        sample=sample,
        treatment=variable[treatment].unbinned(),
        exposure=roles.treatment if parts.exposure else None,
        context=[variable[each].unbinned() for each in roles.context],
        outcomes=[variable[each] for each in roles.outcomes],
        weight=roles.weight,
        scale=scale or 1.0,
        weighted_rows=weights.n if weights and request.weight else None,
        cluster=[variable[each] for each in cluster],
        cluster_basis="fixes" if roles.cluster is None else "given",
        unused=[variable[each] for each in dict.fromkeys([*roles.candidates, *roles.ids])],
        covariates=variables(roles.covariates, unique),
        mediators=variables(roles.mediators, []),
        candidates=[variable[each] for each in roles.candidates if each not in fixing],
        left_out=left_out
        | {each.name: "a key" for each in unique}
        | {
            each.name: f"nearly determines {treatment.name}"
            for each in units
            if roles.covariates is None
        },
        keys=[each.name for each in unique],
        arms=[arm.text for arm in arms],
        sizes=[float(arm.n) for arm in arms],
        reference=len(arms) - 1
        if parts.exposure
        else _reference(arms, request.reference, treatment),
        contexts=arms[0].contexts,
        losses=count_losses(run, source, roles, parts, request),
        sources=roles.sources,
        notes=scope.notes,
    )


def _check_trend(request: Request) -> None:
    if (
        request.treatment is not None
        or request.reference is not None
        or request.population != "overlap"
    ):
        raise InputError(
            "A trend has no groups to compare, so treatment, reference and population do not "
            "apply to it. Leave them out, or GROUP BY a treatment and take avg()."
        )


def _source(run: Run, scope: Scope, roles: Roles, grouping: list[Column]) -> Table:
    """The query's rows, with each column under its key. They can be read many times."""
    selected = [*roles.columns, *([replace(roles.weight, key="weight")] if roles.weight else [])]
    source = shown_rows(run, scope, [f"{each.sql} AS {each.key}" for each in selected], grouping)
    with run.engine.blame("Cannot read the rows"):
        is_cheap = scope.is_repeatable and not scope.select.args.get("having")
        return source if is_cheap else run.stored(source)


def shown_rows(
    run: Run,
    scope: Scope,
    columns: list[str],
    grouping: Sequence[Column],
    *,
    standalone: bool = False,
) -> Table:
    """The rows of the groups that pass the query's HAVING. The `columns` include the `grouping`."""
    rows = scope.rows(columns, standalone=standalone)
    if not (grouping and scope.select.args.get("having")):
        return rows
    keys = [f"{each.sql} AS {each.key}" for each in grouping]
    groups = scope.rows(keys, standalone=standalone, groups=len(keys))
    return run.view("bias/query/study.shown", rows=rows, groups=groups, grouping=grouping)


def _rows(
    run: Run, source: Table, roles: Roles, is_trend: bool, scale: float | None
) -> tuple[Table, Column]:
    """The rows under study, and the column that puts them in groups. A survey has a `scale`."""
    exposure = [roles.treatment] if is_trend else []
    rows = observe(
        run,
        source,
        roles.columns,
        roles.weight,
        roles.outcomes,
        exposure,
        stored=False,
        surveyed=bool(scale),
    )
    if scale:
        rows = run.view("bias/query/study.rescaled", rows=rows, scale=scale)
    if not is_trend:
        return rows, roles.treatment
    extent = run.row("bias/estimation/trend.extent", rows=rows)
    if extent.low == extent.high and extent.low is not None:
        raise InputError(f"{roles.treatment.name!r} has one value, so there is no slope to take.")
    halves = run.view("bias/estimation/trend.halves", rows=rows, middle=extent.middle)
    return halves, replace(roles.treatment, type="VARCHAR", key="treatment")


def _check_groups(arms: list[Any], treatment: Column) -> None:
    if not arms:
        raise InputError(NO_ROWS)
    if len(arms) < 2:
        raise InputError(
            f"The treatment {treatment.name!r} has one value in the rows with an outcome and a "
            "weight, so there is nothing to compare. Widen the WHERE or HAVING, or name another "
            "treatment."
        )
    if arms[0].arms > _MOST_TREATMENT_VALUES:
        raise LimitError(
            f"The treatment {treatment.name!r} has {arms[0].arms:,} values, and bias takes up to "
            f"{_MOST_TREATMENT_VALUES:,}. Group by ranges of it, or take a trend with regr_slope."
        )
    if arms[0].contexts > _MOST_CONTEXTS:
        raise LimitError(
            f"The other grouping columns make {arms[0].contexts:,} contexts, and bias takes up to "
            f"{_MOST_CONTEXTS:,}. Group by fewer, or pass them as covariates."
        )


def _profiles(run: Run, rows: Table, columns: list[Column]) -> dict[Column, Variable]:
    found = profile(run, rows, columns, listed=MOST_INDICATED) if columns else []
    return dict(zip(columns, found, strict=True))


def _sampled_profiles(
    run: Run, rows: Table, sample: Table, columns: list[Column], roles: Roles
) -> dict[Column, Variable]:
    # All that is wanted of a measurement is the ranges to show it in.
    named = [columns[0], *roles.context, *roles.outcomes, *(roles.cluster or ())]
    rough = [
        each
        for each in columns
        if each.type in ("FLOAT", "DOUBLE") and each not in named and not each.is_named_as_id
    ]
    found = _profiles(run, sample, [each for each in columns if each not in rough])
    found |= _profiles(run, run.table("bias/query/study.thinned", sample=sample), rough)
    # In a sample, an id that is repeated in the table looks like a key.
    given = {*(roles.covariates or ()), *(roles.mediators or ()), *(roles.cluster or ())}
    return found | _profiles(
        run, rows, [each for each in columns if each in given and found[each].is_large_code]
    )


def _recognise(
    run: Run, sample: Table, roles: Roles, variable: dict[Column, Variable], arms: int
) -> tuple[list[Column], list[Column]]:
    """Mark the codes. Returns the cluster, and those of it that fix the treatment."""
    given = [*(roles.covariates or ()), *(roles.mediators or ())]
    unused = [*roles.candidates, *roles.ids]
    measures = ["exposure" if roles.treatment.key == "exposure" else "arm", roles.outcomes[0].key]
    found = find_identifiers(
        run, sample, [variable[each] for each in (*given, *unused)], measures, arms
    )
    cluster = roles.cluster
    if cluster is None:
        cluster = [each for unit in found.units for each in unused if variable[each] is unit][:1]
    fixing = [each for each in cluster if variable[each] in found.fixing]
    for column, each in variable.items():
        # A person's age, repeated on each of their rows, is as rough as a code.
        if (each in found.codes and not cluster) or (column in cluster and each.is_number):
            variable[column] = each.as_code()
    return cluster, fixing


def _reference(arms: list[Any], wanted: Any, treatment: Column) -> int:
    if wanted is None and [_as_number(arm.text) for arm in arms] == ["0.0", "1.0"]:
        return 0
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
