"""Whether it is chance that one run lacks a rule which another has.

A rule near a threshold comes and goes by luck. So it is counted in the baskets of the run that
lacks it. If those are gone, its absence counts only where no luck could explain it.
"""

from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

from corrsql.analysis.recounting import as_mined, strata_of
from corrsql.counting.rules import GivenRules, numbered_rows, placed_rows
from corrsql.engine import Output, Run, Table
from corrsql.measures import Scoring
from corrsql.measures.ranking import Ranking
from corrsql.measures.registry import SHRUNK, formula_sql
from corrsql.parameters import MIN_EFFECT
from corrsql.recipe import Role, displayed, with_role
from corrsql.strata.check import Check


class Absences(NamedTuple):
    # corrsql_rule, and the rule's 2x2 table in the other run's baskets, with any adjusted figures.
    recounted: Table | None = None
    # corrsql_rule, of those that the other run would have listed if nothing had changed.
    missed: Table | None = None
    unjudged: int = 0
    # How many were judged by the other run's list alone.
    inferred: int = 0


def explain(
    run: Run, lister: Output, lone: Table, other: Output, level: float, checked: bool
) -> Absences:
    """`lone` has the numbered rows of `lister` that `other` lacks, with their clustering.

    If both runs were `checked`, so are the rules that are counted again.
    """
    ours, theirs = displayed(lister.record.recipe), displayed(other.record.recipe)
    if not lone.rows or with_role(ours, Role.MEANING) != with_role(theirs, Role.MEANING):
        return Absences(unjudged=lone.rows)
    # Without a fingerprint, an edited source could pass for the one that was mined.
    if "then" not in theirs and other.record.fingerprint:
        with as_mined(run, other, strata_of(other) if checked else None) as mined:
            if mined:
                rules = run.table("analysis/absences.sides", lone=lone, by=lister.by)
                rows = placed_rows(run, replace(lister, table=rules, by=other.by), mined)
                tables = GivenRules(mined, rows, lister.kind).recounted(rows)
                estimates = (
                    Check(mined, MIN_EFFECT).estimates(tables, lister.kind) if checked else None
                )
                return Absences(
                    recounted=run.table(
                        "analysis/absences.recounted",
                        rules=numbered_rows(run, rules),
                        tables=tables,
                        estimates=estimates,
                    )
                )
    scoring = Scoring.of_result(run, other)
    if (
        any(with_role(theirs, Role.OPAQUE).values())
        or with_role(ours, Role.SCOPE) != with_role(theirs, Role.SCOPE)
        or theirs.get("measure") in (*SHRUNK, *["ic025"] * ("stratify" in theirs))
        or scoring.sort in SHRUNK
        or (theirs.get("top") and ("sorted_by" in theirs or scoring.sort != other.sort))
    ):
        return Absences(unjudged=lone.rows)
    # A refined result's threshold is still on the measure that it was mined by.
    scoring = replace(scoring, sort=theirs.get("measure", scoring.sort))
    return Absences(missed=_missed(run, lone, other, scoring, level), inferred=lone.rows)


def _missed(run: Run, lone: Table, other: Output, scoring: Scoring, level: float) -> Table:
    recipe = other.record.recipe
    listed = run.view("analysis/absences.counts", rows=other.table, by=other.by)
    cuts = run.table(
        "analysis/absences.cuts",
        rated=scoring.rate(run, listed),
        by=other.by,
        top=recipe.get("top"),
        baskets=other.record.baskets,
    )
    z = -NormalDist().inv_cdf(max(level / 2, 1e-300))
    extremes = run.table("analysis/absences.extremes", lone=lone, cuts=cuts, by=other.by, z=z)
    ranking = Ranking(run, scoring, threshold=recipe.get("threshold"))
    return run.table(
        "analysis/absences.missed",
        rated=scoring.rate(run, extremes),
        recipe=recipe,
        of_pairs=other.kind == "pairs",
        negative=scoring.negative,
        least_merit=ranking.least_merit if "threshold" in recipe else None,
        log_p=formula_sql("log_fisher_p", negative=scoring.negative),
    )
