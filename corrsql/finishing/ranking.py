"""The last steps, which every verb shares."""

from dataclasses import dataclass

from corrsql.engine import Output, Run, Summary, Table
from corrsql.errors import InputError
from corrsql.finishing.additions import with_additions
from corrsql.measures import Scoring
from corrsql.mining.census import Census
from corrsql.mining.encoding import Encoded
from corrsql.mining.given import with_margins


@dataclass(frozen=True)
class Finish:
    # The verb's name.
    kind: str
    scoring: Scoring
    # How many rows of each group to keep.
    top: int | None = None
    # Whether every subset of an itemset that was found was found too.
    complete: bool = False


def finish_itemsets(
    run: Run, encoded: Encoded, itemsets: Table, finish: Finish, summary: Summary
) -> Output:
    """`itemsets` is a working table of grp, members, count."""
    census = encoded.census
    sized = run.view(
        "finishing/sized",
        itemsets=itemsets,
        groups=census.groups,
        n=None if census.grouped else census.baskets,
        sets=encoded.sets,
    )
    counts = with_margins(run, encoded, sized, finish.scoring.needs, complete=finish.complete)
    order = {"members": encoded.sets.sort_key("members")}
    table = run.table(
        "finishing/named_itemsets",
        ranked=_ranked(run, census, Table(counts.sql, itemsets.rows), order, finish, summary),
        by=census.by,
        columns=finish.scoring.columns,
        **encoded.form,
    )
    return _output(run, census, table, finish, summary)


def finish_rules(
    run: Run, census: Census, rules: Table, names: Table, finish: Finish, summary: Summary
) -> Output:
    """`rules` is a working table of grp, lhs, rhs, count, lhs_count, rhs_count, n.

    A side is a `member` of `names`, which are numbered from 1 in their order.
    """
    ranked = _ranked(run, census, rules, {"lhs": "lhs", "rhs": "rhs"}, finish, summary)
    table = run.table(
        "finishing/named_rules",
        ranked=ranked,
        names=names,
        # One list of all the names saves sorting again, but on Spark it would fill a single row.
        by_place=ranked.rows > names.rows and not run.engine.is_spark,
        by=census.by,
        columns=finish.scoring.columns,
    )
    return _output(run, census, table, finish, summary)


def _ranked(
    run: Run, census: Census, counts: Table, sides: dict[str, str], finish: Finish, summary: Summary
) -> Table:
    """`sides` gives each column of items the expression that sorts it as its names would."""
    run.progress("Ranking")
    scoring = finish.scoring
    items = ["itemset"] if scoring.of_itemset else ["lhs", "rhs"]
    _check_group_names(census.by, [*items, *scoring.columns])
    ranked = run.table(
        "finishing/ranked",
        scored=scoring.score(run, counts),
        groups=census.groups,
        sides=sides,
        order=scoring.order,
        top=finish.top,
        by=census.by,
        columns=scoring.columns,
    )
    if ranked.rows < counts.rows:
        each = " of each group" if census.by else ""
        summary.notes.append(f"Kept the best {finish.top:,}{each}, of {counts.rows:,} found.")
    return ranked


def _output(run: Run, census: Census, table: Table, finish: Finish, summary: Summary) -> Output:
    output = Output(finish.kind, table, summary, census.by, finish.scoring.sort, run.statements)
    return with_additions(run, census, output)


def _check_group_names(by: tuple[str, ...], columns: list[str]) -> None:
    taken = {column.casefold() for column in columns}
    for name in by:
        if name.casefold() in taken:
            raise InputError(
                f"The result has a column {name!r} of its own, so `by` cannot add one. Mine a "
                "SELECT that gives the column another name."
            )
