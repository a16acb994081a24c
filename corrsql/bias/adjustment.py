"""Decides what to adjust for: the columns given, else those discovered, else those assumed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from corrsql.bias.discovery import Discovery
from corrsql.bias.screening import screen
from corrsql.bias.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run

# Assumed covariates are added while more than this share of the rows can be matched.
LEAST_MATCHED_SHARE = 0.5
# Exact values replace bins if they match at least this share of the rows that the bins match.
_EXACT_MATCH_SHARE = 0.9


@dataclass
class Adjustment:
    basis: Literal["given", "discovered", "assumed"] = "given"
    covariates: list[Variable] = field(default_factory=list)
    # For each outcome. None where its causes were not found.
    mediators: list[list[Variable] | None] = field(default_factory=list)
    # Columns tied to the treatment that would have left too few rows to compare.
    unmatched: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    # Those left out because they all but fix the treatment.
    inseparable: list[str] = field(default_factory=list)
    # The columns that were cut into ranges, for discovery or for matching.
    binned: list[str] = field(default_factory=list)

    @property
    def all_mediators(self) -> list[Variable]:
        by_name = {each.name: each for found in self.mediators for each in found or ()}
        return list(by_name.values())


def choose(run: Run, study: Study) -> Adjustment:
    chosen = Adjustment(
        covariates=study.covariates or [], mediators=[study.mediators] * len(study.outcomes)
    )
    searched: Sequence[Variable] = ()
    if study.covariates is None or study.mediators is None:
        searched = _discover(run, study, chosen)
    chosen.covariates = _exact_where_possible(run, study, [], chosen.covariates)
    chosen.mediators = [
        found and _exact_where_possible(run, study, chosen.covariates, found)
        for found in chosen.mediators
    ]
    used = (*searched, *chosen.covariates, *chosen.all_mediators)
    chosen.binned = list(dict.fromkeys(each.name for each in used if each.cuts))
    return chosen


def _discover(run: Run, study: Study, chosen: Adjustment) -> Sequence[Variable]:
    """Fill in what was not given, and return the columns searched."""
    given = [*(study.covariates or ()), *(study.mediators or ())]
    screened = screen(
        run,
        study.rows,
        study.treatment,
        study.outcomes,
        [*study.context, *given],
        study.candidates,
        alpha=study.request.alpha,
        seed=study.request.seed,
    )
    discovery = screened.discovery
    chosen.left_out = study.left_out | screened.left_out
    chosen.inseparable = screened.inseparable
    if study.covariates is None:
        _find_covariates(run, study, discovery, chosen)
    if study.mediators is None:
        accounted_for = {study.treatment, *study.context, *chosen.covariates}
        chosen.mediators = [
            [each for each in parents if each not in accounted_for] if parents else None
            for parents in map(discovery.parents, study.outcomes)
        ]
    return [each for each in discovery.variables if each not in study.outcomes]


def _find_covariates(run: Run, study: Study, discovery: Discovery, chosen: Adjustment) -> None:
    parents = discovery.parents(study.treatment)
    related = parents or discovery.boundary(study.treatment)
    found = [each for each in related if each in study.candidates]
    found = discovery.by_strength(study.treatment, found)
    if parents or not found:
        chosen.basis, chosen.covariates = "discovered", found
    else:
        chosen.basis, chosen.covariates = "assumed", _while_matched(run, study, found)
        chosen.unmatched = [each.name for each in found if each not in chosen.covariates]


def _while_matched(run: Run, study: Study, strongest_first: list[Variable]) -> list[Variable]:
    """As many as can be adjusted for together, and the strongest if none can."""
    kept: list[Variable] = []
    together = True
    for each in strongest_first:
        share = _matched_share(run, study, [*kept, each])
        if share.together > LEAST_MATCHED_SHARE:
            kept.append(each)
        elif share.pairwise > LEAST_MATCHED_SHARE and not (kept and together):
            # No block holds every value, but each can still be compared with the reference.
            kept.append(each)
            together = False
    return kept or strongest_first[:1]


def _exact_where_possible(
    run: Run, study: Study, beside: list[Variable], variables: list[Variable]
) -> list[Variable]:
    """Bins leave some confounding within each, so match on exact values where that costs little."""
    if not any(each.cuts for each in variables):
        return variables
    binned = _matched_share(run, study, [*beside, *variables])
    for position, each in enumerate(variables):
        if each.cuts and not each.is_continuous:
            trial = [*variables[:position], each.unbinned(), *variables[position + 1 :]]
            shares = zip(_matched_share(run, study, [*beside, *trial]), binned, strict=True)
            if all(
                exact >= _EXACT_MATCH_SHARE * rough
                and (exact > LEAST_MATCHED_SHARE or rough <= LEAST_MATCHED_SHARE)
                for exact, rough in shares
            ):
                variables = trial
    return variables


def _matched_share(run: Run, study: Study, covariates: Sequence[Variable]) -> Any:
    return run.row(
        "bias/matching.matched_share",
        rows=study.numbered,
        covariates=covariates,
        reference=study.reference,
        min_block=study.request.min_block,
    )
