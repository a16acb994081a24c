"""What is new, gone or changed between two runs."""

from corrsql.analysis.absences import Absences, explain
from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.notes import Label, Note, Public
from corrsql.recipe import Role, displayed, has_role

_COMPARED = ("count", "support", "confidence", "lift", "verdict", "adjusted_lift")


def changes(run: Run, new: Output, old: Output, tolerance: float, alpha: float | None) -> Output:
    _check_comparable(new, old)
    ours, theirs = run.columns(new.table), run.columns(old.table)
    shared = [name for name in (*_COMPARED, str(new.sort)) if name in ours and name in theirs]
    compared = run.table(
        "analysis/changes.compared",
        new=numbered_rows(run, new.table),
        old=numbered_rows(run, old.table),
        by=list(new.by),
        alike=[name for name in ours if ours[name] == theirs.get(name)],
        text="VARCHAR[]" if new.kind == "rules" else "VARCHAR",
        columns=[name for name in dict.fromkeys(shared) if name not in (*new.by, "lhs", "rhs")],
        tolerance=tolerance,
    )
    tests: Table | None = None
    notes: list[Note] = []
    if alpha is not None:
        tests, notes = _tested(run, {"new": new, "old": old}, compared, alpha)
    table = run.table("analysis/changes.listed", compared=compared, tests=tests, by=new.by)
    run.keep(table)

    found = dict(run.rows("analysis/changes.tally", changes=table))
    tally = {change: found.get(change, 0) for change in ("new", "gone", "changed")}
    facts = {"others": compared.rows - table.rows, "tested": alpha is not None, **tally}
    notes.insert(0, Note("changes", source=Label(old.record.source), **facts))
    now, then = displayed(new.record.recipe), displayed(old.record.recipe)
    differing = sorted(
        name
        for name in {*now, *then}
        if now.get(name) != then.get(name) and not has_role(name, Role.NEUTRAL)
    )
    if differing:
        notes.append(Note("runs_differ", parameters=list(map(Public, differing))))
    parameters = {"tolerance": tolerance, "alpha": alpha}
    record = new.record.derived(recipe=parameters, notes=notes, seconds=run.seconds)
    return Output("table", table, record, new.by, statements=run.statements)


def _tested(
    run: Run, runs: dict[str, Output], compared: Table, alpha: float
) -> tuple[Table, list[Note]]:
    """The places and change_p of the rules that differ by more than chance."""
    checked = all("adjusted_odds_ratio_low" in run.columns(each.table) for each in runs.values())
    tests = max(compared.rows, 1) * (1 if checked else 3)
    tables = {
        name: run.table(
            "analysis/changes.tables",
            rows=numbered_rows(run, each.table),
            clustering=each.extras.get("clustering"),
            by=each.by,
            checked=checked,
        )
        for name, each in runs.items()
    }
    absences: dict[str, Absences] = {}
    for name, other in (("new", "old"), ("old", "new")):
        lone = run.table(
            "analysis/changes.lone", compared=compared, tables=tables[name], run=name, other=other
        )
        absences[name] = explain(run, runs[name], lone, runs[other], alpha / tests, checked)
    table = run.table(
        "analysis/changes.tested",
        compared=compared,
        new=tables["new"],
        old=tables["old"],
        absences=absences,
        checked=checked,
        tests=tests,
        alpha=alpha,
    )
    notes = []
    if unjudged := sum(each.unjudged for each in absences.values()):
        notes.append(Note("unjudged", rules=unjudged))
    if inferred := sum(each.inferred for each in absences.values()):
        notes.append(Note("absences_inferred", rules=inferred))
    return table, notes


def _check_comparable(new: Output, old: Output) -> None:
    if new.kind != old.kind:
        raise InputError(f"Cannot compare {new.kind} with {old.kind}. Mine both with one verb.")
    if {*map(str.casefold, new.by)} != {*map(str.casefold, old.by)}:
        raise InputError(
            f"One run is grouped by {list(new.by)} and the other by {list(old.by)}. Mine both with "
            "the same `by`."
        )
    for name in {"change", "change_p"}.intersection(map(str.casefold, new.by)):
        raise InputError(f"The comparison has a column {name!r} of its own. Rename that in `by`.")
