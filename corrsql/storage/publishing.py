"""Copies the saved results to where a dashboard can read them without locking the database."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any

from corrsql.engine import Run, Table, identifier
from corrsql.engine.locks import database_kind, first_bytes, restore_duckdb_lock
from corrsql.engine.opening import STORAGE_VERSION, lock_holder
from corrsql.errors import InputError
from corrsql.storage.catalog import MARK, RUNS, Catalog, Saved, as_json, described
from corrsql.storage.export import write_parquet
from corrsql.storage.files import FilePath, destination, flush, replacing, replacing_folder
from corrsql.storage.privacy import Disclosure, Handed

_DATABASE_ENDINGS = (".duckdb", ".ddb", ".db")
# What tells a published copy from a working database: the comment on its corrsql_runs.
_PUBLISHED = f"{MARK}, and published: the next publish replaces this file."
# Lists a published folder's files.
_MANIFEST = ".corrsql-published"
_UNFIT_FOR_A_FILE = re.compile(r'^\.|[\x00-\x1f%/\\:*?"<>|\[\]]')


def publish(run: Run, path: FilePath, *, include_sql: bool) -> list[str]:
    """Replace the DuckDB file or Parquet folder at `path` in one step. Gives the results' names."""
    target = destination(path)
    databases = [Path(row.path) for row in run.rows("engine/connection.databases")]
    if target.exists() and any(each.exists() and each.samefile(target) for each in databases):
        raise InputError(f"{str(target)!r} is open in this database. Publish to another file.")
    if target.suffix.lower() in _DATABASE_ENDINGS:
        if run.engine.in_transaction:
            raise InputError(
                "DuckDB cannot write to another database file inside a transaction. Commit the "
                "connection's open one, and then publish."
            )
        _check_database(run, target)
        with (
            replacing(run, target) as draft,
            _attached(run, draft, write=True) as copy,
            _snapshot(run, include_sql) as (catalog, tables),
        ):
            for name, handed in tables.items():
                _copy_table(run, catalog, name, handed, Table(f"{copy}.main.{identifier(name)}"))
    else:
        _check_folder(target)
        with (
            replacing_folder(run, target) as draft,
            _snapshot(run, include_sql) as (catalog, tables),
        ):
            files = [f"{_UNFIT_FOR_A_FILE.sub(_escaped, name)}.parquet" for name in tables]
            for handed, file in zip(tables.values(), files, strict=True):
                write_parquet(run, handed.table, draft / file)
            (draft / _MANIFEST).write_text(json.dumps(files))
            for written in draft.iterdir():
                flush(written)
    return [saved.row.name for saved in catalog.results.values()]


def _escaped(character: re.Match[str]) -> str:
    return f"%{ord(character[0]):02X}"


@contextmanager
def _snapshot(run: Run, include_sql: bool) -> Iterator[tuple[Catalog, dict[str, Handed]]]:
    """The saved tables as they are at one moment, in the form in which they are handed on."""
    with run.transaction():
        catalog = Catalog.read(run)
        if not catalog.results:
            raise InputError("This database has no saved results to publish. Save one first.")
        tables, changed = {}, {}
        for saved in catalog.results.values():
            catalog.check_whole(saved)
            disclosure = Disclosure(
                saved.record, tuple(saved.layout["by"]), include_sql=include_sql
            )
            extras = {part["table"]: part["extra"] for part in saved.layout["parts"]}
            for name in saved.tables:
                tables[name] = disclosure.table(run, catalog.table(name), extras.get(name))
            changed[saved.row.name] = _public_row(run, saved, disclosure, tables)
            if not include_sql or saved.record.statements_quote_data:
                changed[saved.row.name]["statements"] = as_json([])
        rows = run.engine.in_order(catalog.table(RUNS))
        runs = run.table("storage/publishing.runs", rows=rows, changed=changed)
        yield catalog, {RUNS: Handed(runs, {name: name for name in run.columns(runs)}, [])} | tables


def _public_row(
    run: Run, saved: Saved, disclosure: Disclosure, tables: dict[str, Handed]
) -> dict[str, Any]:
    """The values in which a published row of corrsql_runs differs from the saved one."""
    layout, parts = saved.layout, []
    for part in layout["parts"]:
        handed = tables[part["table"]]
        types = run.columns(handed.table)
        kept = {each["stored"]: each for each in part["columns"] if each["form"] != "plain"}
        kept |= {each["stored"]: each for each in part["columns"] if each["name"] != each["stored"]}
        columns = [
            kept.get(name) or {"name": name, "stored": name, "type": kind, "form": "plain"}
            for name, kind in types.items()
            if not (name == "id" and part["sides"])
        ]
        parts.append(part | {"columns": columns})
    main = tables[layout["parts"][0]["table"]]
    public = {
        "by": list(map(disclosure.column, layout["by"])),
        "sort": layout["sort"] and disclosure.column(layout["sort"]),
        "items": layout["items"],
        "parts": parts,
    }
    record = disclosure.record([name for table in saved.tables for name in tables[table].withheld])
    return described(record, public) | {"result_rows": run.count(main.table)}


@contextmanager
def _attached(run: Run, file: Path, *, write: bool) -> Iterator[str]:
    alias = f"corrsql_published_{token_hex(6)}"
    run.execute(
        "storage/publishing.attach",
        file=file,
        alias=alias,
        version=STORAGE_VERSION if write else None,
    )
    try:
        yield alias
        if write:
            # Detaching would do this too, but keep quiet about a full disk.
            run.execute("storage/publishing.checkpoint", alias=alias)
    finally:
        run.execute("storage/publishing.detach", alias=alias)


def _copy_table(run: Run, catalog: Catalog, name: str, handed: Handed, copy: Table) -> None:
    rows = run.engine.in_order(handed.table)
    run.execute("engine/tables.create", name=copy, select=rows, temporary=False)
    comments = dict(run.rows("storage/publishing.column_comments", name=name))
    columns = {public: comments.get(column) for column, public in handed.columns.items()}
    comment = _PUBLISHED if name == RUNS else catalog.comment(name)
    run.execute("storage/saving.comment", table=copy, comment=comment, columns=columns)


def _check_database(run: Run, target: Path) -> None:
    if not target.exists():
        return
    if not target.is_file() or database_kind(first_bytes(target)) != "DuckDB":
        raise _not_ours(target)
    log = target.with_name(f"{target.name}.wal")
    try:
        with (
            run.engine.blame(f"Cannot read {str(target)!r}"),
            _attached(run, target, write=False) as old,
        ):
            contents = dict(run.rows("storage/publishing.contents", alias=old))
    except InputError as error:
        holder = lock_holder(error) or (
            "this program" if "already attached" in str(error) else None
        )
        if holder:
            raise InputError(
                f"{str(target)!r} is open for writing in {holder}. Have that open it read-only, "
                "and publishing can replace it at any time."
            ) from error
        raise _not_ours(target) from error
    finally:
        restore_duckdb_lock(target)
        if log.exists():
            restore_duckdb_lock(log)
    if contents.get(RUNS) != _PUBLISHED:
        raise _not_ours(target)
    added = [name for name, comment in contents.items() if not comment.startswith(MARK)]
    if added or log.exists():
        raise _not_ours(target, added[0] if added else "changes")


def _check_folder(target: Path) -> None:
    if not target.exists():
        return
    try:
        present = {file.name for file in target.iterdir()}
        listed = json.loads((target / _MANIFEST).read_text()) if present else []
    except (OSError, ValueError) as error:
        raise _not_ours(target) from error
    if added := sorted(present - {_MANIFEST, *listed}):
        raise _not_ours(target, added[0])


def _not_ours(target: Path, added: str | None = None) -> InputError:
    what = f"holds {added!r}, which publish did not make" if added else "was not made by publish"
    return InputError(f"{str(target)!r} {what}, and will not be replaced. Choose another target.")
