"""What `findings` tells of the sets that it set aside, and why."""

from collections import Counter
from dataclasses import replace

from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.notes import Name, Note, Public
from corrsql.plans.finishing import RankedRows, shown
from corrsql.plans.sifting import Sieve
from corrsql.strata import check
from corrsql.strata.breakdown import BREAKDOWN, breakdown_of
from corrsql.strata.tables import renumbered, tables_to_save
from corrsql.transactions.labels import as_shown, by_labels
from corrsql.transactions.lines import BASKET_SIZE, Lines

_STEP = "plans/sifting"
_TEMPTING_SHOWN = 5
# A factor nearer 1 than this is not worth a word.
_LEAST_NOTABLE = 1.05


def summary_notes(run: Run, sieve: Sieve, judged: RankedRows, output: Output) -> list[Note]:
    """The tables of the most tempting rules are added to the output's extras."""
    first, last = sieve.sifted[0], sieve.sifted[-1]
    if not first.search.found:
        return [first.search.lattice.why_no_rules(run)]
    source, fallen = judged.transactions.source, sieve.fallen.copy()
    causes: Counter[tuple[str, ...]] = Counter()
    for fate, blamed, sets in run.rows(
        f"{_STEP}.fates", judged=judged.rows, confounded=list(CONFOUNDED), cause=_named(source)
    ):
        fallen[fate] += sets
        if fate == "confounded":
            # There may be hundreds of third items, so they are counted as one cause.
            is_item = source.auto and source.is_third_item(blamed)
            causes[(Public("a third item"),) if is_item else (*_cause(source, blamed),)] += sets
    sets, found = fallen.total(), fallen.pop("found", 0)
    least, longer = first.least_count, last.least_count
    sifted = Note(
        "sifted",
        sets=sets,
        least_count=least,
        longer=Note("longer_from", least_count=longer) if longer > least else Public(),
        found=found,
        best=sieve.the_best(found, output.table.rows),
        searched=last.search.test.searched(run),
    )
    del fallen["confounded"]
    notes = [sifted, *[Note("set_aside", sets=dict(+fallen))] * bool(+fallen)]
    if causes:
        tally = [(list(names), sets) for names, sets in causes.most_common()]
        notes += [Note("confounders", causes=tally), *_tempting(run, judged, output.extras)]
    return notes


def _tempting(run: Run, judged: RankedRows, extras: dict[str, Table]) -> list[Note]:
    """The confounded rules that looked best."""
    source, named = judged.transactions.source, _named(judged.transactions.source)
    assert judged.strata
    aside = run.table(
        f"{_STEP}.tempting",
        limit=_TEMPTING_SHOWN,
        judged=judged.rows,
        confounded=list(CONFOUNDED),
        cause=named,
    )
    draft = replace(judged, rows=aside, added=check.columns(source), has_families=False)
    aside = run.stored(shown(draft))
    extras[SET_ASIDE] = run.table(
        "plans/result.public",
        rows=aside,
        group_columns=source.group_columns,
        sides=["lhs", "rhs"],
        columns=draft.columns,
        placed=True,
        ties=None,
    )
    strata = renumbered(run, judged.strata, aside)
    rules = Output(judged.kind, extras[SET_ASIDE], by=tuple(source.by_names), strata=strata)
    extras[f"{SET_ASIDE}_strata"] = tables_to_save(run, rules)
    if strata.factors:
        extras[f"{SET_ASIDE}_{BREAKDOWN}"] = breakdown_of(run, rules, {}, None)
    factors = strata.factors or run.view(
        "strata/breakdown.single", rows=numbered_rows(run, rules.table), cause=named, blamed=False
    )
    parts = run.rows(f"{_STEP}.notable", factors=factors, least=_LEAST_NOTABLE)
    labels = as_shown(run, source.labels)
    return [
        Note(
            "tempting",
            lhs=list(map(Public, by_labels(labels, row.lhs))),
            rhs=list(map(Public, by_labels(labels, row.rhs))),
            verdict=Public(row.verdict),
            cause=_cause(source, row.cause),
            lift=row.lift,
            adjusted_lift=row.adjusted_lift,
            factors=[
                (_cause(source, each.cause), each.factor)
                for each in parts
                if each.rule == row.place
            ],
        )
        for row in run.rows(f"{_STEP}.named", tempting=aside, cause=named)
    ]


def _named(source: Lines) -> str | None:
    """Where the strata were named, they are the one cause."""
    return None if source.auto else "named"


def _cause(source: Lines, blamed: str) -> list[str]:
    if source.auto:
        return [Public(blamed) if source.is_third_item(blamed) else Name(blamed)]
    return list(map(Name, [*source.stratum_names, *[BASKET_SIZE] * source.by_size]))
