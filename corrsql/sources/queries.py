"""Opens the user's tables and queries."""

import re
from dataclasses import replace
from pathlib import Path

import duckdb

from corrsql.arguments import unknown
from corrsql.columns.uses import Use, aliases, column_uses, goes_by_position, nodes, used_as
from corrsql.engine import Run, Table, identifier
from corrsql.engine.locks import database_kind, descriptors, first_bytes
from corrsql.engine.settings import as_typed
from corrsql.errors import InputError
from corrsql.passwords import without_passwords
from corrsql.sources import files, syntax
from corrsql.sources.source import FileRequest, Source, describe
from corrsql.sources.values import typed

_ONE_SELECT = "The source must be one SELECT"
# These have their own types, which DuckDB reads rightly.
_TYPED_FILES = re.compile(r"(?i).*\.((nd)?jsonl?(\.gz)?|duckdb|db|zst)|[^=]*\.parquet")


def open_query(run: Run, text: str, request: FileRequest) -> Source:
    tree = syntax.one_select(run, text, _ONE_SELECT)
    select = syntax.without_semicolon(text)
    reading, opened = with_files_opened(run, select, request)
    source = describe(run, Table.of(as_typed(reading)), select, repeatable=False)
    texts_of_files = {name.casefold() for file in opened for name in file.spelled}
    texts_of_files |= {alias for alias, name in aliases(tree) if name in texts_of_files}
    merged = [name for file in opened for name in file.merged]
    texts = [name for name, kind in source.columns.items() if kind == "VARCHAR"]
    return replace(
        source,
        spelled=tuple(name for name in texts if name.casefold() in texts_of_files),
        merged=(*merged, *(alias for alias, name in aliases(tree) if name in merged)),
        options=request.options,
        decimal_point=all(file.decimal_point for file in opened),
        notes=tuple(note for file in opened for note in file.notes),
        parts=tuple(file.table for file in opened),
    )


def with_files_opened(run: Run, select: str, request: FileRequest) -> tuple[str, list[Source]]:
    """`select`, reading each file that it names as a table as if that were the source.

    A file's column becomes numbers or dates only if the query computes with it.
    """
    tree = syntax.parse(run, select, _ONE_SELECT)
    ctes = {cte["key"].casefold() for node in nodes(tree) for cte in node.get("map", ())}
    tables = [node for node in nodes(tree) if node.get("type") == "BASE_TABLE"]
    code = select.encode()
    starts = [start for start, _ in duckdb.tokenize(select)] + [len(code)]
    opened: dict[str, Source] = {}
    for table in sorted(tables, key=lambda node: -node["query_location"]):
        path = [
            table[part] for part in ("catalog_name", "schema_name", "table_name") if table[part]
        ]
        name = ".".join(path)
        if "." not in name or name.casefold() in ctes:
            continue
        if name not in opened:
            if find_table(run, name) or not (paths := files.find(name)):
                continue
            if _TYPED_FILES.fullmatch(name) and all(map(_is_safe_for_duckdb, paths)):
                continue
            opened[name] = _open_file(run, paths, name, tree, request)
        start = table["query_location"]
        end = starts[starts.index(start) + 2 * len(path) - 1]
        alias = "" if table["alias"] else identifier(Path(name).name.split(".")[0] or name)
        code = code[:start] + f" {opened[name].table} {alias} ".encode() + code[end:]
    return code.decode(), list(opened.values())


def _is_safe_for_duckdb(path: Path) -> bool:
    """It would fetch an extension for SQLite, and drop the lock on a database that is open here."""
    is_parquet = path.suffix.lower() == ".parquet"
    kind = None if is_parquet or not path.is_file() else database_kind(first_bytes(path))
    return not kind or (kind == "DuckDB" and not descriptors(path))


def _open_file(
    run: Run, paths: list[Path], name: str, tree: object, request: FileRequest
) -> Source:
    uses = column_uses(tree)
    codes = set(map(str.casefold, request.codes))
    codes |= {column for alias, column in aliases(tree) if alias in codes}
    file = files.open_files(run, paths, name, FileRequest(request.options, (*uses, *codes)))
    folded = {column: column.casefold() for column in file.spelled}
    used = dict.fromkeys(folded if goes_by_position(tree) else (), Use.UNKNOWN)
    used |= {column: uses[key] for column, key in folded.items() if key in uses}
    labels = {
        column: max(use, Use.LABEL) for column, use in used.items() if folded[column] in codes
    }
    texts = used_as(tree, Use.TEXT)
    as_text = [column for column, key in folded.items() if key in texts]
    return typed(run, file, used | labels, [*labels, *as_text])


def find_table(run: Run, name: str) -> Source | None:
    """The table or view of that very name, or else of that qualified name."""
    for path in ([name], syntax.name_parts(name)):
        if path and (found := run.row("sources/catalog.find", path=path)):
            table = Table(".".join(map(identifier, path)))
            if found.is_view:
                table = Table.of(as_typed(run.engine.render("engine/rows", table=table)))
            return describe(run, table, name, repeatable=not found.is_view)
    return None


def no_such_table(run: Run, name: str) -> InputError:
    # Only the scheme is repeated, since the rest may hold a password in any form.
    if scheme := re.match(r"\s*[\w+:]+://", name):
        return InputError(
            f"Cannot read {scheme[0]}…. The only URLs that corrsql reads are PostgreSQL's. For "
            "another database, pass an open connection in Python, as in db.baskets("
            "sqlalchemy.create_engine(url), table='sales'). Name a file by its path, or lend a "
            "DuckDB connection that can read it, and write a SELECT."
        )
    if re.search(":.*@", name):
        return InputError("There is no such table or file. A URL starts with postgresql://.")
    name = without_passwords(name)
    return unknown("table or file", name, [row.name for row in run.rows("sources/catalog.names")])
