"""A bias analysis in the form in which it is handed on, by the rules of `storage/privacy.py`."""

from dataclasses import replace

from sqlglot import exp

from corrsql.bias.account.subgroups import Subgroups
from corrsql.bias.account.tables import Analysis
from corrsql.bias.query.parsing import parse, to_sql, without_constants
from corrsql.bias.variables import Variable
from corrsql.engine import Run
from corrsql.notes import HIDDEN, Note
from corrsql.report.bias.details import MOST_ROWS, Details
from corrsql.report.preview import grid_of
from corrsql.storage.privacy import Disclosure, public_output, short_label


def public_query(query: str, dialect: str) -> str:
    """The query's shape: without its conditions, folders, comments and constants."""
    select = parse(query, dialect)
    for where in list(select.find_all(exp.Where)):
        where.set("this", exp.var(HIDDEN))
    for table in select.find_all(exp.Table):
        if isinstance(table.this, exp.Identifier) and table.this.quoted:
            table.this.set("this", short_label(table.name))
    return without_constants(to_sql(select, dialect), dialect)


def handed_on(
    run: Run, analysis: Analysis, details: Details, *, include_sql: bool
) -> tuple[Analysis, Details]:
    study, adjustment = analysis.study, analysis.adjustment
    disclosure = Disclosure(analysis.outputs["averages"].record, (), include_sql=include_sql)

    def renamed(variable: Variable) -> Variable:
        return replace(variable, name=disclosure.name(variable.name))

    def reworded(reason: str) -> str:
        for each in (study.treatment, *study.context, *study.outcomes):
            if reason.endswith(f" {each.name}"):
                return reason.removesuffix(each.name) + disclosure.name(each.name)
        return reason

    def if_public(found: Subgroups | None) -> Subgroups | None:
        return found if found and disclosure.shows_values(found.covariate.name) else None

    notes = list(filter(None, map(disclosure.note, study.notes)))
    if any(renamed(each).name != each.name for each in (study.treatment, *study.outcomes)):
        notes.append(Note("constants_withheld"))
    analysis = replace(
        analysis,
        study=replace(
            study,
            treatment=renamed(study.treatment),
            context=list(map(renamed, study.context)),
            outcomes=list(map(renamed, study.outcomes)),
            notes=notes,
        ),
        adjustment=replace(
            adjustment, left_out={name: reworded(why) for name, why in adjustment.left_out.items()}
        ),
        outputs={
            name: public_output(run, output, include_sql=include_sql)
            for name, output in analysis.outputs.items()
        },
    )
    shown = [disclosure.shows_values(each.name) for each in adjustment.covariates]
    details = replace(
        details,
        averages=grid_of(run, analysis.outputs["averages"], MOST_ROWS),
        balance=grid_of(run, analysis.outputs["covariate_balance"], MOST_ROWS),
        examples=[row for row in details.examples if shown[row.covariate_number - 1]],
        least_counted=if_public(details.least_counted),
        opposed=if_public(details.opposed),
    )
    if details.main and not disclosure.shows_values(details.main.name):
        scatter = None if details.scatter is None else details.scatter.assign(value=HIDDEN)
        details = replace(details, main=None, within=[], parts=[], scatter=scatter)
    return analysis, details
