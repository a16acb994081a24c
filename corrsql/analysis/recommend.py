"""Ranks the items that each basket lacks, by the best rule that offers them.

A popular left side may offer thousands of items to most baskets, so each is first read only a
little way down. The few baskets that this leaves short are taken again, further down.
"""

from dataclasses import replace

from corrsql.counting.rules import GivenRules, numbered_rows, placed_rows
from corrsql.engine import Output, Run, Table, identifier
from corrsql.errors import InputError
from corrsql.measures import Scoring
from corrsql.transactions.frequencies import Transactions

_COLUMNS = ("basket", "item", "rank", "score")
_SPARE_CANDIDATES, _FURTHER = 2, 4


def recommend(run: Run, rules: Output, transactions: Transactions, top: int) -> Output:
    run.progress("Recommending")
    lines, offers = transactions.source, replace(rules, table=_offers(run, rules))
    assert lines.source
    given = GivenRules(
        transactions, placed_rows(run, offers, transactions), rules.kind, weighted=False
    )
    nodes, covers, _ = given.support("lhs")
    candidates = run.table(
        "analysis/recommend.candidates", rules=given.rules, nodes=nodes, items=given.items
    )
    matches = run.table("analysis/recommend.matches", covers=covers, candidates=candidates)
    table = run.table(
        "analysis/recommend.named",
        best=_best(run, matches, candidates, given.words.table, min(top, given.items.rows + 1)),
        slots=given.slots,
        candidates=candidates,
        offers=numbered_rows(run, offers.table),
        by=rules.by,
        keys=lines.keys,
        names=lines.source.basket,
    )
    run.report(top=top, score=rules.sort)
    run.tell(given.notes)
    return Output("table", table, by=rules.by, sort="score")


def _offers(run: Run, rules: Output) -> Table:
    scoring, told = Scoring.of_result(run, rules), rules.summary.parameters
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
        "analysis/recommend.offers",
        rows=numbered_rows(run, rules.table),
        by=rules.by,
        sort=scoring.sort,
        merit=scoring.merit(scoring.sort, identifier(scoring.sort)),
        mirrored=rules.kind == "pairs" and symmetric and not directed,
    )


def _best(run: Run, matches: Table, candidates: Table, words: Table, top: int) -> Table:
    """basket, and its `candidates` as a list, best first."""
    settled, reach = [], top + _SPARE_CANDIDATES
    fixed = {"candidates": candidates, "top": top, "none_beyond": candidates.rows + 1}
    while True:
        known = fixed | {"matches": matches, "reach": reach}
        horizons = run.table("analysis/recommend.horizons", **known)
        best = run.table("analysis/recommend.best", horizons=horizons, words=words, **known)
        short = run.table("analysis/recommend.unsettled", horizons=horizons, best=best, **fixed)
        settled.append(run.view("analysis/recommend.among", rows=best, baskets=short, wanted=False))
        if not short.rows:
            return run.union(*settled)
        matches = run.table("analysis/recommend.among", rows=matches, baskets=short, wanted=True)
        reach *= _FURTHER
