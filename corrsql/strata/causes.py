"""stratify="auto": decides which columns and periods are causes, and says why others are not."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from corrsql.columns.kinds import FEW_VALUES, is_number
from corrsql.columns.names import names_a_code, names_a_setting
from corrsql.columns.people import CROWD, is_impersonal, names_a_person
from corrsql.engine import Run, Table
from corrsql.notes import Name
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE

CUSTOMER = "customer"
# So many baskets make a well filled stratum.
AMPLE_COMPANY = 10
_STEP = "strata/causes"
_RANGES = 20
_SAMPLED_LINES, _SAMPLED_LINES_AN_ITEM = 120_000, 6
# As shares of the baskets: an export's few stray lines; those that must share a value with another
# basket; and those from which on one of hundreds of values stands for "unknown", as a guest does.
_STRAYS, _LEAST_COMPANY, _PLACEHOLDER, _MANY_VALUES = 0.01, 0.1, 0.05, 100
# With fewer items than this, a basket's size tells mostly of the rule's own.
_LEAST_ITEMS_FOR_SIZE = 6
# As shares of a column's variance: enough to suspect that it follows from the items; the least that
# must come from which items they are; and enough to say that it only restates them.
_MUCH, _SOME, _NEARLY_ALL = 0.35, 0.05, 0.95
_AMPLE_ROOM = 1.1


@dataclass(frozen=True)
class Cause:
    name: str
    # Its column in the baskets, the column of the lines that it comes from, and any period of that.
    alias: str
    column: str
    period: str | None = None
    is_number: bool = False
    is_flag: bool = False
    # The rest comes from its profile. Strata are its values in each group.
    strata: int = 0
    is_quantity: bool = False
    in_ranges: bool = False
    # The codes of its commonest value, and of one that stands for "unknown".
    commonest: int | None = None
    unknown: int | None = None


@dataclass(frozen=True)
class Causes:
    # grp, the keys, size, band, weight, and each cause's value; and a sample, with `draw`.
    baskets: Table
    sample: Table
    by_size: bool
    # From the coarsest to the finest.
    tried: list[Cause]
    groups: int
    too_thin: list[str]


def find_causes(run: Run, transactions: Transactions, *, ample: bool) -> Causes:
    """With `ample`, only those whose strata are well filled."""
    source, candidates = transactions.source, _candidates(run, transactions)
    with run.blame(source.failure):
        baskets = run.table(
            f"{_STEP}.baskets",
            lines=transactions.lines,
            shape=source.shape,
            candidates=candidates,
            then=bool(source.unpaired),
        )
    sizes = run.row(
        f"{_STEP}.sizes",
        baskets=baskets,
        frequencies=transactions.frequencies,
        groups=transactions.groups,
    )
    wanted = max(_SAMPLED_LINES, _SAMPLED_LINES_AN_ITEM * transactions.totals.items)
    every = ceil(sizes.lines / wanted)
    sample = run.table(f"{_STEP}.sample", baskets=baskets, keys=source.keys, every=every)

    untried: dict[str, list[str]] = defaultdict(list)
    tried, starts = [], {}
    profiles = (
        run.rows(f"{_STEP}.profiles", baskets=baskets, candidates=candidates) if candidates else []
    )
    for profile in sorted(profiles):
        cause, why_not = _profiled(candidates[profile.place], profile, sizes.groups)
        if ample and not why_not and cause.strata * AMPLE_COMPANY > transactions.totals.baskets:
            why_not = "too_thin"
        if cause.in_ranges:
            found = run.rows(f"{_STEP}.starts", baskets=sample, column=cause.alias, count=_RANGES)
            starts[cause.alias] = [value for (value,) in found] or [0.0]
        if not why_not:
            tried.append(cause)
        elif not (cause.period and why_not == "one_value"):
            untried[why_not].append(cause.name)
    if starts:
        baskets, sample = (
            run.view(f"{_STEP}.in_ranges", baskets=each, starts=starts)
            for each in (baskets, sample)
        )
    following = _consequences(run, transactions, sample, tried)
    untried["follow"] = [cause.name for cause in following]
    tried = [cause for cause in tried if cause not in following]

    # Records differ in size only by their missing values, which tells of no appetite.
    by_size = bool(
        source.by_size
        and sizes.variance > max(sizes.mean - 1, 1e-9) / 4
        and (sizes.items >= _LEAST_ITEMS_FOR_SIZE or not tried)
    )
    if source.by_size and not by_size:
        untried["size_says_little"] = [BASKET_SIZE]
    for why, names in untried.items():
        if names:
            run.note(f"untried_{why}", columns=list(map(Name, names)))
    _hand_on(run, baskets, tried, candidates)
    tried.sort(key=lambda cause: cause.strata)
    return Causes(baskets, sample, by_size, tried, sizes.groups, untried["too_thin"])


def _candidates(run: Run, transactions: Transactions) -> list[Cause]:
    """Each further column, or each period of one that holds times; and the customer."""
    lines, types = transactions.source, run.columns(transactions.source.table)
    assert lines.source
    names, found = dict(zip(lines.strata, lines.stratum_names, strict=True)), []
    if time := lines.source.time:
        names["time"] = time
        types["time"] = "DATE" if lines.source.source.columns.get(time) == "DATE" else "TIMESTAMP"
    times = [column for column in names if "day" in _periods(types[column])]
    for column, name in names.items():
        is_column = name in lines.source.source.columns
        shown = run.engine.quoted(name) if is_column and not name.isidentifier() else name
        for period in _periods(types[column]):
            label = name if (period, types[column]) == ("day", "DATE") else f"{period}({shown})"
            run.record.public_names[label] = label if is_column else f"{period}(time)"
            # A further date, such as a birthday, may tell of one person.
            is_sale = column == "time" or (times == [column] and not names_a_person(name))
            run.record.public_values += [label] * (is_sale or period in ("weekday", "hour"))
            found.append(Cause(label, "", column, period))
        if not _periods(types[column]):
            kind = types[column]
            found.append(Cause(name, "", column, None, is_number(kind), kind == "BOOLEAN"))
    if lines.customer:
        found.append(Cause(CUSTOMER, "", "customer"))
    return [replace(cause, alias=f"cause_{place}") for place, cause in enumerate(found)]


def _periods(sql_type: str) -> tuple[str, ...]:
    if sql_type.startswith("TIMESTAMP"):
        return "weekday", "hour", "week", "day"
    return {"DATE": ("weekday", "week", "day"), "TIME": ("hour",)}.get(sql_type, ())


def _profiled(cause: Cause, profile: Any, groups: int) -> tuple[Cause, str | None]:
    """The cause as its values show it, and any reason not to try it."""
    if profile.varies > _STRAYS:
        return cause, "varies"
    if profile.strata == groups:
        return cause, "one_value"
    is_quantity = cause.is_number and (profile.fractions or not names_a_code(cause.name))
    cause = replace(cause, commonest=profile.commonest, is_quantity=is_quantity)
    if is_quantity and profile.different == 2 and not names_a_setting(cause.name):
        cause = replace(cause, is_flag=True)
    # Whole numbers that repeat may be anybody's codes, and each value lies within a range anyway.
    if is_quantity and profile.different > _RANGES and (profile.fractions or profile.company < 0.5):
        return replace(cause, strata=_RANGES * groups, in_ranges=True), None
    company = profile.company
    if profile.different > _MANY_VALUES and profile.largest > _PLACEHOLDER and not cause.period:
        cause, company = replace(cause, unknown=profile.commonest), company - profile.largest
    return replace(cause, strata=profile.strata), "too_thin" if company < _LEAST_COMPANY else None


def _consequences(
    run: Run, transactions: Transactions, sample: Table, causes: list[Cause]
) -> list[Cause]:
    """Those that follow from the items. A time, a place or a person never does."""
    suspects = [
        cause
        for cause in causes
        if not (cause.period or cause.name == CUSTOMER or names_a_setting(cause.name))
    ]
    if not suspects:
        return []
    step = "strata/consequences"
    held = run.table(
        f"{step}.held", lines=transactions.lines, sample=sample, shape=transactions.shape
    )
    targets = run.table(f"{step}.targets", sample=sample, causes=suspects)
    slopes = run.table(f"{step}.slopes", targets=targets, held=held)
    shares = run.rows(f"{step}.explained", targets=targets, held=held, slopes=slopes)
    run.drop(held, targets, slopes)
    return [suspects[each.cause] for each in sorted(shares) if _follows(each)]


def _follows(shares: Any) -> bool:
    explained = 1 - (1 - shares.by_size) * (1 - shares.by_score)
    # A cause leaves the items all their room, and an effect must take half of what it might. But a
    # threshold on the total takes too little to see, so a column that grows with the size
    # must leave them more.
    room = _AMPLE_ROOM if shares.by_size >= 2 * _SOME else 1 - shares.by_score / 2
    crowds = shares.by_score >= _SOME and shares.room < room
    return bool(max(shares.by_size, shares.alone) >= _NEARLY_ALL or (explained >= _MUCH and crowds))


def _hand_on(run: Run, baskets: Table, tried: list[Cause], candidates: list[Cause]) -> None:
    """Lists the columns whose values may leave in a page or a published copy."""
    customer = next((cause.alias for cause in candidates if cause.column == "customer"), None)
    for cause in tried:
        if cause.period or cause.alias == customer:
            continue
        step, most = f"{_STEP}.values", FEW_VALUES + 1
        values = run.rows(step, baskets=baskets, column=cause.alias, customer=customer, most=most)
        are_shared = not any(0 < each.customers < CROWD for each in values)
        if are_shared and is_impersonal(cause.name, [each.value for each in values]):
            run.record.public_values.append(cause.name)
