"""Leaves out the columns whose ties to the others are logical, and would mislead discovery."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from corrsql.bias.discovery.markov import Discovery
from corrsql.bias.independence.counts import Counts
from corrsql.bias.independence.tester import Tester
from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

# A column nearly determines the treatment if it leaves no more than this share of its entropy:
# for two equal groups, if it misplaces one row in 200.
_NEARLY_DETERMINED = 0.045


@dataclass(frozen=True)
class Screened:
    discovery: Discovery
    # Names, with the reason for each.
    left_out: dict[str, str]
    # Those of them that all but fix the treatment.
    inseparable: list[Variable]


def screen(
    run: Run,
    rows: Table,
    treatment: Variable,
    outcomes: Sequence[Variable],
    fixed: Sequence[Variable],
    candidates: Sequence[Variable],
    *,
    alpha: float,
    seed: int,
) -> Screened:
    """Prepare discovery among the candidates that are fit for it. The others named always stay."""
    reasons = {each: why for each in candidates if (why := each.why_unfit)}

    def remaining() -> list[Variable]:
        return [each for each in candidates if each not in reasons]

    inseparable = []
    for target in (treatment, *outcomes):
        for each in _thresholds(run, rows, target, remaining()):
            reasons[each] = f"determines {target.name}"
            inseparable += [each] if target is treatment else []

    named = [treatment, *outcomes, *fixed]
    counts = Counts(run, rows, [*named, *remaining()])
    determiners = _determiners(counts, treatment, remaining())
    reasons |= _copies(counts, named, remaining())
    for each in determiners:
        reasons.setdefault(each, f"nearly determines {treatment.name}")

    return Screened(
        Discovery(Tester(counts, seed), [*named, *remaining()], alpha),
        {each.name: reasons[each] for each in candidates if each in reasons},
        [*inseparable, *determiners],
    )


def _thresholds(
    run: Run, rows: Table, target: Variable, candidates: Sequence[Variable]
) -> list[Variable]:
    """The columns that give the target by a threshold, which their bins would blur."""
    binned = [each for each in candidates if each.cuts]
    if not binned or sum(text is not None for text in target.commonest) != 2:
        return []
    found = run.row("bias/discovery/profile.thresholds", rows=rows, target=target, columns=binned)
    return [each for each, separates in zip(binned, found, strict=True) if separates]


def _copies(
    counts: Counts, named: Sequence[Variable], candidates: Sequence[Variable]
) -> dict[Variable, str]:
    """The candidates that are one-to-one with a named variable or an earlier candidate."""
    variables = [*named, *candidates]
    alone = dict(zip(variables, counts.entropies([each] for each in variables), strict=True))
    suspects = [
        (earlier, each)
        for position, each in enumerate(candidates, len(named))
        for earlier in variables[:position]
        if alone[earlier].cells == alone[each].cells
        and math.isclose(alone[earlier].nats, alone[each].nats, abs_tol=1e-9)
    ]
    copies: dict[Variable, str] = {}
    for (earlier, each), joint in zip(suspects, counts.entropies(suspects), strict=True):
        if joint.cells == alone[each].cells:
            copies.setdefault(each, f"one-to-one with {earlier.name}")
    return copies


def _determiners(
    counts: Counts, treatment: Variable, candidates: Sequence[Variable]
) -> list[Variable]:
    (whole,) = counts.entropies([[treatment]])
    alone = counts.entropies([each] for each in candidates)
    joint = counts.entropies([each, treatment] for each in candidates)
    return [
        each
        for each, before, after in zip(candidates, alone, joint, strict=True)
        if whole.cells > 1 and after.nats - before.nats <= _NEARLY_DETERMINED * whole.nats
    ]
