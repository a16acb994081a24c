"""Runs one statement, first storing the parts that Spark could not run, or not in parallel."""

from collections.abc import Iterator
from secrets import token_hex

from pyspark.sql import DataFrame
from sqlglot import exp
from sqlglot.optimizer.scope import find_all_in_scope

from corrsql.engine.base import Trace
from corrsql.engine.spark.dialect import call, is_call, to_spark
from corrsql.engine.spark.rewrites import named, parse_query, portable, stored_tables, visible_ctes
from corrsql.engine.spark.workspace import Workspace
from corrsql.engine.templates import render

_CATALOG = "corrsql_spark_catalog"
_ARRIVAL = "monotonically_increasing_id"


class Statement:
    def __init__(self, workspace: Workspace, trace: Trace = None) -> None:
        self._workspace, self._trace = workspace, trace
        self._parts: list[str] = []

    def close(self) -> None:
        for name in self._parts:
            self._workspace.drop(name)

    def portable(self, query: exp.Query) -> exp.Query:
        if any(table.name == _CATALOG for table in query.find_all(exp.Table)):
            self._parts.append(_CATALOG)
            self._workspace.share_catalog(_CATALOG)
        # Spark remembers a saved table's files, which another program may since have changed.
        for path in {_path(table) for table in stored_tables(query) if table.db}:
            self._workspace.session.catalog.refreshTable(path)
        self._reveal_row_ids(query)
        return portable(query, self._columns_of)

    def planned(self, query: exp.Query) -> exp.Query:
        """What is left to run of the query, once its parts are stored."""
        query = self.portable(query)
        self._read_single_rows_once(query)
        for node in _inputs_first(query):
            if isinstance(node, exp.CTE):
                self._store_if_asked(node)
            elif isinstance(node, exp.Select):
                self._number_in_parallel(node)
        return query

    def frame(self, tree: exp.Expr, heading: str = "") -> DataFrame:
        """The rows, to be computed before the settings next change. The tree is used up."""
        names = [table.name for table in stored_tables(tree)]
        if self._workspace.are_small(names):
            _keep_windows_in_place(tree)
        text = to_spark(tree)
        if self._trace is not None:
            self._trace.append(heading + text)
        self._workspace.prepare_to_read(names, text)
        return self._workspace.session.sql(text)

    def store(self, name: str, query: exp.Expr, columns: list[str] | None = None) -> int:
        frame = self.frame(query, f"CACHE TABLE {name} AS\n")
        return self._workspace.store(name, frame.toDF(*columns) if columns else frame)

    def _store_part(self, query: exp.Expr, columns: list[str] | None = None) -> str:
        self._parts.append(name := f"corrsql_part_{token_hex(6)}")
        self.store(name, query, columns)
        return name

    def _columns_of(self, table: exp.Table) -> list[str]:
        if not table.db and (view := self._workspace.views.get(table.name)):
            return view.columns
        return list(self._workspace.session.table(_path(table)).columns)

    def _reveal_row_ids(self, query: exp.Query) -> None:
        for column in [each for each in query.find_all(exp.Column) if each.name == "rowid"]:
            select = column.parent_select
            table = select and select.args.get("from_") and select.args["from_"].this
            if not isinstance(table, exp.Table) or table not in stored_tables(query):
                continue
            if "rowid" not in self._columns_of(table):
                stored = table.name in self._workspace.views
                text = render("spark/engine/row_ids", table=table.sql("duckdb"), stored=stored)
                table.replace(parse_query(text).subquery(table.alias_or_name))

    def _read_single_rows_once(self, query: exp.Query) -> None:
        """A cross join would copy a table of one row, and its long lists, into every other row."""
        for join in list(query.find_all(exp.Join)):
            table, select = join.this, join.parent
            if (
                select
                and isinstance(table, exp.Table)
                and self._workspace.rows(table.name) == 1
                and not (join.args.get("on") or join.args.get("using") or select.args.get("group"))
            ):
                join.pop()
                for column in list(find_all_in_scope(select, exp.Column)):
                    if column.table == table.alias:
                        value = exp.select(named(column.name)).from_(table.name).subquery()
                        column.replace(value.as_(column.name) if column.parent is select else value)

    def _store_if_asked(self, cte: exp.CTE) -> None:
        """Store a recursive CTE, and a MATERIALIZED one that is read in rounds or could change."""
        body, name = cte.this, cte.alias
        recursive = cte.parent and cte.parent.args.get("recursive")
        steps = body.right.find_all(exp.Table) if recursive and isinstance(body, exp.Union) else ()
        readers = [table for table in steps if table.name == name]
        if readers:
            parts = [self._store_part(_standalone(body.left, without=name))]
            columns = self._workspace.views[parts[0]].columns
            while self._workspace.rows(parts[-1]):
                for reader in readers:
                    reader.set("this", exp.to_identifier(parts[-1]))
                parts.append(self._store_part(_standalone(body.right, without=name), columns))
        elif cte.args.get("materialized") and (recursive or _may_change(body)):
            parts = [self._store_part(_standalone(body))]
        else:
            parts = []
        if parts:
            cte.set("this", parse_query(render("engine/union", tables=parts)))
        cte.set("materialized", None)
        if cte.parent and cte is cte.parent.expressions[-1]:
            cte.parent.set("recursive", None)

    def _number_in_parallel(self, select: exp.Select) -> None:
        """A window would bring all of a large table, or all of one family, to a single task."""
        windows = [each for column in select.expressions for each in _windows(column)]
        if len(windows) != 1 or any(map(select.args.get, ("order", "limit", "distinct"))):
            return
        (window,) = windows
        families = window.args.get("partition_by")
        if not isinstance(window.this, exp.RowNumber) or window.alias:
            return
        if families and not _is_arbitrary(window):
            return
        rows = _standalone(select)
        if self._workspace.are_small([table.name for table in stored_tables(rows)]):
            _keep_windows_in_place(select)
            return

        (numbered,) = [column for column in select.expressions if any(_windows(column))]
        outputs = [
            column if column is numbered else named(column.alias_or_name)
            for column in select.expressions
        ]
        rows.expressions[numbered.index].pop()
        if families:
            rows.select(call("struct", *families).as_("corrsql_family"), copy=False)
        elif not _is_arbitrary(window):
            rows.set("order", window.args["order"].copy())
        window.replace(named("corrsql_number", "corrsql_numbered"))
        for place, column in enumerate(list(numbered.find_all(exp.Column))):
            if column.table != "corrsql_numbered":
                rows.select(column.as_(f"corrsql_input_{place}"), copy=False)
                column.replace(named(f"corrsql_input_{place}"))
        text = render("spark/engine/numbered", rows=self._store_part(rows), families=bool(families))
        source = self.portable(parse_query(text)).subquery("corrsql_numbered", copy=False)
        select.args.clear()
        select.select(*outputs, copy=False).from_(source, copy=False)


def _path(table: exp.Table) -> str:
    return ".".join(part.sql("spark", identify=True) for part in table.parts)


def _inputs_first(node: exp.Expr) -> Iterator[exp.Expr]:
    """The queries and CTEs of a tree, each after those that it reads."""
    children = [
        child
        for child in node.walk(prune=lambda each: each is not node and _is_step(each))
        if child is not node and _is_step(child)
    ]
    for child in sorted(children, key=lambda each: not isinstance(each, exp.CTE)):
        yield from _inputs_first(child)
    yield node


def _is_step(node: exp.Expr) -> bool:
    return isinstance(node, exp.CTE | exp.Select)


def _standalone(query: exp.Expr, without: str = "") -> exp.Query:
    """A copy of a part of a statement, with the CTEs that it may read."""
    alone = query.unnest().copy()
    assert isinstance(alone, exp.Query)
    read = {table.name.lower() for table in alone.find_all(exp.Table)}
    ctes: list[exp.CTE] = []
    for name, cte in reversed(list(visible_ctes(query).items())):
        if name in read and name != without and not any(cte is each for each in _around(query)):
            ctes.insert(0, cte.copy())
            read |= {table.name.lower() for table in cte.find_all(exp.Table)}
    if ctes:
        alone.set("with_", exp.With(expressions=[*ctes, *alone.ctes]))
    return alone


def _around(node: exp.Expr) -> Iterator[exp.Expr]:
    while node.parent:
        yield (node := node.parent)


def _windows(column: exp.Expr) -> Iterator[exp.Window]:
    return find_all_in_scope(column, exp.Window)


def _may_change(query: exp.Expr) -> bool:
    """Whether it numbers rows as they come, or reads a saved table."""
    return any(map(_is_arbitrary, query.find_all(exp.Window))) or any(
        table.db for table in query.find_all(exp.Table)
    )


def _is_arbitrary(window: exp.Window) -> bool:
    """Whether it numbers the rows as they come."""
    order = window.args.get("order")
    return order is not None and is_call(order.expressions[0].this, _ARRIVAL)


def _keep_windows_in_place(tree: exp.Expr) -> None:
    """Spark would warn of moving all the rows to one task, where these few are already."""
    for window in tree.find_all(exp.Window):
        if not (window.args.get("partition_by") or window.alias):
            window.set("partition_by", [call("spark_partition_id") < 0])
