"""Tells ids and codes from quantities, and finds the unit to which a treatment was given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corrsql.bias.variables import Variable
from corrsql.engine import Run, Table

_LEAST_VALUES = 7
_LEAST_UNNAMED_CLUSTERS = 10
_NEARLY_AS_FEW = 1.25
# A column fixes the treatment if no more than this share of its variance is within the values.
_FIXED = 0.03
# Neighbouring codes differ as much as any two, which is 1. Neighbouring quantities give about 0.
_ROUGH = 0.25


@dataclass(frozen=True)
class Identifiers:
    # Whole numbers that name things, and do not measure them.
    codes: set[Variable]
    # The columns whose repeated values fix the treatment, and those of them that are ids, with
    # the likeliest unit first.
    fixing: set[Variable]
    units: list[Variable]


def find_identifiers(
    run: Run, sample: Table, columns: Sequence[Variable], measures: Sequence[str], arms: int
) -> Identifiers:
    """`measures` are the keys of the treatment, as a number, and of the outcomes."""
    suspects = [
        each
        for each in columns
        if (each.is_integer or not each.is_number or each.is_code)
        and each.distinct >= (4 if each.is_named_as_id else _LEAST_VALUES)
    ]
    if not suspects:
        return Identifiers(set(), set(), [])
    rows = run.rows(
        "bias/discovery/profile.repeats", rows=sample, columns=suspects, measures=measures
    )
    codes, fixing, units = set(), set(), []
    for position, each in enumerate(suspects):
        found = rows[position * len(measures) : (position + 1) * len(measures)]
        if _fixes(found[0]):
            fixing.add(each)
            # Age does not make clusters by deciding who is a pensioner.
            is_id = each.is_code or not each.is_ordered or _is_rough(found[0])
            enough = 2 * arms if each.is_named_as_id else max(2 * arms, _LEAST_UNNAMED_CLUSTERS)
            units += [each] if is_id and found[0].levels >= enough else []
        elif _may_be_a_code(each) and any(map(_is_rough, found)):
            codes.add(each)
    # The coarsest unit holds the others. But a person's income is also a little coarser than the
    # person, where two earn the same.
    fewest = min((each.distinct for each in units), default=0)
    units.sort(
        key=lambda each: (
            not each.is_named_as_id,
            each.is_quantity,
            -each.distinct if each.distinct < _NEARLY_AS_FEW * fewest else each.distinct,
        )
    )
    return Identifiers(codes, fixing, units)


def _may_be_a_code(column: Variable) -> bool:
    """Amounts and hours are rough too, where they heap on a few round values."""
    is_spread = column.effective >= column.distinct / 5
    return column.is_integer and is_spread and not column.has_few_values


def _fixes(found: Any) -> bool:
    # Where nearly all rows have one treatment, a few repeats agree by chance.
    telling = found.repeats and found.repeats * min(found.variance, 0.25) >= 3
    return bool(telling and found.within <= _FIXED * found.variance)


def _is_rough(found: Any) -> bool:
    """Whether neighbouring values differ by more than chance and any smooth trend allow."""
    if found.neighbours is None or found.repeated < 0.4 * found.levels:
        return False
    noise = max(found.within, found.typical)
    margin = 6 * math.sqrt(3 / found.levels + 2 / found.repeats)
    excess = found.neighbours - noise
    return bool(excess > margin * noise and excess > _ROUGH * (found.between - noise))
