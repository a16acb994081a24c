"""Names for items that are codes. Each column of items has its labels in a column beside it."""

from dataclasses import replace
from typing import Any, NamedTuple

from corrsql.arguments import as_list, item_texts
from corrsql.columns.kinds import is_list
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE

_STEP = "transactions/labels"
NAMESAKES = "namesakes"
# The columns that hold items, and those of their labels.
LABELS = {
    "itemset": "label",
    "sequence": "label",
    "lhs": "lhs_label",
    "rhs": "rhs_label",
    "family": "family_label",
    "item": "item_label",
}


class Labelled(NamedTuple):
    name: str
    labels_name: str
    # How many lists deep its items lie.
    depth: int


def label_columns(run: Run, output: Output, table: Table | None = None) -> list[Labelled]:
    """Those of a result, or of another `table` of its own."""
    recipe, types = output.record.recipe, run.columns(table or output.table)
    # The rows that support a rule are the source's, whatever their columns are called.
    if "label" not in recipe or "holding" in recipe:
        return []
    return [each for each in _item_columns(types, output.by) if each.labels_name in types]


def labels_of(run: Run, *outputs: Output) -> Table | None:
    """The labels that these results hold, if any."""
    held = [
        run.view(f"{_STEP}.held", rows=table, columns=columns)
        for output in outputs
        for table in filter(None, [output.table, output.extras.get(SET_ASIDE)])
        if (columns := label_columns(run, output, table))
    ]
    return run.table(f"{_STEP}.merged", labels=run.union(*held)) if held else None


def shown_labels(run: Run, output: Output) -> dict[str, str]:
    """By each item's text, the name under which a reader sees it."""
    namesakes = output.extras.get(NAMESAKES)
    shown = as_shown(run, labels_of(run, output))
    return shown | dict(run.rows("engine/rows", table=namesakes) if namesakes else ())


def as_shown(run: Run, labels: Table | None) -> dict[str, str]:
    return dict(run.rows(f"{_STEP}.shown", labels=labels)) if labels else {}


def namesakes_of(run: Run, output: Output, labels: Table | None) -> dict[str, Table]:
    """The result's items that share a label with any other of the source's, as they are shown."""
    if not (labels and (held := labels_of(run, output))):
        return {}
    found = run.table(f"{_STEP}.namesakes", labels=labels, held=held)
    return {NAMESAKES: found} if found.rows else {}


def by_labels(labels: dict[str, str], items: Any) -> Any:
    """An item, or a list of them, as a reader sees it."""
    if isinstance(items, list):
        return [by_labels(labels, item) for item in items]
    return labels.get(str(items), items)


def with_labels(
    run: Run,
    output: Output,
    *origins: Output,
    more: Table | None = None,
    sides: tuple[str, ...] = (),
) -> Output:
    """A table that was made from some results, with their labels and any `more`.

    Its items are in `lhs`, `rhs` and any further `sides`. Every other column is the user's own.
    """
    types = run.columns(output.table)
    columns = [
        each
        for each in _item_columns(types, output.by)
        if each.name in ("lhs", "rhs", *sides) and each.labels_name not in types
    ]
    if not columns or not (labels := labels_of(run, *origins)):
        return output
    if more:
        labels = run.table(f"{_STEP}.merged", labels=run.union(labels, more))
    rows = run.table("counting/results.numbered", table=output.table, in_order=run.keeps_order)
    labelled = run.view(f"{_STEP}.labelled", rows=rows, labels=labels, columns=columns)
    table = run.table("analysis/rescoring.in_order", rows=labelled)
    run.keep(table)
    named = next(each.record.recipe["label"] for each in origins if "label" in each.record.recipe)
    record = replace(output.record, recipe=output.record.recipe | {"label": named})
    known = {name: rows for name, rows in origins[0].extras.items() if name == NAMESAKES}
    return replace(output, table=table, record=record, extras=output.extras | known)


def as_codes(run: Run, labels: Table | None, asked: Any) -> Any:
    """The items that an argument lists, where it may name them by their labels."""
    if not (labels and (texts := item_texts(asked))):
        return asked
    found = run.rows(f"{_STEP}.coded", labels=labels, texts=texts)
    return [
        code
        for given, text in zip(as_list(asked), texts, strict=True)
        for code in [row.item for row in found if row.asked == text] or [given]
    ]


def _item_columns(types: dict[str, str], by: tuple[str, ...]) -> list[Labelled]:
    return [
        Labelled(name, labels_name, 2 if name == "sequence" else int(is_list(types[name])))
        for name, labels_name in LABELS.items()
        if name in types and not {name, labels_name} & {*by}
    ]
