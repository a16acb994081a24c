"""Counts some baskets as those of a result were counted: by its groups, through its taxonomy."""

from collections.abc import Iterator
from contextlib import contextmanager

from corrsql.analysis.reading import read_again
from corrsql.arguments import Names
from corrsql.engine import Output, Run
from corrsql.errors import InputError
from corrsql.sources import BasketSource
from corrsql.transactions.frequencies import Transactions, count_transactions
from corrsql.transactions.lines import read_lines
from corrsql.transactions.taxonomy import Taxonomy


def count_alike(
    run: Run, rules: Output, baskets: BasketSource, stratify: Names = None, value: Names = None
) -> Transactions:
    for name in rules.by:
        try:
            baskets.resolve(name)
        except InputError as error:
            raise InputError(
                f"These rules were mined by {name!r}, so the baskets need that column too. "
                f"{baskets.source.choices}"
            ) from error
    taxonomy = None
    if names := rules.extras.get("taxonomy"):
        taxonomy = Taxonomy(names, rules.record.recipe["level"])
    run.report(where=baskets.where, weight=baskets.weight)
    lines = read_lines(run, baskets, rules.by, taxonomy, stratify, value, strict=False)
    return count_transactions(run, lines)


def strata_of(rules: Output) -> Names:
    """What the rules were checked by, if anything."""
    stratify: Names = rules.record.recipe.get("stratify")
    return stratify


def source_of(run: Run, rules: Output) -> BasketSource:
    """Where the rules were mined, as it is now."""
    return rules.baskets or read_again(run, rules.record)


@contextmanager
def as_mined(run: Run, rules: Output, stratify: Names = None) -> Iterator[Transactions | None]:
    """The baskets that were mined, unless they are gone or have changed."""
    # A run of its own, so that the summary does not speak of these baskets.
    with run.engine.run() as aside:
        try:
            mined = count_alike(aside, rules, source_of(aside, rules), stratify)
        except InputError:
            mined = None
        yield mined if has_same_totals(aside, rules) and _has_same_lines(aside, rules) else None


def has_same_totals(run: Run, rules: Output) -> bool:
    """Whether the run has counted as many baskets and items as the rules came from."""
    now, then = run.record, rules.record
    return now.baskets is not None and (now.baskets, now.items) == (then.baskets, then.items)


def _has_same_lines(run: Run, rules: Output) -> bool:
    return rules.record.fingerprint in (None, run.record.fingerprint)
