"""Runs the whole analysis of one query: `adjust` finds the figures, `explain` tables them."""

from collections.abc import Sequence
from dataclasses import dataclass

from corrsql.bias.discovery.adjustment import Adjustment, choose
from corrsql.bias.estimation.balance import Balance, balance_by_counts, balance_by_regression
from corrsql.bias.estimation.methods import Estimate, Method, choose_method, estimate
from corrsql.bias.estimation.rewriting import rewritten_query
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.parsing import without_constants
from corrsql.bias.query.request import Request
from corrsql.bias.query.study import Study, open_study
from corrsql.bias.variables import Variable
from corrsql.engine import Output, Record, Run, Table
from corrsql.errors import InputError
from corrsql.passwords import without_passwords
from corrsql.sources import FileOptions

# The tables' own columns. A grouping column with one of these names is given a suffix.
_HEADINGS = {
    "averages": "outcome naive total direct matched_share effective_n",
    "effects": "outcome kind difference low high p matched_share "
    "ratio ratio_low ratio_high e_value",
    "balance": "p balanced",
    "covariate_balance": "covariate before after",
    "responsibility": "covariate responsibility",
    "explanations": "covariate treatment outcome value rank outcome_name",
}


@dataclass(frozen=True)
class Adjusted:
    """The figures, in working tables that last as long as the run."""

    study: Study
    adjustment: Adjustment
    # That of the total difference, and of each outcome's direct one if it has any.
    method: Method
    direct: list[Method | None]
    # Each outcome's.
    totals: list[Estimate]
    levels: Table
    intervals: Table
    balance: Balance

    @property
    def biased(self) -> bool | None:
        if self.balance.rejected:
            return None if self.adjustment.basis == "assumed" else True
        can_tell = any(each is not None for each in self.balance.balanced)
        doubts = self.adjustment.omitted or self.adjustment.inseparable
        return False if can_tell and not doubts else None

    @property
    def methods(self) -> list[Method]:
        """Those that hold anything level, the total's first."""
        used = [each for each in (self.method, *self.direct) if each]
        return [each for each in used if each.covariates or each.mediators] or [self.method]

    @property
    def binned(self) -> list[str]:
        """The columns that were matched by ranges."""
        matched = [each for each in self.methods if each.name == "matching"]
        held = [each for used in matched for each in (*used.covariates, *used.mediators)]
        return list(dict.fromkeys(each.name for each in held if each.cuts))


@dataclass(frozen=True)
class Findings(Adjusted):
    # The public tables, by name, and two working tables for the prose.
    outputs: dict[str, Output]
    standardised: Table | None
    triples: Table
    sql: str


def adjust(run: Run, request: Request, options: FileOptions) -> Adjusted:
    study = open_study(run, request, options)
    others = study.candidates if study.covariates != [] else []
    variables = [*(study.covariates or ()), *(study.mediators or ()), *others]
    sample = Sample.fetch(run, study, study.sample, variables)
    adjustment = choose(run, study, sample)

    run.progress("Adjusting the averages")
    method = choose_method(run, study, adjustment.covariates)
    direct = [
        None
        if found is None
        else choose_method(run, study, method.covariates, found)
        if found
        else method
        for found in adjustment.mediators
    ]
    estimates = _estimates(run, study, sample, method, direct)
    totals = [found for _, kind, found in estimates if kind == "total"]
    levels, differences = (
        [(number, kind, getattr(found, name)) for number, kind, found in estimates]
        for name in ("levels", "differences")
    )
    least = run.row("bias/query/study.least_outcomes", rows=study.rows, outcomes=study.outcomes)
    reference = None if study.is_trend else study.reference
    intervals = run.table(
        "inference/influence.intervals",
        compared=run.view("bias/account/report.compared", groups=study.groups, reference=reference),
        differences=run.table("inference/influence.labelled", estimates=differences),
        has_direct=[found is not None for found in direct],
        has_ratio=[not study.is_trend and (each or 0) >= 0 for each in least],
        least_share=request.least_share,
    )
    if request.least_share and adjustment.covariates:
        _check_overlap(run, request, intervals)
    averages = run.table("inference/influence.labelled", estimates=levels)
    balance = _check_balance(run, study, sample, method, totals[0])
    return Adjusted(study, adjustment, method, direct, totals, averages, intervals, balance)


def explain(run: Run, found: Adjusted) -> Findings:
    study, covariates = found.study, found.method.covariates
    standardised = None
    if covariates:
        weights = run.stored(found.totals[0].weights(covariates))
        standardised = run.table(
            "bias/estimation/balance.standardised", weights=weights, covariates=covariates
        )
    rows = study.numbered
    if found.method.name == "weighting":
        rows = run.view("bias/query/study.scaled_up", sample=study.sample)
    mixes = run.table(
        "bias/account/explanation.mixes", rows=rows, covariates=covariates, outcomes=study.outcomes
    )
    triples = run.table("bias/account/explanation.triples", mixes=mixes)

    groups, outcomes = study.groups, [each.name for each in study.outcomes]
    names = [each.name for each in covariates]
    tables = {
        "balance": run.table(
            "bias/estimation/balance.balance",
            groups=groups,
            context=_context(study, "balance"),
            p=found.balance.p,
            balanced=found.balance.balanced,
        ),
        "covariate_balance": run.table(
            "bias/estimation/balance.covariate_balance",
            groups=groups,
            context=_context(study, "covariate_balance"),
            covariates=names,
            standardised=standardised,
        ),
        "averages": run.table(
            "bias/account/report.averages",
            groups=groups,
            context=_context(study, "averages"),
            treatment=_treatment(study, "averages"),
            outcomes=outcomes,
            levels=found.levels,
            least_share=study.request.least_share,
        ),
        "effects": run.table(
            "bias/account/report.effects",
            groups=groups,
            context=_context(study, "effects"),
            treatment=_treatment(study, "effects"),
            outcomes=outcomes,
            intervals=found.intervals,
        ),
        "responsibility": run.table(
            "bias/account/explanation.responsibility",
            groups=groups,
            context=_context(study, "responsibility"),
            covariates=names,
            mixes=mixes,
        ),
        "explanations": run.table(
            "bias/account/explanation.explanations",
            groups=groups,
            context=_context(study, "explanations"),
            covariates=names,
            outcomes=outcomes,
            triples=triples,
            split=[bool(each.cuts) for each in study.outcomes],
        ),
    }
    run.keep(*tables.values())
    record = _record(study, covariates, run.engine.dialect)
    outputs = {
        name: Output("table", table, record, _by(study, name), None, run.statements)
        for name, table in tables.items()
    }
    sql = rewritten_query(run, study, found.method, found.totals)
    return Findings(
        **vars(found), outputs=outputs, standardised=standardised, triples=triples, sql=sql
    )


def _check_overlap(run: Run, request: Request, intervals: Table) -> None:
    found = run.row("inference/influence.overlap", intervals=intervals)
    if not found.estimated:
        rows = "all the rows" if request.population == "all" else "the treated rows"
        narrower = 'population="treated" or ' if request.population == "all" else ""
        raise InputError(
            f"The groups do not overlap enough for a figure that speaks for {rows}: "
            f"{1 - (found.most_share or 0):.0%} of them have no counterpart in the other group, "
            f'so it would be a model\'s guess. Pass {narrower}population="overlap".'
        )


def _estimates(
    run: Run, study: Study, sample: Sample, method: Method, direct: Sequence[Method | None]
) -> list[tuple[int, str, Estimate]]:
    """For each outcome's number and each kind."""
    found = []
    for number, (outcome, holding) in enumerate(zip(study.outcomes, direct, strict=True), 1):
        naive = estimate(run, study, sample, outcome, Method("matching"))
        total = estimate(run, study, sample, outcome, method) if method.covariates else naive
        found += [(number, "naive", naive), (number, "total", total)]
        if holding is not None:
            found.append(
                (
                    number,
                    "direct",
                    estimate(run, study, sample, outcome, holding) if holding.mediators else total,
                )
            )
    return found


def _check_balance(
    run: Run, study: Study, sample: Sample, method: Method, total: Estimate
) -> Balance:
    if method.covariates and (total.weighting or study.cluster or study.is_trend):
        terms = total.weighting.model.terms if total.weighting else []
        return balance_by_regression(run, study, sample, method.covariates, terms)
    return balance_by_counts(run, study, method.covariates)


def _context(study: Study, table: str) -> list[tuple[str, str]]:
    """Each context column's key, with its heading in one of the public tables."""
    return list(zip((each.key for each in study.context), _headings(study, table)[1:], strict=True))


def _treatment(study: Study, table: str) -> str | None:
    """Its heading, in a table that has a row for each of its values."""
    has_rows = table in ("averages", "effects") and not study.is_trend
    return _headings(study, table)[0] if has_rows else None


def _by(study: Study, table: str) -> tuple[str, ...]:
    return (*_headings(study, table)[1:], *filter(None, [_treatment(study, table)]))


def _record(study: Study, covariates: Sequence[Variable], dialect: str) -> Record:
    query = without_passwords(study.request.query)
    names = {each.name: each.name for each in study.scope.columns} | {query: "a query"}
    for term in filter(None, [*study.shape.shown, study.shape.exposure]):
        public = term.name if term.name != term.sql else without_constants(term.sql, dialect)
        # Two expressions may differ only in their constants.
        while term.name not in names and public.casefold() in map(str.casefold, names.values()):
            public += "′"
        names.setdefault(term.name, public)
    named = [each.name for each in study.covariates or ()]
    values = named + [each.name for each in covariates if each.is_impersonal]
    return Record(query, public_names=names, public_values=values, statements_quote_data=True)


def _headings(study: Study, table: str) -> list[str]:
    """The names of the treatment and the context in one of the public tables."""
    taken = set(_HEADINGS[table].split())
    headings = []
    for each in (study.treatment, *study.context):
        heading = each.name
        while heading.casefold() in taken:
            heading += "_group"
        taken.add(heading.casefold())
        headings.append(heading)
    return headings
