"""A result's first screen."""

from collections.abc import Iterable
from typing import Any

from corrsql.engine import Output, Run
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.blocks import CHANCE, Block, Grid, Heading, counted
from corrsql.report.screens import screen_of
from corrsql.report.summary import has_verdicts, noun
from corrsql.transactions.labels import by_labels, label_columns, shown_labels

Row = dict[str, Any]

ITEM_COLUMNS = ("itemset", "lhs", "rhs")
# Shown only if the rows are ranked by them.
_DETAILS = (
    *("length", "lhs_count", "rhs_count", "n", "adjusted_odds_ratio_low"),
    *("adjusted_odds_ratio_high", "homogeneity_p", "strata", "strata_positive"),
    *("strata_negative", "all_strata_reverse"),
)
# The first to go where there is little room, and then the next.
_MINOR = ("leverage", "adjusted_p", "adjusted_odds_ratio")
_SPARE = (*_MINOR, "support", "expected")
_VITAL = ("count", "lift", "adjusted_lift", "adjusted_lift_low", "verdict", "explained_by")
# A list of findings is for acting on, and every one has passed.
_VITAL_TO_FINDINGS = (
    "count",
    "adjusted_lift",
    "adjusted_lift_low",
    "excess",
    "excess_value",
    "family",
)
_DETAILS_OF_FINDINGS = ("support", "likelihood_ratio", "value", *_MINOR)
_RELATIVES_NAMED = 2
_READ_FOR_EACH_SHOWN = 30
_LEAST_OF_A_GROUP = 3
_CONFOUNDED_SHOWN = 5


def preview(run: Run, output: Output, rows: int) -> list[Block]:
    """The first rows, then the gravest confounded rules that those left out."""
    if not output.table.rows:
        return []
    shown, folded, groups = _first_rows(run, output, rows)
    grid = _grid(output, shown)
    blocks: list[Block] = [grid]
    if CHANCE in grid.marks:
        blocks.append("? marks a row that is not significant: it could be chance.")
    if len(shown) < output.table.rows:
        footer = f"Showing {len(shown):,} of {counted(output.table.rows, noun(output))}"
        if groups > 1:
            footer += f", from {groups} groups"
        if folded:
            footer += f"; {folded:,} with the same items as one above folded"
        blocks.append(f"{footer}.")
    if has_verdicts(run, output) and not output.record.recipe.get("findings"):
        confounded = read_rows(run, output, rows * _READ_FOR_EACH_SHOWN, verdicts=CONFOUNDED)
        if unseen := _fold(output, confounded, _CONFOUNDED_SHOWN, shown)[0]:
            blocks += ["", Heading("Confounded, further down"), _grid(output, unseen)]
    return blocks


def grid_of(run: Run, output: Output, rows: int) -> Grid:
    """A table's first rows, with all of its columns."""
    found = read_rows(run, output, rows)
    return Grid(list(run.columns(output.table)), [list(row.values()) for row in found])


def read_rows(
    run: Run,
    output: Output,
    limit: int,
    *,
    start: int = 0,
    verdicts: Iterable[str] = (),
    by_codes: bool = False,
) -> list[Row]:
    """Rows whose values are numbers, booleans, text or lists of text. Names are always text.

    Items that have labels are given by those, unless `by_codes`.
    """
    columns = run.columns(output.table)
    found = run.rows(
        "report/rows.first_rows",
        rows=run.engine.in_order(output.table),
        columns=columns,
        names=(*output.by, *ITEM_COLUMNS),
        start=start,
        limit=limit,
        verdicts=list(verdicts),
    )
    rows = [dict(zip(columns, row, strict=True)) for row in found]
    if by_codes or not (labelled := label_columns(run, output)):
        return rows
    labels = shown_labels(run, output)
    for row in rows:
        for name, labels_name, _ in labelled:
            del row[labels_name]
            row[name] = by_labels(labels, row[name])
    return rows


def details(output: Output, *, cramped: bool = False) -> set[str]:
    """The columns that a first look can do without."""
    minor = {*_DETAILS, *(_MINOR if cramped else ())}
    # Findings were chosen for their lifts, which flatters those. So they show a lower limit too.
    of_findings = output.record.recipe.get("findings")
    minor |= {*_DETAILS_OF_FINDINGS} if of_findings else {"adjusted_lift_low", "excess"}
    if of_findings and output.record.recipe.get("direction") == "negative":
        minor.add("adjusted_lift_low")
    return set() if output.kind == "table" else minor - _wanted(output) - set(_asked(output))


def spare_columns(output: Output, names: list[str]) -> list[str]:
    """Those that give way where there is no room, the first to go first."""
    vital = _VITAL_TO_FINDINGS if output.record.recipe.get("findings") else _VITAL
    kept = _wanted(output) | set(vital)
    later = sorted(names, key=lambda name: (name == "customers", -names.index(name)))
    order = [name for name in dict.fromkeys([*_SPARE, *later]) if name in names]
    return sorted((name for name in order if name not in kept), key=_asked(output).__contains__)


def folds_mirrors(output: Output) -> bool:
    # Each item's best partners are separate findings, even where two items choose each other.
    # Nor is what comes first the mirror image of what follows.
    recipe = output.record.recipe
    return output.kind in ("rules", "pairs") and not (recipe.get("per_item") or recipe.get("then"))


def _wanted(output: Output) -> set[str | None]:
    screen = screen_of(output)
    of_a_screen = (screen.estimate, screen.low, screen.high) if screen else ()
    return {*output.by, *ITEM_COLUMNS, "sequence", output.sort, *of_a_screen}


def _asked(output: Output) -> list[str]:
    return list(output.record.recipe.get("measures") or ())


def _finding(output: Output, row: Row) -> object:
    """What a rule has in common with its mirror images."""
    sides = [row["lhs"], row["rhs"]]
    items = [*sides[0], *sides[1]] if output.kind == "rules" else sides
    return tuple(row[name] for name in output.by), frozenset(items), row.get("verdict")


def _first_rows(run: Run, output: Output, limit: int) -> tuple[list[Row], int, int]:
    spans = [(0, output.table.rows)]
    if output.by and output.kind != "table":
        most = max(limit // _LEAST_OF_A_GROUP, 1)
        ordered = run.engine.in_order(output.table)
        spans = run.rows("report/rows.group_spans", rows=ordered, by=output.by, limit=most)
    share = limit // len(spans)
    shown, folded = [], 0
    for start, size in spans:
        rows = read_rows(run, output, min(size, share * _READ_FOR_EACH_SHOWN), start=start)
        kept, mirrors = _fold(output, rows, share)
        shown += kept
        folded += mirrors
    return shown, folded, len(spans)


def _fold(
    output: Output, rows: list[Row], limit: int, seen: Iterable[Row] = ()
) -> tuple[list[Row], int]:
    """The first rows that are different findings, and the number passed over."""
    if not folds_mirrors(output):
        return [row for row in rows if row not in seen][:limit], 0
    findings = {_finding(output, row) for row in seen}
    kept: list[Row] = []
    folded = 0
    for row in rows:
        if len(kept) == limit:
            break
        if _finding(output, row) in findings:
            folded += 1
        else:
            findings.add(_finding(output, row))
            kept.append(row)
    return kept, folded


def _grid(output: Output, rows: list[Row]) -> Grid:
    names = list(rows[0])
    spare: list[str] = []
    if output.record.recipe.get("findings") and "family" in names:
        rows = [row | {"family": _relatives(row)} for row in rows]
    if "paradoxes" in output.record.recipe:
        spare = [name for name in ("query", "p") if name in names]
    if output.kind != "table":
        # A mark stands for that column.
        hidden = details(output) | ({"significant"} - _wanted(output))
        blank = {name for name in ("explained_by", "family") if not any(r.get(name) for r in rows)}
        hidden |= blank - _wanted(output)
        names = [name for name in names if name not in hidden]
        if "adjusted_lift_low" in names and "adjusted_lift" in names:
            names.remove("adjusted_lift_low")
            names.insert(names.index("adjusted_lift") + 1, "adjusted_lift_low")
        spare = spare_columns(output, names)
    marks = [_mark(output, row) for row in rows]
    return Grid(names, [[row[name] for name in names] for row in rows], spare, marks)


def _relatives(row: Row) -> str | None:
    """The rest of a finding's family."""
    others = [item for item in row["family"] if item not in (*row["lhs"], *row["rhs"])]
    more = len(others) - _RELATIVES_NAMED
    named = ", ".join(others[:_RELATIVES_NAMED]) + f" and {more:,} more" * (more > 0)
    return f"+ {named}" if others else None


def _mark(output: Output, row: Row) -> str | None:
    ours = {name: value for name, value in row.items() if name not in output.by}
    verdict: str | None = ours.get("verdict")
    # A finding is judged by what is left of it, however much was taken.
    if output.record.recipe.get("findings"):
        return None
    if verdict in CONFOUNDED:
        return verdict
    # Such a verdict has beaten chance by a test of its own.
    is_claim = verdict in ("holds", "appears") or screen_of(output)
    return CHANCE if ours.get("significant") is False and not is_claim else None
