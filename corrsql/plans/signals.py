"""The steps that give pairs the measures of drug safety that their 2x2 tables do not settle."""

from dataclasses import replace
from functools import partial
from typing import Any

from corrsql.engine import Run, Table
from corrsql.engine.symbols import both, first_shared, unless
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.measures.registry import SHRUNK
from corrsql.mining.pair_search import PairSearch
from corrsql.mining.rules import Sides
from corrsql.notes import Note, Public
from corrsql.parameters import MAX_ITEMSETS
from corrsql.transactions.lines import Lines

_STEP = "measures/signals"
_LEAST_PAIRS_FOR_A_PRIOR = 100
_PERCENTILES = {"eb05": 0.05, "eb95": 0.95}


def within_strata(scoring: Scoring, lines: Lines) -> Scoring:
    """`scoring`, with the stratified expected count for the measures that take it."""
    wanted = first_shared(scoring.names, ["ic025", *SHRUNK])
    return replace(scoring, stratified=both(wanted, lines.stratum_names, unless(lines.auto)))


def with_signals(sides: Sides, scoring: Scoring, pairs: Table, names: Table | None) -> Table:
    """The pairs, with the columns that those measures read.

    Each side is a `member` of `names`; or with none, it is named in corrsql_lhs and corrsql_rhs.
    """
    steps, source = sides.transactions.steps, sides.transactions.source
    shrunk = steps.peek(lambda _: [name for name in SHRUNK if name in scoring.names])
    if steps.peek(
        lambda _: (source.auto or source.by_size) and (shrunk or "ic025" in scoring.names)
    ):
        steps.tell(lambda _: [Note("signals_by_named_strata")])
    margins = steps.branch(scoring.stratified, lambda: _margins(sides))
    expecting: Table = steps.branch(
        shrunk or scoring.stratified, lambda: _with_expected(sides, pairs, names, margins), pairs
    )
    scored = steps.peek(lambda run: shrunk and _shrunk(run, sides, expecting, margins, shrunk))
    return scored or expecting


def ranks_within_strata(scoring: Scoring) -> Any:
    """Whether the strata, and not the pooled table, say on which side of chance a pair lies."""
    by_signal = first_shared([scoring.sort], ["ic025", *SHRUNK])
    return both(scoring.stratified, by_signal, unless(scoring.tested))


def _margins(sides: Sides) -> Table:
    transactions = sides.transactions
    return transactions.steps.table(
        f"{_STEP}.margins",
        lines=transactions.lines,
        shape=transactions.shape,
        strata=transactions.source.strata,
    )


def _with_expected(sides: Sides, pairs: Table, names: Table | None, margins: Table | None) -> Table:
    steps = sides.transactions.steps
    return steps.table(
        f"{_STEP}.with_expected", pairs=steps.stored(pairs), names=names, margins=margins
    )


def _shrunk(run: Run, sides: Sides, pairs: Table, margins: Table | None, names: list[str]) -> Table:
    """Each group's prior is fitted to all of its pairs that meet, whatever the thresholds."""
    import pandas

    from corrsql.measures.gamma_poisson import Prior

    groups = run.table(f"{_STEP}.without_thresholds", groups=sides.transactions.groups)
    sides = replace(sides, transactions=sides.transactions.with_groups(groups))
    everything = Ranking(run, Scoring.for_rules(sort="count"), most=MAX_ITEMSETS)
    search = PairSearch(sides, everything, everything.rate, one_sided=False)
    seen = _with_expected(sides, search.tables(), search.encoding.catalogue, margins)
    run.progress("Fitting the prior")
    bins = run.df(f"{_STEP}.bins", pairs=seen)
    priors = {
        group: Prior.fit(*rows[["count", "expected", "pairs"]].to_numpy(float).T)
        for group, rows in bins.groupby("grp")
    }
    scored = []
    for group, rows in run.df(f"{_STEP}.cases", pairs=pairs).groupby("grp"):
        if group in priors:
            count, expected = rows[["count", "expected"]].to_numpy(float).T
            of = partial(priors[group].posterior, count, expected)
            scored.append(rows.assign(**{name: of(_PERCENTILES.get(name)) for name in names}))
    if priors:
        prior = Public(next(iter(priors.values())))
        run.note("prior" if len(priors) == 1 else "priors", prior=prior, pairs=seen.rows)
        if bins.groupby("grp")["pairs"].sum().min() < _LEAST_PAIRS_FOR_A_PRIOR:
            run.note("rough_prior", least=_LEAST_PAIRS_FOR_A_PRIOR)
    posteriors = run.load(pandas.concat(scored, ignore_index=True)) if scored else None
    return run.table(f"{_STEP}.with_posteriors", pairs=pairs, posteriors=posteriors, names=names)
