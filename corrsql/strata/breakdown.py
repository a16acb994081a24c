"""Each rule's lift, split into a factor for each cause."""

from itertools import product

from corrsql.arguments import as_list
from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.errors import InputError
from corrsql.strata.tables import UNCHECKED, chosen_rows, no_such_rule

BREAKDOWN = "breakdown"


def own_columns(by: tuple[str, ...]) -> list[str]:
    """The names of `cause` and `factor`, which give way to a group's."""
    taken = set(map(str.casefold, by))
    return [f"{BREAKDOWN}_{name}" if name in taken else name for name in ("cause", "factor")]


def breakdown_of(run: Run, output: Output, sides: dict[str, list[str]], top: int | None) -> Table:
    """Of the rules that have these `sides`, also if they were set aside; or of the first `top`."""
    if "verdict" not in run.columns(output.table).keys() - set(output.by):
        raise InputError(UNCHECKED)
    tables = [(output.table, output.extras.get(BREAKDOWN), output.strata and output.strata.factors)]
    if sides and SET_ASIDE in output.extras:
        tables.append(
            (output.extras[SET_ASIDE], output.extras.get(f"{SET_ASIDE}_{BREAKDOWN}"), None)
        )
    # A rule's mirror image has the same factors, and a result may list only one of the two.
    ways = [sides]
    if len(sides) == 2 and "then" not in output.record.recipe:
        ways.append({"lhs": sides["rhs"], "rhs": sides["lhs"]})
    for way, (table, *details) in product(ways, tables):
        if (rows := chosen_rows(run, output, table, way, top)).rows or not sides:
            return _named(run, output, rows, *details)
    raise no_such_rule(sides)


def _named(
    run: Run, output: Output, rows: Table, saved: Table | None, factors: Table | None
) -> Table:
    if saved:
        return run.table(
            "strata/tables.saved", saved=numbered_rows(run, saved), rows=rows, by=output.by
        )
    if not factors:
        named = " × ".join(as_list(output.record.recipe["stratify"]))
        blamed = "explained_by" in run.columns(rows).keys() - set(output.by)
        factors = run.view("strata/breakdown.single", rows=rows, cause=named, blamed=blamed)
    return run.table(
        "strata/breakdown.of_rules",
        rows=rows,
        factors=factors,
        by=output.by,
        names=own_columns(output.by),
    )
