"""stratify="auto": checks each rule by every candidate, and keeps the one that moves it most."""

from typing import Any

from corrsql.counting.rules import GivenRules
from corrsql.engine import Run, Table
from corrsql.report.blocks import CONFOUNDED
from corrsql.strata.counts import Strata, Tests
from corrsql.strata.tables import Candidate
from corrsql.strata.verdicts import judge
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE

# A column with fewer baskets to a value is an id.
_LEAST_BASKETS_A_VALUE = 3
_MOST_COUPLES = 10


def check_candidates(
    transactions: Transactions, rows: Table, kind: str, min_effect: Any
) -> tuple[Table, Table, list[Candidate]]:
    """The rules' sides, each test's check with `explained_by`, and the counts behind them."""
    run, source = transactions.steps, transactions.source
    assert isinstance(run, Run)
    with run.blame(source.failure):
        known = {"lines": transactions.lines, "strata": source.strata, **transactions.shape}
        baskets = run.table("strata/candidates.baskets", **known)
    alone = _candidates(run, transactions, baskets)
    names, ways = list(alone), list(alone.values())
    labelled = run.table("strata/candidates.labelled", baskets=baskets, candidates=ways)
    known = {"baskets": labelled, "keys": source.keys, "candidates": len(ways)}
    given = GivenRules(
        transactions, rows, kind, baskets=run.view("strata/candidates.in_groups", **known)
    )
    tests = Tests.of(given, rows, baskets, any(strata.by_size for strata in ways))
    # The baskets that hold each set are listed once, and counted by each candidate.
    holders = run.table(
        "strata/candidates.holders", slots=given.slots, **tests.support._asdict(), **known
    )
    checks: list[Table] = []
    tried: list[Candidate] = []

    def attempt(name: str, some: Tests, strata: Strata, counts: Table) -> None:
        run.progress(f"Checking the strata of {name}")
        verdicts, counted = judge(some, strata, counts, min_effect, len(ways))
        checks.append(verdicts)
        tried.append(Candidate(strata, counted, name))

    def ranked() -> Table:
        known = {"names": [one.name for one in tried], "confounded": list(CONFOUNDED)}
        return run.table("strata/candidates.ranked", checks=checks, min_effect=min_effect, **known)

    for place, strata in enumerate(ways):
        counts = run.table("strata/candidates.counts", holders=holders, place=place)
        attempt(names[place], tests, strata, counts)
    ranking = ranked()
    twice = run.table("strata/candidates.moved_twice", ranked=ranking, min_effect=min_effect)
    for one, other in run.rows("strata/candidates.couples", twice=twice, most=_MOST_COUPLES):
        couple = {"one": one, "other": other}
        columns, by_size = ways[one].columns + ways[other].columns, ways[one].by_size
        moved = run.view("strata/candidates.of_couple", twice=twice, **couple)
        some = tests.only(moved, by_size=by_size)
        strata = Strata.of(run, labelled, columns, by_size)
        known = {"holders": holders, "nodes": some.nodes(), "baskets": strata.baskets, **couple}
        counts = run.table("strata/candidates.counts_by_both", **known)
        attempt(f"{names[one]} and {names[other]}", some, strata, counts)
    run.drop(holders)
    chosen = run.view("strata/candidates.chosen", ranked=ranked() if twice.rows else ranking)
    return tests.sides, chosen, tried


def _candidates(run: Run, transactions: Transactions, baskets: Table) -> dict[str, Strata]:
    """By name, the size first. With nothing to try, all of a group's baskets are one stratum."""
    source = transactions.source
    found = run.row("strata/candidates.profile", baskets=baskets, strata=source.strata)._asdict()
    candidates = {}
    if source.by_size and found["sizes"] > found["groups"]:
        candidates[BASKET_SIZE] = Strata.of(run, baskets, [], by_size=True)
    for alias, name in zip(source.strata, source.stratum_names, strict=True):
        values = found[f"{alias}_values"]
        is_useful = found["groups"] < values <= found["baskets"] / _LEAST_BASKETS_A_VALUE
        # A column that gives the size would be taken for a cause of the crowding in a basket.
        gives_size = found[f"{alias}_sizes"] == values and found["sizes"] > found["groups"]
        if is_useful and not found[f"{alias}_varies"] and not gives_size:
            candidates[name] = Strata.of(run, baskets, [alias], by_size=False)
    run.summary.notes.append(
        f"Tried as confounders: {', '.join(candidates)}."
        if candidates
        else "Nothing could be tried as a confounder: no column has one value a basket and "
        "differs between them, nor does their size."
    )
    return candidates or {"nothing": Strata.of(run, baskets, [], by_size=False)}
