"""Questions about the columns of one source: independence, Markov boundaries and parents."""

from collections.abc import Sequence

from corrsql.arguments import Names, as_list
from corrsql.bias.discovery.markov import Discovery
from corrsql.bias.discovery.screening import screen
from corrsql.bias.independence.counts import Counts, Question, UnseenValueError
from corrsql.bias.independence.hybrid import Independence, conclude, weigh
from corrsql.bias.query.observations import observe
from corrsql.bias.variables import Column, Variable, guess_profile, profile
from corrsql.engine import Run, Table, identifier
from corrsql.errors import InputError
from corrsql.sources import Source


def independence(
    run: Run,
    source: Source,
    names: Sequence[str],
    weight: str | None,
    method: str,
    alpha: float,
    seed: int,
) -> Independence:
    """Test the first column against the second, given the others."""
    names = [source.column(name) for name in names]
    if len(set(names)) < len(names):
        raise InputError("x, y and the given columns must all be different.")
    rows, columns = rows_of(run, source, names, weight)
    x, y, *given = profile(run, rows, columns)
    # Merging strata would let the given columns confound the test, so only those that are too
    # fine to condition on are binned.
    given = [each if each.is_continuous else each.unbinned() for each in given]
    cells = Counts(run, rows, [x, y, *given]).cells([Question(x, y, frozenset(given))])
    (evidence,) = weigh(run, cells)
    return conclude(run, cells, evidence, alpha, seed, method)


def discovery_around(
    run: Run,
    source: Source,
    column: str,
    exclude: Names,
    weight: str | None,
    alpha: float,
    seed: int,
) -> tuple[Discovery, Variable]:
    """Discovery among the source's columns, and the variable that stands for `column`."""
    unwanted = {source.column(name) for name in (column, *as_list(exclude), *as_list(weight))}
    names = [source.column(column), *(name for name in source.columns if name not in unwanted)]
    rows, columns = rows_of(run, source, names, weight)

    def around(target: Variable, *others: Variable) -> tuple[Discovery, Variable]:
        return screen(run, rows, target, [], [], others, alpha=alpha, seed=seed).discovery, target

    try:
        return around(*guess_profile(run, rows, columns))
    except UnseenValueError:
        return around(*profile(run, rows, columns))


def rows_of(
    run: Run, source: Source, names: Sequence[str], weight: str | None
) -> tuple[Table, list[Column]]:
    def column(name: str, key: str) -> Column:
        return Column(name, identifier(name), source.columns[name], key)

    columns = [column(name, f"column_{position}") for position, name in enumerate(names, 1)]
    counted_by = column(source.column(weight), "weight") if weight else None
    rows = observe(
        run, source.table, columns, counted_by, keyed=False, stored=not source.repeatable
    )
    return rows, columns
