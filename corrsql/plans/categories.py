"""Notices when most findings stay within one category, where they surprise nobody."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from corrsql import parameters
from corrsql.columns.kinds import is_number
from corrsql.columns.names import names_a_code
from corrsql.engine import Run, Table
from corrsql.errors import InputError
from corrsql.notes import Name, Note
from corrsql.plans.finishing import RankedRows
from corrsql.strata.check import Check
from corrsql.transactions.lines import Lines
from corrsql.transactions.taxonomy import read_taxonomy

_FEWEST_FINDINGS = 3
# The most categories that an item may have on average, as it does where a few were moved.
_MOST_AN_ITEM = 1.1


def across_hint(
    run: Run, listed: RankedRows, check: Check, given: parameters.Findings
) -> list[Note]:
    """Of the finest category that keeps most of the findings, and twice what chance would."""
    source = listed.transactions.source
    if listed.rows.rows < _FEWEST_FINDINGS or source.unpaired:
        return []
    fitting = []
    for name, categories in _categories(run, source, check, given):
        found = run.row("plans/categories.within", listed=listed.rows, categories=categories)
        is_a_category = found.entries <= _MOST_AN_ITEM * found.items
        if is_a_category and found.within > listed.rows.rows * max(0.5, 2 * (found.by_chance or 1)):
            fitting.append((found.by_chance, str(name), name, found.within))
    if not fitting:
        return []
    *_, name, within = min(fitting)
    level = Name(name) if isinstance(name, str) else name
    return [Note("mostly_within", within=within, rules=listed.rows.rows, category=level)]


def _categories(
    run: Run, lines: Lines, check: Check, given: parameters.Findings
) -> Iterator[tuple[Any, Table]]:
    """Each level of a taxonomy, or else each column that might be one, as item and category."""
    assert lines.source
    if given.taxonomy is not None:
        for level in count(1):
            try:
                taxonomy = read_taxonomy(run, lines.source, given.taxonomy, level)
            except InputError:
                return
            assert taxonomy
            yield taxonomy.levels[0], run.view("plans/categories.of_level", names=taxonomy.names)
    varying, types = check.untried("varies"), run.columns(lines.table)
    for alias, name in zip(lines.strata, lines.stratum_names, strict=True):
        if name in varying and (names_a_code(name) or not is_number(types[alias])):
            yield name, run.table("mining/constraints.categories", lines=lines.table, column=alias)
