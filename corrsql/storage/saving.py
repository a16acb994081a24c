"""Saves a result as plain tables, in one transaction."""

from collections.abc import Collection
from typing import Any

from corrsql import __version__
from corrsql.columns.kinds import is_list
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.errors import InputError
from corrsql.report.columns import RUN_COLUMNS, column_comment
from corrsql.storage.catalog import (
    FORMAT_VERSION,
    LOCK,
    MARK,
    RUNS,
    Catalog,
    as_json,
    described,
    folded,
)
from corrsql.storage.drafts import InPlace, saving

_ITEM_COLUMNS = ("id", "side", "item")


def save(run: Run, output: Output, name: str, *, replace: bool = False) -> None:
    _check_text(name)
    tables: list[tuple[str | None, Table]] = [(None, output.table), *output.extras.items()]
    parts = [_part(run, name, extra, table, output.by) for extra, table in tables]
    items = f"{name}_items" if parts[0]["sides"] else None
    layout = {"by": output.by, "sort": output.sort, "items": items, "parts": parts}
    names = [part["table"] for part in parts] + ([items] if items else [])

    in_order = run.engine.in_order
    with run.engine.blame(f"Cannot save {name!r}"), saving(run) as writing:
        writing.replace(_replaced(writing.catalog, name, names, replace))
        for (_, table), part in zip(tables, parts, strict=True):
            rows = run.table("storage/saving.identified", rows=in_order(table), sides=part["sides"])
            stored = writing.table(part["table"])
            run.execute(
                "storage/saving.create_result", table=stored, rows=in_order(rows), part=part
            )
            what = f"the {part['extra']} of {name}" if part["extra"] else output.kind
            _comment(run, stored, f"{what}; see {RUNS}", _descriptions(part, output))
            if items and not part["extra"]:
                stored, repeats = writing.table(items), bool(output.by) or output.kind == "table"
                run.execute(
                    "storage/saving.create_items",
                    table=stored,
                    rows=rows,
                    part=part,
                    repeats=repeats,
                )
                meanings = {column: column_comment(column) for column in _ITEM_COLUMNS}
                _comment(run, stored, f"the items of {name}", meanings)
        _record(run, writing, name, output, layout)


def check_name(run: Run, name: str, *, replace: bool) -> None:
    """Refuse, before a long search, a name that saving would refuse after it."""
    _check_text(name)
    _replaced(Catalog.read(run), name, [name, f"{name}_items"], replace)


def _check_text(name: object) -> None:
    ours = RUNS, LOCK
    if not isinstance(name, str) or not name.strip() or "\0" in name or folded(name) in ours:
        raise InputError(f"A result needs a name of its own, such as 'weekly', not {name!r}.")


def _replaced(catalog: Catalog, name: str, needed: list[str], replace: bool) -> list[str]:
    """The earlier result's tables, which must make way for the `needed` ones."""
    if catalog.read_only:
        raise InputError("The database is open read-only. Open it for writing, or export the rows.")
    earlier = catalog.results.get(folded(name))
    old = [table for table in earlier.tables if catalog.is_ours(table)] if earlier else []
    if catalog.holds(RUNS) and not catalog.is_ours(RUNS):
        raise InputError(f"corrsql lists its results in {RUNS}, but did not make it. Rename it.")
    others = {
        folded(table)
        for saved in catalog.results.values()
        if saved is not earlier
        for table in saved.tables
    }
    for table in needed:
        if folded(table) in others or (
            catalog.holds(table) and folded(table) not in map(folded, old)
        ):
            raise InputError(
                f"There is already a table or view {table!r}, which corrsql did not save as "
                f"{name!r} and will not replace. Choose another name."
            )
    if old and not replace:
        raise InputError(
            f"There is already a saved result {name!r}. Pass replace=True, or choose another name."
        )
    return old


def _part(
    run: Run, name: str, extra: str | None, table: Table, by: Collection[str]
) -> dict[str, Any]:
    """How one table is stored: which columns become labels, which JSON, and under what names."""
    types = run.columns(table)
    own = {column: kind for column, kind in types.items() if column not in by}
    sides = []
    # A label is read back from the result's items, which lack those of the rules set aside.
    if "lhs" in own and own["lhs"] == own.get("rhs") and not (extra or "").startswith(SET_ASIDE):
        sides = ["lhs", "rhs"]
    elif is_list(own.get("itemset", "")):
        sides = ["itemset"]
    columns = []
    for column, kind in types.items():
        stored = column
        while sides and folded(stored) in {
            "id",
            "rowid",
            *(folded(c) for c in types if c != column),
        }:
            stored = f"by_{stored}"
        form = "plain"
        if is_list(kind) or kind.startswith(("STRUCT", "MAP")):
            form = "label" if column in sides else "json"
        columns.append({"name": column, "stored": stored, "type": kind, "form": form})
    return {
        "table": f"{name}_{extra}" if extra else name,
        "extra": extra,
        "sides": {side: is_list(types[side]) for side in sides},
        "columns": columns,
        "numbered": not run.engine.saves_in_order,
    }


def _descriptions(part: dict[str, Any], output: Output) -> dict[str, str | None]:
    described = {"id": column_comment("id")} if part["sides"] else {}
    for column in part["columns"]:
        if column["name"] in output.by:
            text: str | None = "The group of baskets, which was mined on its own."
        else:
            text = column_comment(column["name"])
            if not text and output.kind != "table" and not part["extra"]:
                text = f"Defined by the parameters in {RUNS}."
        described[column["stored"]] = text
    return described


def _comment(run: Run, table: Table, what: str, columns: Any) -> None:
    run.execute("storage/saving.comment", table=table, comment=f"{MARK}: {what}.", columns=columns)


def _record(run: Run, writing: InPlace, name: str, output: Output, layout: dict[str, Any]) -> None:
    catalog = writing.catalog
    if not catalog.holds(RUNS):
        runs = catalog.table(RUNS)
        run.execute("storage/saving.create_runs", runs=runs)
        _comment(run, runs, "one row for each saved result", RUN_COLUMNS)
    record = output.record
    saved = catalog.results.get(folded(name))
    earlier = saved.row.name if saved else None
    run.execute(
        "storage/saving.record",
        runs=writing.runs(earlier),
        earlier=earlier,
        values={
            "name": name,
            "kind": output.kind,
            "n": record.baskets,
            "items": record.items,
            "rows_left_out": record.rows_left_out,
            "result_rows": output.table.rows,
            "seconds": record.seconds,
            "corrsql_version": __version__,
            "format_version": FORMAT_VERSION,
            "levels": as_json([level._asdict() for level in record.levels]),
            **described(record, layout),
            "statements": as_json(output.statements),
        },
    )
