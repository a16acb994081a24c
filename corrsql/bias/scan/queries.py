"""Spells a suspect out, with the query that shows it to `db.bias`."""

import os
import re

from sqlglot import exp

from corrsql.bias.scan.columns import Feature
from corrsql.bias.scan.verifying import Suspect
from corrsql.engine import Run
from corrsql.passwords import without_passwords
from corrsql.sources import Source, files, syntax
from corrsql.sources.opening import find_table


def origin_of(run: Run, source: Source, given: object) -> str:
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


def described(suspect: Suspect, origin: str, dialect: str) -> tuple[str | None, ...]:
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
