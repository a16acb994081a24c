"""The last steps, which every table macro of baskets shares."""

from corrsql.engine import Table, macros
from corrsql.engine.templates import Verbatim
from corrsql.macros.mining import SETS, Encoded
from corrsql.macros.query import table_if
from corrsql.macros.scoring import Scores
from corrsql.macros.strata import Strata
from corrsql.macros.text import Value, When, as_expression, pick
from corrsql.strata.check import COLUMNS

_spell = macros("macros/spelling")


class Margins:
    """What the measures of an itemset need to know of its items, as in corrsql.mining.given."""

    def __init__(self, encoded: Encoded, scores: Scores, itemsets: Table) -> None:
        """For any sets of the items that these `itemsets` hold."""
        census, query = encoded.census, encoded.census.query
        self._encoded = encoded
        self._needed = scores.needs(*_MARGINS)
        self._unions = scores.needs("any_count")
        with query.only_if(self._needed):
            used = query.table("search/sets/used", catalogue=encoded.catalogue, itemsets=itemsets)
            lines = {"lines": census.lines, "catalogue": used, **census.shape}
            self._counts = query.table("mining/encoding/item_counts", **lines)
            baskets = query.view("mining/given/member_lists", **lines)
            # parent (the group), item (the member), chunk, word_0.
            self.words = query.table("mining/packed/pack", baskets=baskets, width=1)

    def of(self, itemsets: Table) -> Table:
        """The itemsets (grp, members, count) with their length, n and margins."""
        encoded, query = self._encoded, self._encoded.census.query
        sized = query.view(
            "finishing/sized",
            itemsets=itemsets,
            groups=encoded.census.groups,
            grouped=True,
            sets=SETS,
        )
        margins = query.view(
            "mining/given/margins",
            itemsets=sized,
            counts=self._counts,
            words=When(self._unions, self.words),
            **encoded.form,
        )
        return table_if(self._needed, margins, sized)


_MARGINS = ("log_ep", "least_count", "greatest_count", "any_count")


def finish(
    encoded: Encoded,
    scores: Scores,
    counts: Table,
    sides: dict[str, str],
    top: Value,
    *,
    threshold: Value | None = None,
    per_item: Value | None = None,
    strata: Strata | None = None,
    single: bool = False,
) -> Table:
    """Score, cut, name and order the rows. `sides` gives each itemset's public column."""
    census, query = encoded.census, encoded.census.query
    by = census.given.by
    _refuse_clashes(encoded, scores, sides, strata)
    order = [scores.order, *(f"{side} ASC" for side in sides)]
    best = query.view(
        "search/best",
        scored=scores.score(counts),
        columns=["*"],
        order=order,
        merit=scores.merit(scores.sort.identifier) if threshold else None,
        least_merit=threshold and When(threshold.present, scores.least_merit(threshold).double),
        per_item=per_item and per_item.whole_if_present,
        top=top.whole_if_present,
        grouped=When(by.present),
        limit=When(top.present, When(by.present, "ALL", top.whole), "ALL"),
    )
    if single:
        best = query.view("search/pairs/as_rules", pairs=best)
    names = {side: f"{side}_names" for side in sides}
    rows = query.view(
        "finishing/decoded",
        ranked=best,
        sides=names,
        single=single,
        by=[],
        columns=[Verbatim("*")],
        **encoded.form,
    )
    rows = query.named("rows", rows)
    if strata:
        rows = strata.added(encoded.census, rows, dict.fromkeys(names.values(), not single))
    added = pick(strata.asked, "".join(f", {name}" for name in COLUMNS)) if strata else ""
    return query.view(
        "macros/result",
        rows=rows,
        groups=When(by.present, census.groups),
        sides={names[side]: column for side, column in sides.items()},
        columns=scores.columns + added,
        order=[scores.order, *(f"result.{side} ASC" for side in sides)],
    )


def _refuse_clashes(
    encoded: Encoded, scores: Scores, sides: dict[str, str], strata: Strata | None
) -> None:
    columns = scores.columns + "".join(f", {name}" for name in sides.values())
    if strata:
        columns += pick(strata.asked, "".join(f", {name}" for name in COLUMNS))
    clash = Value(_spell.first_listed(encoded.census.given.by, as_expression(columns)))
    encoded.census.query.refuse(
        clash.present,
        f"The result has a column {clash.literal} of its own, so `by` cannot add one. Mine a "
        "view that gives the column another name.",
    )
