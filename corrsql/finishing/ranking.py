"""The last steps, which every verb shares."""

from dataclasses import dataclass

from corrsql.engine import Output, Run, Summary, Table
from corrsql.errors import InputError
from corrsql.finishing.additions import with_additions
from corrsql.measures import Scoring
from corrsql.mining.encoding import Encoded
from corrsql.mining.given import with_margins


@dataclass(frozen=True)
class Finish:
    # The verb's name.
    kind: str
    scoring: Scoring
    # How many rows of each group to keep.
    top: int | None = None


def finish_itemsets(
    run: Run, encoded: Encoded, itemsets: Table, finish: Finish, summary: Summary
) -> Output:
    """`itemsets` is a working table of grp, members, count."""
    census = encoded.census
    sized = run.view(
        "finishing/sized",
        itemsets=itemsets,
        groups=census.groups,
        grouped=census.grouped,
        n=census.baskets,
        sets=encoded.sets,
    )
    counts = with_margins(run, encoded, sized, finish.scoring.needs)
    return _finish(run, encoded, counts, itemsets.rows, {"members": "itemset"}, finish, summary)


def finish_rules(
    run: Run, encoded: Encoded, rules: Table, finish: Finish, summary: Summary
) -> Output:
    """`rules` is a working table of grp, lhs, rhs, count, lhs_count, rhs_count, n."""
    return _finish(run, encoded, rules, rules.rows, {"lhs": "lhs", "rhs": "rhs"}, finish, summary)


def _finish(
    run: Run,
    encoded: Encoded,
    counts: Table,
    found: int,
    sides: dict[str, str],
    finish: Finish,
    summary: Summary,
) -> Output:
    run.progress("Ranking")
    census, scoring = encoded.census, finish.scoring
    _check_group_names(census.by, [*sides.values(), *scoring.columns])
    shape = {"by": census.by, "columns": scoring.columns, "sets": encoded.sets}
    ranked = run.table(
        "finishing/ranked",
        scored=scoring.score(run, counts),
        groups=census.groups,
        sides=list(sides),
        order=scoring.order,
        top=finish.top,
        **shape,
    )
    if ranked.rows < found:
        each = " of each group" if census.by else ""
        summary.notes.append(f"Kept the best {finish.top:,}{each}, of {found:,} found.")
    table = run.table(
        "finishing/decoded",
        ranked=ranked,
        dictionary=encoded.dictionary,
        sides=sides,
        single=finish.kind == "pairs",
        **shape,
    )
    output = Output(finish.kind, table, summary, census.by, scoring.sort, run.statements)
    return with_additions(run, census, output)


def _check_group_names(by: tuple[str, ...], columns: list[str]) -> None:
    taken = {column.casefold() for column in columns}
    for name in by:
        if name.casefold() in taken:
            raise InputError(
                f"The result has a column {name!r} of its own, so `by` cannot add one. Mine a "
                "SELECT that gives the column another name."
            )
