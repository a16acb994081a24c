"""Ranks the items that each basket lacks, by the best rule that offers them.

A popular left side may offer thousands of items to most baskets, so each is first read only a
little way down. The few baskets that this leaves short are taken again, further down.
"""

from dataclasses import replace
from typing import NamedTuple

from corrsql.analysis.recounting import as_mined
from corrsql.counting.rules import GivenRules, lay_out, numbered_rows, placed_rows
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.measures import MEASURES, Scoring
from corrsql.transactions.frequencies import Transactions

_COLUMNS = ("basket", "item", "rank", "score")
_SPARE_CANDIDATES, _FURTHER = 2, 4


def recommend(
    run: Run, rules: Output, transactions: Transactions, top: int, common: Table | None = None
) -> Output:
    """With the `common` items, they take part too, and everything ranks by confidence."""
    lines = transactions.source
    assert lines.source
    choices = choose(run, rules, transactions, top, common)
    table = run.table(
        "analysis/recommend.named",
        chosen=choices.chosen,
        offers=numbered_rows(run, choices.offers),
        by=rules.by,
        keys=lines.keys,
        names=lines.source.basket,
    )
    run.report(
        top=top,
        score="confidence" if _by_confidence(rules, common) else rules.sort,
        fill=bool(common),
    )
    run.tell(choices.given.notes)
    if "findings" in rules.record.recipe and "per_item" not in rules.record.recipe:
        run.note("one_way_round")
    return Output("table", table, by=rules.by, sort="score")


class Choices(NamedTuple):
    # grp, the basket's keys, rank, the item's name, and `rule`: a place among the offers.
    chosen: Table
    offers: Table
    given: GivenRules


def choose(
    run: Run, rules: Output, transactions: Transactions, top: int, common: Table | None
) -> Choices:
    run.progress("Recommending")
    # A basket may hold every item that these baskets have, and must still get its `top`.
    reach = min(top + transactions.totals.items, 2**31)
    offers = replace(rules, table=_offers(run, rules, common, reach))
    rows, slots = placed_rows(run, offers, transactions), lay_out(transactions, weighted=False)
    given = GivenRules(transactions, rows, rules.kind, slots=slots)
    nodes, covers, _ = given.support("lhs")
    candidates = run.table(
        "analysis/recommend.candidates", rules=given.rules, nodes=nodes, items=given.items
    )
    matches = run.table(
        "analysis/recommend.matches",
        covers=covers,
        candidates=candidates,
        slots=given.slots if common else None,
    )
    best = _best(run, matches, candidates, given.words.table, min(top, given.items.rows + 1))
    return Choices(
        run.view(
            "analysis/recommend.chosen",
            best=best,
            slots=given.slots,
            candidates=candidates,
            keys=transactions.source.keys,
        ),
        offers.table,
        given,
    )


def common_items(run: Run, rules: Output) -> Table:
    """The items' shares of the baskets that were mined, or else as the rules' margins tell."""
    allowed = rules.record.recipe.get("rhs")
    with as_mined(run, rules) as mined:
        if mined:
            return run.table(
                "analysis/recommend.shares",
                lines=mined.lines,
                groups=mined.groups,
                keys=mined.source.keys,
                weighted=mined.shape.weighted,
                aliases=mined.source.by,
                allowed=mined.find(allowed),
                by=rules.by,
                single=rules.kind == "pairs",
            )
    run.note("commonest_of_the_rules")
    sides = ["rhs"] if allowed else ["lhs", "rhs"]
    return run.table(
        "analysis/recommend.margins",
        rules=rules.table,
        sides=sides,
        by=rules.by,
        single=rules.kind == "pairs",
    )


def _by_confidence(rules: Output, common: Table | None) -> bool:
    """Findings come in the order of their evidence, which says nothing of what a basket holds."""
    recipe = rules.record.recipe
    return bool(common) or ("findings" in recipe and "sorted_by" not in recipe)


def _offers(run: Run, rules: Output, common: Table | None, reach: int) -> Table:
    scoring, recipe = Scoring.of_result(run, rules), rules.record.recipe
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
    symmetric = replace(scoring, sort=recipe.get("measure", scoring.sort)).symmetric
    directed = any(map(recipe.get, ("lhs", "rhs", "per_item", "then")))
    by_confidence = _by_confidence(rules, common)
    sort = "confidence" if by_confidence else rules.sort or scoring.sort
    # Any other column has put the rules in their order already.
    order = None
    if by_confidence or "sorted_by" in recipe:
        order = "score ASC" if recipe.get("ascending") and not by_confidence else "score DESC"
    elif sort == scoring.sort:
        order = f"{scoring.merit(sort, 'score')} DESC"
    return run.table(
        "analysis/recommend.offers",
        rows=numbered_rows(run, rules.table),
        by=rules.by,
        sort=sort,
        turned=scoring.expression(sort)
        if sort in MEASURES and not MEASURES[sort].symmetric
        else None,
        order=order,
        mirrored=rules.kind == "pairs" and symmetric and not directed,
        common=common,
        reach=reach,
        single=rules.kind == "pairs",
    )


def _best(run: Run, matches: Table, candidates: Table, words: Table, top: int) -> Table:
    """basket, and its `candidates` as a list, best first."""
    settled, reach = [], top + _SPARE_CANDIDATES
    while True:
        horizons = run.table(
            "analysis/recommend.horizons",
            matches=matches,
            candidates=candidates,
            reach=reach,
            none_beyond=candidates.rows + 1,
        )
        best = run.table(
            "analysis/recommend.best",
            matches=matches,
            candidates=candidates,
            horizons=horizons,
            words=words,
            reach=reach,
            top=top,
        )
        short = run.table(
            "analysis/recommend.unsettled",
            horizons=horizons,
            best=best,
            none_beyond=candidates.rows + 1,
            top=top,
        )
        settled.append(run.view("analysis/recommend.among", rows=best, baskets=short, wanted=False))
        if not short.rows:
            return run.union(*settled)
        matches = run.table("analysis/recommend.among", rows=matches, baskets=short, wanted=True)
        reach *= _FURTHER
