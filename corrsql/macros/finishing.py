"""The last steps, which every table macro of baskets shares."""

from corrsql.engine import Table, macros
from corrsql.engine.templates import Verbatim
from corrsql.macros.mining import Encoded
from corrsql.macros.scoring import Scores
from corrsql.macros.strata import Strata
from corrsql.macros.text import Value, When, as_expression, pick
from corrsql.strata.check import COLUMNS

_spell = macros("macros/spelling")


def finish(
    encoded: Encoded,
    scores: Scores,
    counts: Table,
    top: Value,
    *,
    names: Table | None = None,
    threshold: Value | None = None,
    per_item: Value | None = None,
    strata: Strata | None = None,
    single: bool = False,
) -> Table:
    """Score, cut, name and order the rows. Rules and pairs come with their sides' `names`."""
    sides = {"lhs": "lhs", "rhs": "rhs"} if names else {"members": "itemset"}
    census, query = encoded.census, encoded.census.query
    by, columns = census.given.by, scores.columns
    if strata:
        columns += pick(strata.asked, "".join(f", {name}" for name in COLUMNS))
    clash = Value(_spell.first_listed(by, as_expression(", ".join([*sides.values(), columns]))))
    query.refuse(
        clash.present,
        f"The result has a column {clash.literal} of its own, so `by` cannot add one. Mine a "
        "view that gives the column another name.",
    )
    order = [scores.order, *(f"{side} ASC" for side in sides)]
    best = query.view(
        "search/best",
        scored=scores.score(counts),
        columns=["*"],
        order=order,
        merit=scores.merit(scores.sort.identifier),
        least_merit=threshold and When(threshold.present, scores.least_merit(threshold).double),
        per_item=per_item and per_item.whole_if_present,
        top=top.whole_if_present,
        grouped=When(by.present),
        limit=When(top.present, When(by.present, "ALL", top.whole), "ALL"),
    )
    if names:
        rows = query.view("macros/named_rules", rows=best, names=names)
        shown = {"lhs_names": "lhs", "rhs_names": "rhs"}
    else:
        everything = {"by": [], "columns": [Verbatim("*")]}
        rows = query.view("finishing/named_itemsets", ranked=best, **everything, **encoded.form)
        shown = {"itemset": "itemset"}
    rows = query.named("rows", rows)
    if strata:
        rows = strata.added(encoded.census, rows, dict.fromkeys(shown, not single))
    return query.view(
        "macros/result",
        rows=rows,
        groups=When(by.present, census.groups),
        sides=shown,
        columns=columns,
        order=[scores.order, *(f"result.{side} ASC" for side in sides)],
    )
