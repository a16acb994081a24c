"""stratify="auto": decides which columns and periods are causes, and says why others are not."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from corrsql.columns.kinds import FEW_VALUES, is_number
from corrsql.columns.names import names_a_code, names_a_setting
from corrsql.columns.people import CROWD, is_impersonal
from corrsql.engine import Run, Table
from corrsql.notes import Name
from corrsql.strata.cause import CUSTOMER, Cause
from corrsql.strata.consequences import consequences
from corrsql.transactions.frequencies import Transactions
from corrsql.transactions.lines import BASKET_SIZE, Lines

# So many baskets make a well filled stratum.
WELL_FILLED = 10
_STEP = "strata/causes"
_RANGES = 20
_SAMPLED_LINES, _SAMPLED_LINES_AN_ITEM = 120_000, 6
# The share of baskets in which a column may vary, as it does in an export's few stray lines.
_STRAYS = 0.01
# The share of baskets that must have their value in common with another.
_LEAST_SHARED = 0.1
# Among so many values, one with this share of the baskets stands for "unknown", as a guest does.
_MANY_VALUES, _PLACEHOLDER = 100, 0.05
# With fewer items than this, a basket's size tells mostly of the rule's own.
_LEAST_ITEMS_FOR_SIZE = 6


@dataclass(frozen=True)
class Causes:
    # grp, the keys, size, band, weight, and each cause's value; and a sample, with `draw`.
    baskets: Table
    sample: Table
    by_size: Any
    # From the coarsest to the finest.
    tried: list[Cause]
    groups: int
    # The names of the others, by the reason.
    untried: dict[str, list[str]]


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
    tried, starts, times = [], {}, {}
    profiles = (
        run.rows(f"{_STEP}.profiles", baskets=baskets, candidates=candidates) if candidates else []
    )
    for profile in sorted(profiles):
        cause, why_not = _profiled(candidates[profile.place], profile, sizes.groups)
        if ample and not why_not and cause.strata * WELL_FILLED > transactions.totals.baskets:
            why_not = "too_thin"
        if cause.in_ranges:
            found = run.rows(f"{_STEP}.starts", baskets=sample, column=cause.alias, count=_RANGES)
            starts[cause.alias] = [value for (value,) in found] or [0.0]
        if cause.is_customer and cause.unknown is not None and not profile.mostly_null:
            run.note("dominant_customer", share=profile.largest)
        if not why_not:
            tried.append(cause)
        # Of a time, only the column is named, and only if none of its periods is tried.
        elif not cause.period or why_not == "too_thin":
            untried[why_not].append(cause.name)
        else:
            times[cause.column] = why_not
    for column in sorted(times.keys() - {cause.column for cause in tried}):
        untried[times[column]].append(_columns(source)[column])
    if starts:
        baskets, sample = (
            run.view(f"{_STEP}.in_ranges", baskets=each, starts=starts)
            for each in (baskets, sample)
        )
    following = consequences(run, transactions, sample, tried)
    untried["follow"] = [cause.name for cause in following]
    tried = [cause for cause in tried if cause not in following]

    # Records differ in size only by their missing values, which tells of no appetite.
    by_size = bool(
        source.by_size and sizes.differ and (sizes.items >= _LEAST_ITEMS_FOR_SIZE or not tried)
    )
    if source.by_size and not by_size:
        untried["size_says_little"] = [BASKET_SIZE]
    if source.taxonomy and len(source.taxonomy.levels) > 1:
        untried["levels"] = [BASKET_SIZE]
    for why, names in untried.items():
        if names:
            run.note(f"untried_{why}", columns=list(map(Name, names)))
    _hand_on(run, baskets, tried, candidates)
    tried.sort(key=lambda cause: cause.strata)
    return Causes(baskets, sample, by_size, tried, sizes.groups, untried)


def _columns(lines: Lines) -> dict[str, str]:
    """The lines' further columns, with their names in the source."""
    source = lines.source
    time = {"time": source.time} if source and source.time and source.is_dated else {}
    return dict(zip(lines.strata, lines.stratum_names, strict=True)) | time


def _candidates(run: Run, transactions: Transactions) -> list[Cause]:
    """Each further column, or each period of one that holds times; and the customer."""
    lines, types = transactions.source, run.columns(transactions.source.table)
    assert lines.source
    names, found = _columns(lines), []
    if time := names.get("time"):
        types["time"] = "DATE" if lines.source.source.columns.get(time) == "DATE" else "TIMESTAMP"
    for column, name in names.items():
        is_column = name in lines.source.source.columns
        shown = run.engine.quoted(name) if is_column and not name.isidentifier() else name
        for period in _periods(types[column]):
            label = name if (period, types[column]) == ("day", "DATE") else f"{period}({shown})"
            run.record.public_names[label] = label if is_column else f"{period}(time)"
            # A further date, such as a birthday, may tell of one person.
            run.record.public_values += [label] * (
                column == "time" or period in ("weekday", "hour")
            )
            found.append(Cause(label, "", column, period))
        if not _periods(types[column]):
            kind = types[column]
            found.append(Cause(name, "", column, None, is_number(kind), kind == "BOOLEAN"))
    if lines.customer:
        # A column of that name keeps it.
        name = " × ".join(lines.source.customer) if CUSTOMER in names.values() else CUSTOMER
        found.append(Cause(name, "", CUSTOMER))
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
    if is_quantity and profile.different > _RANGES and (profile.fractions or profile.shared < 0.5):
        return replace(cause, strata=_RANGES * groups, in_ranges=True), None
    shared = profile.shared
    if profile.different > _MANY_VALUES and profile.largest > _PLACEHOLDER and not cause.period:
        cause, shared = replace(cause, unknown=profile.commonest), shared - profile.largest
    return replace(cause, strata=profile.strata), "too_thin" if shared < _LEAST_SHARED else None


def _hand_on(run: Run, baskets: Table, tried: list[Cause], candidates: list[Cause]) -> None:
    """Lists the columns whose values may leave in a page or a published copy."""
    customer = next((cause.alias for cause in candidates if cause.is_customer), None)
    for cause in tried:
        if cause.period or cause.is_customer:
            continue
        step, most = f"{_STEP}.values", FEW_VALUES + 1
        values = run.rows(step, baskets=baskets, column=cause.alias, customer=customer, most=most)
        are_shared = not any(0 < each.customers < CROWD for each in values)
        if are_shared and is_impersonal(cause.name, [each.value for each in values]):
            run.record.public_values.append(cause.name)
