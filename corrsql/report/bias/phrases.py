"""Names, values and figures, as the account's sentences spell them."""

import math
from collections.abc import Iterable
from typing import Any

from corrsql.bias.query.study import Study
from corrsql.bias.variables import Variable
from corrsql.engine import Run

_MOST_NAMES = 8


def rows_for_prose(run: Run, study: Study, template: str, **parameters: Any) -> list[Any]:
    return run.rows(template, groups=study.groups, context=study.context, **parameters)


def listed(words: list[str]) -> str:
    if len(words) > _MOST_NAMES:
        words = [*words[: _MOST_NAMES - 1], f"{len(words) - _MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def names_of(variables: Iterable[Variable]) -> str:
    return listed([each.name for each in variables])


def group(study: Study, arm: int) -> str:
    return value_of(study, study.arms[arm])


def value_of(study: Study, text: str) -> str:
    """A treatment value. One that means nothing alone, such as 1, comes with its column's name."""
    treatment = study.treatment
    if study.is_trend:
        return f"{text} {treatment.name}"
    speaks = any(map(str.isalpha, text)) and treatment.type != "BOOLEAN" and text != "NULL"
    return text if speaks else f"{treatment.name} {text}"


def label(covariate: Variable | None, row: Any) -> str:
    """The name of one of a covariate's groups."""
    if not (covariate and covariate.cuts):
        return str(row.value)
    is_null = row.place is None or row.place != row.place
    return "NULL" if is_null else covariate.labels[int(row.place)]


def labels(covariate: Variable, rows: list[Any]) -> str:
    """The same of several groups. Ranges that follow each other are one."""
    places = sorted(int(row.place) for row in rows if covariate.cuts and row.place is not None)
    if places and len(rows) == len(places) == places[-1] - places[0] + 1 <= len(covariate.cuts):
        return covariate.span(places[0], places[-1])
    return " or ".join(label(covariate, row) for row in rows)


def where(study: Study, values: list[str]) -> str:
    """A context, to follow a noun. Nothing if the query has none."""
    pairs = [f"{each.name} is {value}" for each, value in zip(study.context, values, strict=True)]
    return f" where {listed(pairs)}" if pairs else ""


def estimate(row: Any, kind: str, label: str = "") -> str:
    """A comparison's naive, total or direct difference, with its interval."""
    difference, low, high = (getattr(row, kind + end) for end in ("", "_low", "_high"))
    if difference is None:
        return "not computed"
    if (digits := _digits(row, kind)) is None:
        return f"{difference:+.3g}"
    return f"{difference:+,.{digits}f} ({label}{low:+,.{digits}f} to {high:+,.{digits}f})"


def amount(outcome: Variable, row: Any, kind: str) -> str:
    """The size of a comparison's difference: in percentage points, for a share."""
    size, digits = abs(getattr(row, kind)), _digits(row, kind)
    if outcome.is_share:
        return f"{100 * size:.{max(1, (digits or 0) - 3)}f} points"
    return f"{size:.3g}" if digits is None else f"{size:,.{digits}f}"


def _digits(row: Any, kind: str) -> int | None:
    """The decimals that reach the second digit of the interval's half width, and no further."""
    low, high = getattr(row, f"{kind}_low"), getattr(row, f"{kind}_high")
    if low is None or not high - low > 1e-9 * abs(high):
        return None
    return max(0, 1 - math.floor(math.log10((high - low) / 2)))


def percentage(share: float | None) -> str | None:
    """Never 0% or 100% by rounding."""
    if share is None:
        return None
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"
