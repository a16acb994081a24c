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


def check_candidates(
    transactions: Transactions, rows: Table, kind: str, min_effect: Any
) -> tuple[Table, Table, list[Candidate]]:
    """The rules' sides, each test's check with `explained_by`, and the counts behind them."""
    run, source = transactions.steps, transactions.source
    assert isinstance(run, Run)
    with run.blame(source.failure):
        known = {"lines": transactions.lines, "strata": source.strata, **transactions.shape}
        baskets = run.table("strata/candidates.baskets", **known)
    candidates = _candidates(run, transactions, baskets)
    labelled = run.table(
        "strata/candidates.labelled",
        baskets=baskets,
        keys=source.keys,
        candidates=list(candidates.values()),
    )
    given = GivenRules(transactions, rows, kind, baskets=labelled)
    tests = Tests(given, rows, any(strata.by_size for strata in candidates.values()))
    # The baskets that hold each set are listed once, and counted by each candidate.
    holders = run.table(
        "strata/candidates.holders",
        covers=tests.support.covers,
        nodes=tests.support.nodes,
        slots=given.slots,
        candidates=len(candidates),
    )
    checks, counted = [], []
    for place, (name, strata) in enumerate(candidates.items()):
        run.progress(f"Checking the strata of {name}")
        counts = run.table("strata/candidates.counts", holders=holders, place=place)
        verdicts, tested = judge(tests, strata, counts, min_effect, len(candidates))
        checks.append(verdicts)
        counted.append(Candidate(strata, tested, name))
    chosen = run.table(
        "strata/candidates.chosen",
        checks=checks,
        names=list(candidates),
        confounded=list(CONFOUNDED),
        min_effect=min_effect,
    )
    run.drop(holders)
    return tests.sides, chosen, counted


def _candidates(run: Run, transactions: Transactions, baskets: Table) -> dict[str, Strata]:
    """By name. With nothing to try, all of a group's baskets are one stratum."""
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
