"""Ranks the items that each basket lacks, by the best rule that offers them.

A popular left side may offer thousands of items to most baskets, so each is first read only a
little way down. The few baskets that this leaves short are taken again, further down.
"""

from dataclasses import replace

from corrsql.analysis.holding import Holding, numbered_rows
from corrsql.analysis.rescoring import scoring_of
from corrsql.engine import Output, Run, Table, identifier
from corrsql.errors import InputError
from corrsql.mining.census import Census

_COLUMNS = ("basket", "item", "rank", "score")
_SPARE_CANDIDATES, _FURTHER = 2, 4


def recommend(run: Run, rules: Output, census: Census, top: int) -> Output:
    run.progress("Recommending")
    offers = replace(rules, table=_offers(run, rules))
    holding = Holding(run, census, offers, use_weights=False)
    held = holding.of_sides("lhs")
    candidates = run.table(
        "analysis/recommend/candidates", rules=holding.rules, nodes=held.nodes, items=holding.items
    )
    holders = holding.holders(held, candidates)
    matches = run.table("analysis/recommend/matches", holders=holders)
    table = run.table(
        "analysis/recommend/named",
        best=_best(run, matches, candidates, holding.item_words, min(top, holding.items.rows + 1)),
        slots=holding.slots,
        candidates=candidates,
        offers=numbered_rows(run, offers),
        by=rules.by,
        keys=census.lines.keys,
        names=census.source.basket,
    )
    run.keep(table)
    summary = census.summary({"top": top, "score": rules.sort})
    summary.notes += holding.notes
    summary.seconds = run.seconds
    return Output("table", table, summary, rules.by, "score", run.statements)


def _offers(run: Run, rules: Output) -> Table:
    scoring, told = scoring_of(run, rules), rules.summary.parameters
    if scoring.negative:
        raise InputError(
            "These pairs avoid each other, so they recommend nothing. Use positive ones."
        )
    for name in rules.by:
        if name.casefold() in _COLUMNS:
            raise InputError(
                f"Recommendations have a column {name!r} of their own. Mine a SELECT that gives "
                "the column in `by` another name."
            )
    symmetric = bool(scoring.ranked_by and scoring.ranked_by.symmetric)
    directed = any(map(told.get, ("lhs", "rhs", "per_item")))
    return run.table(
        "analysis/recommend/offers",
        rows=numbered_rows(run, rules),
        by=rules.by,
        sort=scoring.sort,
        merit=scoring.merit(identifier(scoring.sort)),
        mirrored=rules.kind == "pairs" and symmetric and not directed,
    )


def _best(run: Run, matches: Table, candidates: Table, item_words: Table, top: int) -> Table:
    """basket, and its `candidates` as a list, best first."""
    settled, reach = [], top + _SPARE_CANDIDATES
    fixed = {"candidates": candidates, "top": top, "none_beyond": candidates.rows + 1}
    while True:
        known = fixed | {"matches": matches, "reach": reach}
        horizons = run.table("analysis/recommend/horizons", **known)
        best = run.table(
            "analysis/recommend/best", horizons=horizons, item_words=item_words, **known
        )
        short = run.table("analysis/recommend/unsettled", horizons=horizons, best=best, **fixed)
        settled.append(run.view("analysis/recommend/among", rows=best, baskets=short, wanted=False))
        if not short.rows:
            return run.view("engine/union", tables=settled)
        matches = run.table("analysis/recommend/among", rows=matches, baskets=short, wanted=True)
        reach *= _FURTHER
