"""The scan's steps: profile the columns, screen every triple, verify the suspects, and judge."""

import math
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlglot import exp

from corrsql.arguments import Names, as_list
from corrsql.bias.discovery.structure import rows_of
from corrsql.bias.estimation.methods import LEAST_MATCHED_SHARE
from corrsql.bias.scan.columns import Feature, can_stratify, features_of
from corrsql.bias.scan.verifying import Suspect, intervals_of
from corrsql.bias.variables import MOST_INDICATED, Variable, profile
from corrsql.engine import Output, Run, Table
from corrsql.errors import LimitError
from corrsql.notes import Name, Public
from corrsql.passwords import without_passwords
from corrsql.sources import Source, files, syntax
from corrsql.sources.opening import find_table

_SCREEN, _VERIFY = "bias/scan/screen", "bias/scan/verify"
_MOST_COLUMNS, _MOST_SUMS, _FEW_FEATURES = 200, 30_000, 100
# The screen takes a sample if its sums, times the rows, would be more than this.
_WORK, _LEAST_ROWS, _MOST_ROWS = 400_000_000, 20_000, 200_000
# So many suspects are verified for each row that is wanted, and at most so many of two columns.
_VERIFIED_A_ROW, _VERIFIED_A_PAIR, _LEAST_VERIFIED = 3, 2, 30


class Scan(NamedTuple):
    outcome: Names
    treatment: Names
    exclude: Names
    weight: str | None
    cluster: Names
    top: int | None


def paradoxes(run: Run, source: Source, given: object, scan: Scan) -> Output:
    """`given` is the source as the user named it."""
    outcomes, treatments, units = (
        [source.column(name) for name in as_list(names)]
        for names in (scan.outcome, scan.treatment, scan.cluster)
    )
    unwanted = {source.column(name) for name in (*as_list(scan.exclude), *as_list(scan.weight))}
    names = [name for name in source.columns if name not in unwanted or name in units]
    _check_width(len(names) > _MOST_COLUMNS, len(names))
    rows, columns = rows_of(run, source, names, scan.weight)
    run.progress("Profiling the columns")
    size = run.scalar("engine/count", table=rows)
    sample = _sampled(run, rows, size / _MOST_ROWS)
    usable = [each for each in columns if each.is_comparable and each.name not in units]
    variables = profile(run, sample, usable, listed=MOST_INDICATED) if usable else []
    features = features_of(
        variables, *([v for v in variables if v.name in some] for some in (treatments, outcomes))
    )
    covariates = [
        each
        for each in variables
        if can_stratify(each) and each.name not in (*outcomes, *treatments)
    ]
    if unused := [
        v for v in variables if v not in covariates and all(v is not f.column for f in features)
    ]:
        run.note("not_scanned", columns=[Name(each.name) for each in unused])

    counts, found = _screen(run, sample, size, features, covariates, scan.top)
    suspects = [
        Suspect(
            features[row.treatment - 1], features[row.outcome - 1], covariates[row.covariate - 1]
        )
        for row in found
    ]
    table = run.table(f"{_VERIFY}.nothing")
    if suspects:
        run.progress("Verifying the suspects")
        if keys := [each.key for each in columns if each.name in units]:
            rows = run.view("bias/query/units.clustered", rows=rows, keys=keys, has_nulls=True)
        spreads = run.table(f"{_VERIFY}.spreads", rows=sample, suspects=suspects)
        origin, dialect = _origin(run, source, given), run.engine.dialect
        table = run.table(
            f"{_VERIFY}.paradoxes",
            intervals=intervals_of(run, rows, spreads, suspects, clustered=bool(keys)),
            spreads=spreads,
            named=[
                (row.is_akin, row.spread_left, row.pair, *_described(each, origin, dialect))
                for row, each in zip(found, suspects, strict=True)
            ],
            tried=counts.tried,
            in_doubt=counts.in_doubt,
            least_share=LEAST_MATCHED_SHARE,
            top=scan.top,
        )
    if counts and counts.tried:
        run.note("scanned", tried=counts.tried, rows=size, found=bool(table.rows))
    else:
        run.note("nothing_to_scan")
    listed = {name for (name,) in run.rows(f"{_VERIFY}.outcomes", paradoxes=table)}
    shares = [each for each in features if each.column.name in listed and not each.column.is_number]
    if shares:
        run.note(
            "shares_of", values=[Public(f"{each.column.name} is {each.value}") for each in shares]
        )
    if found and found[0].suspects > len(found):
        run.note("unverified", suspects=found[0].suspects - len(found))
    record = run.record
    record.source, record.statements_quote_data = source.label, True
    record.add_notes(source.notes)
    record.recipe |= {name: value for name, value in scan._asdict().items() if value} | {
        "paradoxes": True
    }
    record.public_names |= {name: name for name in source.columns}
    record.public_values += names
    run.keep(table)
    return Output("table", table, record, statements=run.statements, baskets=source)


def _check_width(is_too_wide: bool, columns: int) -> None:
    if is_too_wide:
        raise LimitError(
            f"These {columns:,} columns make too many combinations to scan. Name an outcome or a "
            f"treatment, and keep to {_MOST_COLUMNS} columns or fewer, with exclude or a SELECT."
        )


def _sampled(run: Run, rows: Table, excess: float) -> Table:
    return (
        run.table(f"{_SCREEN}.sample", rows=rows, every=math.ceil(excess)) if excess > 1 else rows
    )


def _screen(
    run: Run,
    sample: Table,
    size: int,
    features: Sequence[Feature],
    covariates: Sequence[Variable],
    top: int | None,
) -> tuple[Any, list[Any]]:
    """The rows of screen.counted and screen.suspects."""
    if not (features and covariates):
        return None, []
    # Where they are few, all the products are taken, so that any two copies are known as such.
    partners = {
        place: [
            later
            for later, other in enumerate(features[place - 1 :], place)
            if other is one
            or len(features) <= _FEW_FEATURES
            or (one.is_treatment and other.is_outcome)
            or (one.is_outcome and other.is_treatment)
        ]
        for place, one in enumerate(features, 1)
    }
    sums = sum(map(len, partners.values())) + len(features) * len(covariates)
    _check_width(sums > _MOST_SUMS, len({*covariates, *(each.column for each in features)}))
    run.progress("Screening the combinations")
    sample = _sampled(run, sample, min(size, _MOST_ROWS) / max(_WORK / sums, _LEAST_ROWS))
    shape = {"features": features, "covariates": covariates}
    centred = run.table(f"{_SCREEN}.centred", rows=sample, **shape)
    triples = run.table(
        f"{_SCREEN}.triples",
        products=run.table(f"{_SCREEN}.products", centred=centred, partners=partners),
        sums=run.table(f"{_SCREEN}.sums", centred=centred, **shape),
        **shape,
    )
    most = max(_VERIFIED_A_ROW * top, _LEAST_VERIFIED) if top else triples.rows
    suspects = run.rows(
        f"{_SCREEN}.suspects", triples=triples, each_pair=_VERIFIED_A_PAIR, most=most
    )
    return run.row(f"{_SCREEN}.counted", triples=triples), suspects


def _origin(run: Run, source: Source, given: object) -> str:
    """What a query has after FROM. A data frame is there for as long as the result is."""
    if not isinstance(given, str | os.PathLike):
        return source.table.sql
    name = os.fsdecode(given)
    if syntax.looks_like_sql(name) and not files.find(name):
        select = re.sub(r";\s*(--.*)?$", "", without_passwords(name).strip())
        end = "\n" * ("--" in select)
        return f"({select}{end}) AS scanned"
    if find_table(run, name):
        if not name.replace(".", "_").isidentifier():
            return source.table.sql
        quoted = (exp.to_identifier(part, quoted=True) for part in name.split("."))
        return ".".join(part.sql(run.engine.dialect) for part in quoted)
    return exp.Literal.string(without_passwords(name)).sql(run.engine.dialect)


def _described(suspect: Suspect, origin: str, dialect: str) -> tuple[str | None, ...]:
    """treatment, value, reference, outcome, covariate and query."""
    treatment, outcome, covariate = suspect

    def name(feature: Feature) -> str:
        return exp.to_identifier(feature.column.name, quoted=True).sql(dialect)

    def constant(feature: Feature, text: str | None) -> str:
        is_plain = (
            feature.column.is_number and str(text)[-1].isdigit()
        ) or feature.column.type == "BOOLEAN"
        return str(text) if is_plain else exp.Literal.string(text).sql(dialect)

    figure = heading = name(outcome)
    is_a_flag = outcome.column.is_number and (outcome.value, outcome.reference) == ("1", "0")
    if outcome.value is not None and not is_a_flag:
        figure = f"CAST({figure} = {constant(outcome, outcome.value)} AS INTEGER)"
        if outcome.column.type != "BOOLEAN":
            share = f"{outcome.column.name} {outcome.value}"
            heading = exp.to_identifier(share, quoted=True).sql(dialect)
    alias = f" AS {heading}" * (heading != figure)
    query = f"SELECT regr_slope({figure}, {name(treatment)}){alias} FROM {origin}"
    if not suspect.is_trend:
        values = ", ".join(
            constant(treatment, text) for text in (treatment.value, treatment.reference)
        )
        where = f" WHERE {name(treatment)} IN ({values})" * (treatment.column.distinct > 2)
        query = f"SELECT {name(treatment)}, avg({figure}){alias} FROM {origin}{where} GROUP BY 1"
    return (
        treatment.column.name,
        treatment.value,
        treatment.reference,
        outcome.column.name,
        covariate.name,
        query,
    )
