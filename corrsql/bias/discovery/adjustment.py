"""Decides what to adjust for: the columns given, else those discovered, else those assumed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from corrsql.bias.discovery.association import Associations
from corrsql.bias.discovery.markov import Discovery
from corrsql.bias.discovery.screening import screen
from corrsql.bias.models.sample import Sample
from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run

# Once the groups are known to differ, further columns join those assumed on lighter evidence.
_LENIENT = 0.05
_CLEAR = 1e-4


@dataclass
class Adjustment:
    basis: Literal["given", "discovered", "assumed"] = "given"
    covariates: list[Variable] = field(default_factory=list)
    # For each outcome. None where they were neither given nor found.
    mediators: list[list[Variable] | None] = field(default_factory=list)
    # Columns that are not adjusted for, and still predict both the treatment and an outcome.
    omitted: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    # Those left out because they all but fix the treatment, though they predict an outcome too.
    inseparable: list[str] = field(default_factory=list)
    # The columns that discovery cut into ranges.
    binned: list[str] = field(default_factory=list)
    # The other columns that were looked at, for covariates or for any that were omitted.
    searched: list[Variable] = field(default_factory=list)
    # The covariates that some rows lack, and that predict both the treatment and an outcome.
    gaps: list[Variable] = field(default_factory=list)

    @property
    def all_mediators(self) -> list[Variable]:
        by_name = {each.name: each for found in self.mediators for each in found or ()}
        return list(by_name.values())


def choose(run: Run, study: Study, sample: Sample) -> Adjustment:
    chosen = Adjustment(
        covariates=study.covariates or [],
        mediators=[study.mediators] * len(study.outcomes),
        left_out=study.left_out,
    )
    if study.covariates is None:
        _discover(run, study, sample, chosen)
    elif chosen.covariates:
        chosen.searched = [each for each in study.candidates if not each.why_unfit]
        found = _confounders(study, sample, chosen.covariates, chosen.searched)
        chosen.omitted = [each.name for each in found]
    if study.cluster_basis == "runs" and study.covariates != []:
        chosen.inseparable += [each.name for each in study.cluster if each.name in study.sources]
    if lacking := [each for each in chosen.covariates if each.has_nulls]:
        links = Associations(
            study, sample, [each for each in chosen.covariates if each not in lacking]
        )
        chosen.gaps = [each for each in lacking if max(links.of(each)) <= _LENIENT]
    return chosen


def _discover(run: Run, study: Study, sample: Sample, chosen: Adjustment) -> None:
    surveyed = study.request.surveyed
    screened = screen(
        run,
        run.view("bias/query/study.unweighted", rows=study.rows) if surveyed else study.rows,
        study.treatment,
        study.outcomes,
        [*study.context, *(study.mediators or ())],
        study.candidates,
        alpha=study.request.alpha,
        seed=study.request.seed,
    )
    discovery = screened.discovery
    candidates = [each for each in study.candidates if each in discovery.variables]
    chosen.searched = candidates
    chosen.left_out = screened.left_out | study.left_out
    links = Associations(study, sample)
    chosen.inseparable = [
        each.name
        for each in screened.inseparable
        # Anything may change with time. And any name or label of a cluster fixes the treatment.
        if each.is_time
        or (
            (each.is_quantity or not study.cluster)
            and links.of(each).outcome <= study.request.alpha
        )
    ]
    if study.is_clustered:
        # Counting takes each row for equal, new evidence. So a cluster's traits, and all of a
        # survey's columns, are left to regression.
        traits = [each for each in candidates if surveyed or links.is_a_trait(each)]
        discovery.variables = [each for each in discovery.variables if each not in traits]
    if not study.is_trend:
        chosen.binned = [each.name for each in candidates if each.cuts]
    chosen.basis, chosen.covariates = _find_covariates(study, sample, discovery, candidates)
    if study.mediators is None and chosen.basis == "discovered" and not study.is_trend:
        accounted_for = {study.treatment, *study.context, *chosen.covariates}
        chosen.mediators = [
            [each for each in parents if each not in accounted_for] if parents else None
            for parents in map(discovery.parents, study.outcomes)
        ]


def _find_covariates(
    study: Study, sample: Sample, discovery: Discovery, candidates: list[Variable]
) -> tuple[Literal["discovered", "assumed"], list[Variable]]:
    """The treatment's parents, if the data shows them and they are enough."""
    # The two halves of an exposure would hide from HypDB what depends on the rest of it.
    boundary = [] if study.is_trend else discovery.boundary(study.treatment)
    is_whole = study.treatment not in discovery.cut_short or not _outside(
        study, sample, boundary, candidates
    )
    parents = discovery.parents(study.treatment) if boundary and is_whole else []
    related = parents or boundary
    found = discovery.by_strength(study.treatment, [each for each in related if each in candidates])
    others = [each for each in candidates if each not in found]
    if parents:
        effects = _effects(study, sample, found, others)
        others = [each for each in others if each not in effects]
        if not _confounders(study, sample, found, others):
            return "discovered", found
    elif not found and not _predict_treatment(study, sample, others):
        return "discovered", []
    return "assumed", _completed(study, sample, found, others) or others


def _outside(
    study: Study, sample: Sample, boundary: list[Variable], candidates: list[Variable]
) -> bool:
    """Whether a further column clearly predicts both, so that the boundary is not whole."""
    links = Associations(study, sample, [each for each in boundary if each in candidates])
    return any(max(links.of(each)) <= _CLEAR for each in candidates if each not in boundary)


def _predict_treatment(study: Study, sample: Sample, columns: list[Variable]) -> bool:
    alpha, plain = study.request.alpha, Associations(study, sample)
    if any(plain.of(each).treatment <= alpha / 2 / len(columns) for each in columns):
        return True
    return Associations.refined(study, sample, [], columns).imbalance(columns) <= alpha


def _effects(
    study: Study, sample: Sample, parents: list[Variable], others: list[Variable]
) -> set[Variable]:
    """The columns that a parent reaches only through the treatment, so they come after it."""
    found = set()
    for parent in parents:
        links = Associations(study, sample, [each for each in parents if each is not parent])
        for each in others:
            without, beside = links.dependence(parent, each)
            if without <= _CLEAR and beside > max(study.request.alpha / 10, without**0.25):
                found.add(each)
    return found


def _confounders(
    study: Study, sample: Sample, given: Sequence[Variable], others: Sequence[Variable]
) -> list[Variable]:
    """Those of the others that predict both the treatment and an outcome, alone or together."""
    if not others:
        return []
    links, alpha = Associations.refined(study, sample, given, others), study.request.alpha
    alone = {each: links.of(each) for each in others}
    strict = alpha / len(others)
    if found := [each for each, ps in alone.items() if max(ps) <= alpha and min(ps) <= strict]:
        return sorted(found, key=lambda each: max(alone[each]))
    if max(links.together(others)) > alpha:
        return []
    likely = [
        each for each, ps in alone.items() if ps.outcome <= _LENIENT or links.is_in_a_product(each)
    ]
    return likely or list(others)


def _completed(
    study: Study, sample: Sample, found: list[Variable], others: list[Variable]
) -> list[Variable]:
    """With every column that predicts an outcome.

    One whose link with the treatment is too weak to see can still confound, and one that has
    none does no harm. A code must show both links, since it costs many rows to hold level.
    """
    alpha, found = study.request.alpha, list(found)
    strict = alpha / max(1, len(others))
    links, given_all = Associations(study, sample), not found
    while others:
        alone = {each: links.of(each) for each in others}
        more = [
            each
            for each, ps in alone.items()
            if max(ps) <= alpha or (ps.outcome <= strict and not each.is_large_code)
        ]
        found += sorted(more, key=alone.__getitem__)
        links = Associations(study, sample, found)
        others = [each for each in others if each not in more]
        if not more and given_all:
            break
        given_all = True
    # What is left can confound only by a product, or by many faint links that lean one way.
    while others := [each for each in others if each not in found and not each.is_large_code]:
        links = Associations.refined(study, sample, found, others)
        if max(links.together(others)) > _LENIENT:
            break
        found += list(filter(links.is_in_a_product, others)) or others
    return found
