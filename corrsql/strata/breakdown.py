"""Each rule's lift, split into a factor for each cause."""

from corrsql.arguments import as_list
from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.errors import InputError
from corrsql.strata.tables import UNCHECKED, chosen_rows, no_such_rule

BREAKDOWN = "breakdown"


def breakdown_of(run: Run, output: Output, sides: dict[str, list[str]], top: int | None) -> Table:
    """Of the rules that have these `sides`, also if they were set aside; or of the first `top`."""
    if "verdict" not in run.columns(output.table).keys() - set(output.by):
        raise InputError(UNCHECKED)
    rows, saved = chosen_rows(run, output, output.table, sides, top), output.extras.get(BREAKDOWN)
    factors = output.strata and output.strata.factors
    if sides and not rows.rows and SET_ASIDE in output.extras:
        rows = chosen_rows(run, output, output.extras[SET_ASIDE], sides, top)
        saved, factors = output.extras.get(f"{SET_ASIDE}_{BREAKDOWN}"), None
    if sides and not rows.rows:
        raise no_such_rule(sides)
    if saved:
        return run.table(
            "strata/tables.saved", saved=numbered_rows(run, saved), rows=rows, by=output.by
        )
    if not factors:
        named = " × ".join(as_list(output.record.recipe["stratify"]))
        blamed = "explained_by" in run.columns(rows).keys() - set(output.by)
        factors = run.view("strata/breakdown.single", rows=rows, cause=named, blamed=blamed)
    return run.table("strata/breakdown.of_rules", rows=rows, factors=factors, by=output.by)
