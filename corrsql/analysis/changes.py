"""What is new, gone or changed between two runs."""

from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Summary
from corrsql.errors import InputError

_COMPARED = ("count", "support", "confidence", "lift", "verdict")
# Parameters that do not decide which rules are found.
_HARMLESS = {"where", "algorithm", "hypotheses", "stratify", "value", "basket", "item", "measures"}


def changes(run: Run, new: Output, old: Output, tolerance: float) -> Output:
    _check_comparable(new, old)
    ours, theirs = run.columns(new.table), run.columns(old.table)
    shared = [name for name in (*_COMPARED, str(new.sort)) if name in ours and name in theirs]
    table = run.table(
        "analysis/changes",
        new=numbered_rows(run, new.table),
        old=numbered_rows(run, old.table),
        by=list(new.by),
        alike=[name for name in ours if ours[name] == theirs.get(name)],
        text="VARCHAR[]" if new.kind == "rules" else "VARCHAR",
        columns=[name for name in dict.fromkeys(shared) if name not in (*new.by, "lhs", "rhs")],
        tolerance=tolerance,
    )
    run.keep(table)
    found = dict(run.rows("analysis/change_counts", changes=table))
    tally = ", ".join(f"{found.get(change, 0):,} {change}" for change in ("new", "gone", "changed"))
    same = new.table.rows - found.get("new", 0) - found.get("changed", 0)
    notes = [f"Since the run on {old.summary.source}: {tally}, and {same:,} unchanged."]
    now, then = new.summary.parameters, old.summary.parameters
    differing = sorted(
        name for name in {*now, *then} - _HARMLESS if now.get(name) != then.get(name)
    )
    if differing:
        notes.append(
            f"The runs differ in {', '.join(differing)}, which can make rules come and go."
        )
    summary = Summary(new.summary.source, parameters={"tolerance": tolerance}, notes=notes)
    summary.seconds = run.seconds
    return Output("table", table, summary, new.by, statements=run.statements)


def _check_comparable(new: Output, old: Output) -> None:
    if new.kind != old.kind:
        raise InputError(f"Cannot compare {new.kind} with {old.kind}. Mine both with one verb.")
    if {*map(str.casefold, new.by)} != {*map(str.casefold, old.by)}:
        raise InputError(
            f"One run is grouped by {list(new.by)} and the other by {list(old.by)}. Mine both with "
            "the same `by`."
        )
    if "change" in map(str.casefold, new.by):
        raise InputError("The comparison has a column 'change' of its own. Rename that in `by`.")
