"""The account that `findings` gives of what it set aside, and why."""

from collections.abc import Sequence

from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.notes import Name, Note, Public
from corrsql.plans.finishing import RankedRows
from corrsql.plans.sifting import Sieve
from corrsql.strata import check
from corrsql.strata.breakdown import BREAKDOWN, breakdown_of
from corrsql.strata.tables import renumbered, tables_to_save
from corrsql.transactions.lines import BASKET_SIZE, Lines
from corrsql.transactions.sequences import with_plain_names

_TEMPTING_SHOWN = 5
# A factor nearer 1 than this is not worth a word.
_LEAST_NOTABLE = 1.05


def tempting(run: Run, judged: RankedRows) -> dict[str, Table]:
    """The confounded rules that looked best, with their strata and factors."""
    if not judged.strata:
        return {}
    source = judged.transactions.source
    aside = run.table(
        "plans/sifting.tempting",
        limit=_TEMPTING_SHOWN,
        judged=judged.rows,
        confounded=list(CONFOUNDED),
        cause=_named(source),
    )
    if not aside.rows:
        return {}
    table = run.table(
        "plans/result.public",
        rows=with_plain_names(run, aside, judged.kind) if source.unpaired else aside,
        group_columns=source.group_columns,
        sides=["lhs", "rhs"],
        columns=[*judged.scoring.columns, *check.columns(source)],
        placed=True,
        ties=None,
    )
    strata = renumbered(run, judged.strata, aside)
    rules = Output(judged.kind, table, by=tuple(source.by_names), strata=strata)
    extras = {SET_ASIDE: table, f"{SET_ASIDE}_strata": tables_to_save(run, rules)}
    if strata.factors:
        extras[f"{SET_ASIDE}_{BREAKDOWN}"] = breakdown_of(run, rules, {}, None)
    return extras


def account(run: Run, sieve: Sieve, judged: RankedRows, output: Output) -> list[Note]:
    if not sieve.searches[0].found:
        return [sieve.searches[0].lattice.why_no_rules(run)]
    source, fallen, causes = judged.transactions.source, sieve.fallen.copy(), []
    for fate, blamed, sets in run.rows(
        "plans/sifting.fates", judged=judged.rows, confounded=list(CONFOUNDED), cause=_named(source)
    ):
        fallen[fate] += sets
        causes += [(_cause(source, blamed), sets)] * (fate == "confounded")
    sets, found, shown = fallen.total(), fallen.pop("found", 0), output.table.rows
    least, *further = sieve.least_counts
    sifted = Note(
        "sifted",
        sets=sets,
        least_count=least,
        longer=Note("longer_from", least_count=further[0]) if further > [least] else Public(),
        found=found,
        best=Note("the_best", shown=shown) if shown < found else Public(),
        searched=sieve.searches[-1].test.searched(run),
    )
    del fallen["confounded"]
    notes = [sifted, *[Note("set_aside", sets=dict(+fallen))] * bool(+fallen)]
    if causes:
        notes += [Note("confounders", causes=_commonest(causes)), *_examples(run, source, output)]
    return notes


def _commonest(causes: list[tuple[list[Name], int]]) -> list[tuple[Sequence[str], int]]:
    """There may be hundreds of third items, so they are counted as one cause."""
    thirds = [each for each in causes if each[0][0].startswith("item ")]
    merged = (
        [([Public("a third item")], sum(sets for _, sets in thirds))] if len(thirds) > 1 else thirds
    )
    return sorted(
        [*(each for each in causes if each not in thirds), *merged], key=lambda each: -each[1]
    )


def _examples(run: Run, source: Lines, output: Output) -> list[Note]:
    aside, factors = output.extras[SET_ASIDE], output.extras.get(f"{SET_ASIDE}_{BREAKDOWN}")
    step, by = "plans/sifting.notable", source.by_names
    parts = (
        run.rows(step, tempting=aside, factors=factors, by=by, least=_LEAST_NOTABLE)
        if factors
        else []
    )
    return [
        Note(
            "tempting",
            lhs=list(map(Public, row.lhs)),
            rhs=list(map(Public, row.rhs)),
            verdict=Public(row.verdict),
            cause=_cause(source, row.cause),
            lift=row.lift,
            adjusted_lift=row.adjusted_lift,
            factors=[([Name(part.cause)], part.factor) for part in parts if part.place == row.place]
            if factors
            else [(_cause(source, row.cause), row.lift / row.adjusted_lift)]
            if row.adjusted_lift
            else [],
        )
        for row in run.rows("plans/sifting.named", tempting=aside, cause=_named(source))
    ]


def _named(source: Lines) -> str | None:
    """Where the strata were named, they are the one cause."""
    return None if source.auto else "named"


def _cause(source: Lines, blamed: str) -> list[Name]:
    named = [*source.stratum_names, *[BASKET_SIZE] * source.by_size]
    return list(map(Name, [blamed] if source.auto else named))
