"""The scan's steps: profile the columns, screen every triple, verify the suspects, and judge."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from corrsql.arguments import Names, as_list
from corrsql.bias.discovery.structure import rows_of
from corrsql.bias.estimation.methods import LEAST_MATCHED_SHARE
from corrsql.bias.scan.columns import Feature, can_stratify, features_of
from corrsql.bias.scan.queries import described, origin_of
from corrsql.bias.scan.screening import MOST_COLUMNS, MOST_ROWS, check_width, sampled, screen
from corrsql.bias.scan.verifying import Suspect, intervals_of
from corrsql.bias.variables import profile
from corrsql.columns.kinds import MOST_INDICATED
from corrsql.engine import Output, Run, Table
from corrsql.notes import Name, Public
from corrsql.sources import Source

_VERIFY = "bias/scan/verify"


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
    check_width(len(names) > MOST_COLUMNS, len(names))
    rows, columns = rows_of(run, source, names, scan.weight)
    run.progress("Profiling the columns")
    size = run.scalar("engine/count", table=rows)
    sample = sampled(run, rows, size / MOST_ROWS)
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

    counts, found = screen(run, sample, size, features, covariates, scan.top)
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
        origin, dialect = origin_of(run, source, given), run.engine.dialect
        table = run.table(
            f"{_VERIFY}.paradoxes",
            intervals=intervals_of(run, rows, spreads, suspects, clustered=bool(keys)),
            spreads=spreads,
            named=[
                (row.is_akin, row.spread_left, row.pair, *described(each, origin, dialect))
                for row, each in zip(found, suspects, strict=True)
            ],
            tried=counts.tried,
            in_doubt=counts.in_doubt,
            least_share=LEAST_MATCHED_SHARE,
            top=scan.top,
        )
    _tell(run, table, features, counts, found, size)
    record = run.record
    record.source, record.statements_quote_data = source.label, True
    record.add_notes(source.notes)
    record.recipe |= {name: value for name, value in scan._asdict().items() if value} | {
        "paradoxes": True
    }
    record.public_names |= {name: name for name in source.columns}
    record.public_values += names
    record.sql_columns.append("query")
    run.keep(table)
    return Output("table", table, record, statements=run.statements, baskets=source)


def _tell(
    run: Run, table: Table, features: Sequence[Feature], counts: Any, found: list[Any], rows: int
) -> None:
    if counts and counts.tried:
        run.note("scanned", tried=counts.tried, rows=rows, found=bool(table.rows))
    else:
        run.note("nothing_to_scan")
    listed = {name for (name,) in run.rows(f"{_VERIFY}.outcomes", paradoxes=table)}
    shares = [each for each in features if each.column.name in listed and not each.column.is_number]
    if shares:
        values = [Public(f"{each.column.name} is {each.value}") for each in shares]
        run.note("shares_of", values=values)
    if found and found[0].suspects > len(found):
        run.note("unverified", suspects=found[0].suspects - len(found))
