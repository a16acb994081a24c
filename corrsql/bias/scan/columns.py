"""What each column of a scanned table can be: a treatment, an outcome, or a covariate."""

from collections.abc import Sequence
from typing import NamedTuple

from corrsql.bias.variables import Variable
from corrsql.columns.kinds import FEW_VALUES
from corrsql.columns.names import names_a_part_of_a_time
from corrsql.errors import InputError

_MOST_STRATA, _ROWS_A_STRATUM = 200, 30


class Feature(NamedTuple):
    """A column as one number: itself if it is a quantity, or else one value against another."""

    column: Variable
    value: str | None
    reference: str | None
    is_treatment: bool
    is_outcome: bool


def features_of(
    variables: Sequence[Variable], treatments: Sequence[Variable], outcomes: Sequence[Variable]
) -> list[Feature]:
    """Any column may take a part for which none is named."""
    found = []
    for each in variables:
        is_named = each in treatments or each in outcomes
        is_treatment = each in treatments or not (treatments or is_named)
        # When a thing happened is seldom what came of it.
        is_when = each.is_time or names_a_part_of_a_time(each.name)
        is_outcome = each in outcomes or not (outcomes or is_named or is_when)
        values = [text for text in each.commonest if text is not None]
        own = []
        if each.is_number and each.is_quantity and len(values) != 2 and not each.is_key:
            own = [Feature(each, None, None, is_treatment, is_outcome)] * (
                is_named or not each.is_clock
            )
        elif 2 <= len(values) <= FEW_VALUES and (each.is_impersonal or is_named):
            # As db.bias does, 1 is compared with 0, and anything else with the commonest.
            if len(values) == 2 and (each.is_number or each.type == "BOOLEAN"):
                values.sort(key=float if each.is_number else str)
            is_outcome &= len(values) == 2
            own = [Feature(each, text, values[0], is_treatment, is_outcome) for text in values[1:]]
        if each in outcomes and not any(feature.is_outcome for feature in own):
            raise InputError(
                f"An outcome must be a quantity or have two values, and {each.name!r} does not."
            )
        if each in treatments and not own:
            raise InputError(
                f"A treatment must be a quantity or have 2 to {FEW_VALUES} values, and "
                f"{each.name!r} does not."
            )
        found += [feature for feature in own if feature.is_treatment or feature.is_outcome]
    return found


def can_stratify(variable: Variable) -> bool:
    """By its ranges, or by values that each have enough rows."""
    most = max(FEW_VALUES, min(_MOST_STRATA, variable.filled / _ROWS_A_STRATUM))
    return not variable.why_unfit and (bool(variable.cuts) or variable.distinct <= most)
