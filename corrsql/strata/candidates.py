"""stratify="auto": checks each rule by every candidate, and keeps the one that moves it most."""

from collections.abc import Sequence
from typing import Any

from corrsql.columns.kinds import FEW_VALUES
from corrsql.columns.people import CROWD, is_impersonal
from corrsql.counting.rules import GivenRules
from corrsql.engine import Run, Table
from corrsql.engine.strategies import choose
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.notes import Name
from corrsql.strata.counts import Strata, Tests, count_in
from corrsql.strata.tables import Candidate
from corrsql.strata.verdicts import judge
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE

# Strata thinner than this are ids, within which even a true rule has little room for a lift.
_LEAST_BASKETS_A_STRATUM = 10
_MOST_COUPLES = 10
# Measured costs in nanoseconds: of a basket in a set's list, of a line, of a word, and of a layout.
_TO_LIST, _TO_COUNT, _TO_LAY_OUT, _TO_INTERSECT, _TO_START = 80, 25, 300, 100, 50_000_000


def check_candidates(
    transactions: Transactions, rows: Table, kind: str, min_effect: Any
) -> tuple[Table, Table, list[Candidate]]:
    """The rules' sides, each test's check with `explained_by`, and the counts behind them."""
    run, source = transactions.steps, transactions.source
    assert isinstance(run, Run)
    with run.blame(source.failure):
        baskets = run.table(
            "strata/candidates.baskets",
            lines=transactions.lines,
            shape=transactions.shape,
            strata=source.strata,
            customers=source.customer,
        )
    alone = _candidates(run, transactions, baskets)
    names, ways = list(alone), list(alone.values())
    labelled = run.table("strata/candidates.labelled", baskets=baskets, candidates=ways)
    counter = _Counter(run, transactions, rows, kind, labelled, ways)
    tried: list[Candidate] = []
    checks, sides = [], []

    def attempt(places: Sequence[int], strata: Strata, chosen: Table | None = None) -> None:
        parts, record = [names[place] for place in places], run.record
        name = " and ".join(parts)
        record.public_names[name] = " and ".join(record.public_names.get(one, one) for one in parts)
        if len(parts) > 1 and {*parts} <= {BASKET_SIZE, *record.public_values}:
            record.public_values.append(name)
        run.progress(f"Checking the strata of {name}")
        tests, counts = counter.count(places, strata, chosen)
        verdicts, counted = judge(tests, strata, counts, min_effect, len(ways))
        tried.append(Candidate(strata, counted, name))
        checks.append(verdicts)
        sides.append(tests.sides)

    def ranked() -> Table:
        return run.table(
            "strata/candidates.ranked",
            checks=checks,
            names=[one.name for one in tried],
            confounded=list(CONFOUNDED),
            min_effect=min_effect,
        )

    for place, strata in enumerate(ways):
        attempt([place], strata)
    ranking = ranked()
    twice = run.table("strata/candidates.moved_twice", ranked=ranking, min_effect=min_effect)
    for one, other in run.rows("strata/candidates.couples", twice=twice, most=_MOST_COUPLES):
        both = Strata.of(run, labelled, ways[one].columns + ways[other].columns, ways[one].by_size)
        if both.labels.rows * _LEAST_BASKETS_A_STRATUM <= transactions.totals.baskets:
            attempt(
                [one, other],
                both,
                run.view(
                    "strata/candidates.of_couple", twice=twice, sides=sides[0], one=one, other=other
                ),
            )
    chosen = run.view("strata/candidates.chosen", ranked=ranked() if twice.rows else ranking)
    return sides[0], chosen, tried


class _Counter:
    """Where the rules are rare, lists the baskets that hold each set, once for all candidates.

    Where they are common, bits are quicker, though each candidate needs them laid out again.
    """

    def __init__(
        self,
        run: Run,
        transactions: Transactions,
        rows: Table,
        kind: str,
        baskets: Table,
        ways: list[Strata],
    ) -> None:
        self._run, self._transactions, self._rows, self._kind = run, transactions, rows, kind
        self._listed: tuple[Tests, Table] | None = None
        work = run.row(
            "strata/candidates.work",
            rows=rows,
            frequencies=transactions.frequencies,
            baskets=baskets.rows,
        )
        way = choose(
            "candidates",
            lists=(work.holders + work.lines) * (_TO_LIST + len(ways) * _TO_COUNT),
            bits=len(ways) * (work.lines * _TO_LAY_OUT + work.words * _TO_INTERSECT + _TO_START),
        )
        if way == "lists":
            in_groups = run.view(
                "strata/candidates.in_groups",
                baskets=baskets,
                keys=transactions.source.keys,
                candidates=len(ways),
            )
            given = GivenRules(transactions, rows, kind, baskets=in_groups)
            tests = Tests.of(given, rows, baskets, any(strata.by_size for strata in ways))
            self._listed = (
                tests,
                run.table(
                    "strata/candidates.holders",
                    covers=tests.support.covers,
                    nodes=tests.support.nodes,
                    slots=given.slots,
                    candidates=len(ways),
                ),
            )

    def count(
        self, places: Sequence[int], strata: Strata, chosen: Table | None
    ) -> tuple[Tests, Table]:
        """As `count_in`, by the candidates in these places; of all rules, or the `chosen` ones."""
        run, rows = self._run, self._rows
        if not self._listed:
            if chosen:
                rows = run.table("strata/candidates.rows", rows=rows, chosen=chosen)
            return count_in(self._transactions, rows, self._kind, strata)
        tests, holders = self._listed
        if not chosen:
            return tests, run.table("strata/candidates.counts", holders=holders, place=places[0])
        some = tests.only(chosen, by_size=strata.by_size)
        return some, run.table(
            "strata/candidates.counts_by_both",
            holders=holders,
            nodes=some.nodes(),
            baskets=strata.baskets,
            places=places,
        )


def _candidates(run: Run, transactions: Transactions, baskets: Table) -> dict[str, Strata]:
    """By name, the size first. With nothing to try, all of a group's baskets are one stratum."""
    source = transactions.source
    profiles = run.rows("strata/candidates.profiles", baskets=baskets, strata=source.strata)
    found = {profile.name: profile for profile in profiles}
    whole, candidates, thin = found["grp"], {}, []
    # Records differ in size only by their missing values, which tells of no appetite.
    if source.by_size and whole.sizes > whole.strata and 4 * whole.spread > whole.mean_size - 1:
        candidates[BASKET_SIZE] = Strata.of(run, baskets, [], by_size=True)
    for alias, name in zip(source.strata, source.stratum_names, strict=True):
        column = found[alias]
        if column.varies or column.strata == whole.strata:
            continue
        # Where a column all but fixes the size, the items crowd each other out of its strata.
        gives_size = (
            BASKET_SIZE in candidates
            and 2 * column.strata > whole.sizes
            and 4 * column.spread < min(whole.spread, whole.mean_size)
        )
        if column.strata * _LEAST_BASKETS_A_STRATUM > whole.baskets:
            thin.append(name)
        elif not gives_size:
            candidates[name] = Strata.of(run, baskets, [alias], by_size=False)
    run.note("tried" if candidates else "nothing_tried", columns=list(map(Name, candidates)))
    if thin:
        run.note("too_thin", columns=list(map(Name, thin)))
    for alias, name in zip(source.strata, source.stratum_names, strict=True):
        if name in candidates and _may_be_handed_on(run, baskets, alias, name, source.customer):
            run.record.public_values.append(name)
    return candidates or {"nothing": Strata.of(run, baskets, [], by_size=False)}


def _may_be_handed_on(run: Run, baskets: Table, column: str, name: str, customers: bool) -> bool:
    step, most = "strata/candidates.values", FEW_VALUES + 1
    values = run.rows(step, baskets=baskets, column=column, customers=customers, most=most)
    are_shared = not any(0 < each.customers < CROWD for each in values)
    return are_shared and is_impersonal(name, [each.value for each in values])
