"""The FROM and WHERE of the user's query: opens its files, and lists the columns on offer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import PurePath

from sqlglot import exp

from corrsql.arguments import one_of
from corrsql.bias.query.parsing import to_sql
from corrsql.bias.variables import Column
from corrsql.columns.uses import Use, column_uses, used_as
from corrsql.engine import Run, Table
from corrsql.engine.settings import as_typed
from corrsql.notes import Note
from corrsql.sources import FileOptions, Source, open_source, syntax
from corrsql.sources.opening import find_table

CANNOT_RUN = "Cannot run the query"


class Scope:
    def __init__(
        self, run: Run, select: exp.Select, weight: str | None, options: FileOptions
    ) -> None:
        self._run = run
        self.select = select
        self._dialect = run.engine.dialect
        # A view lasts as long as its source is referred to.
        self._views: list[Source] = []
        for position, relation in enumerate(self._relations(), 1):
            named = isinstance(relation.this, exp.Identifier)
            if not named and not relation.alias and not relation.args.get("joins"):
                relation.set("alias", _alias(f"source_{position}"))
        self._files = self._open_files(weight, options)
        self._by_reference: dict[tuple[str, str], Column] = {}
        self.columns = self._list_columns()

    @property
    def notes(self) -> list[Note]:
        return [note for source in self._files.values() for note in source.notes]

    @property
    def is_repeatable(self) -> bool:
        """Whether the rows can be read again, cheaply and alike, and so need no copy."""
        tables = list(self.select.find_all(exp.Table, exp.Subquery, exp.Join, exp.With))
        # Any function that is kept as typed may be random.
        calls = list(self.select.find_all(exp.Anonymous, exp.TableSample, exp.Rand, exp.Uuid))
        if len(tables) != 1 or any(each.name.lower() != "read_parquet" for each in calls):
            return False
        if not (name := _name(tables[0])):
            return bool(calls)
        source = self._files.get(name) or find_table(self._run, name)
        return bool(source and source.repeatable)

    def column(self, name: str) -> Column:
        """The column that an argument means."""
        table, _, bare = str(name).casefold().rpartition(".")
        by_name = {column.name: column for column in self.columns}
        return self._by_reference.get((table, bare)) or by_name[one_of("column", name, by_name)]

    def find(self, reference: exp.Column) -> Column | None:
        return self._by_reference.get((reference.table.casefold(), reference.name.casefold()))

    def resolve(self, reference: exp.Column) -> exp.Expr | None:
        column = self.find(reference)
        return exp.var(column.sql) if column else None

    def rows(
        self,
        columns: Sequence[str],
        *,
        filtered: bool = True,
        standalone: bool = False,
        groups: int | None = None,
    ) -> Table:
        """These expressions over the query's rows; or over its groups, if the first few make those.

        If `standalone`, DuckDB reads any files.
        """
        select = self._selecting(columns, groups)
        if not filtered:
            select.set("where", None)
        for table in [] if standalone else list(select.find_all(exp.Table)):
            if source := self._files.get(_name(table)):
                table.set("alias", table.args.get("alias") or _alias(_file_alias(table)))
                table.set("catalog", None)
                table.set("db", None)
                table.set("this", exp.Var(this=source.table.sql))
        text = to_sql(select, self._dialect)
        if not self._run.engine.own_sql:
            return Table.of(as_typed(text))
        # A template's text is translated, so the user's stays behind a view.
        self._views.append(view := open_source(self._run, text, {}, {}))
        return Table.of(self._run.engine.render("engine/rows", table=view.table))

    def grouped(self, columns: Sequence[str], groups: int) -> str:
        """The same over its groups, as SQL for the database's own clients."""
        return to_sql(self._selecting(columns, groups), self._dialect)

    def types(
        self, columns: Sequence[str], *, filtered: bool = True, groups: int | None = None
    ) -> Mapping[str, str]:
        with self._run.engine.blame(CANNOT_RUN):
            return self._run.columns(self.rows(columns, filtered=filtered, groups=groups))

    def _selecting(self, columns: Sequence[str], groups: int | None) -> exp.Select:
        select = self.select.copy()
        for clause in ("group", "order", "limit", "offset", *["having"] * (groups is None)):
            select.set(clause, None)
        select.set("expressions", [exp.Var(this=column) for column in columns])
        places = [exp.Literal.number(place + 1) for place in range(groups or 0)]
        select.set("group", exp.Group(expressions=places) if places else None)
        return select

    def quoted(self, name: str) -> str:
        return to_sql(exp.to_identifier(name, quoted=True), self._dialect)

    def _relations(self) -> list[exp.Expr]:
        """The tables and subqueries whose columns the query can select."""
        relations = [self.select.args["from_"].this]
        joins = list(self.select.args.get("joins") or ())
        found = []
        while relations or joins:
            if relations:
                relation = relations.pop()
                joins = [*(relation.args.get("joins") or ()), *joins]
                bracketed = isinstance(relation, exp.Subquery) and not relation.alias
                if bracketed and isinstance(relation.this, exp.Table):
                    relations.append(relation.this)
                else:
                    found.append(relation)
            elif (join := joins.pop(0)).kind not in ("SEMI", "ANTI"):
                relations.append(join.this)
        return found

    def _open_files(self, weight: str | None, options: FileOptions) -> dict[str, Source]:
        select = self.select
        ctes = {cte.alias.casefold() for cte in select.find_all(exp.CTE)}
        names = [_name(table) for table in select.find_all(exp.Table)]
        names = [name for name in dict.fromkeys(names) if name and name.casefold() not in ctes]
        if not (names := [name for name in names if not find_table(self._run, name)]):
            return {}
        uses = self._uses() | ({weight.casefold(): Use.COMPUTED} if weight else {})
        files = {name: open_source(self._run, name, uses, options) for name in names}
        for source, name in product(files.values(), self._grouping()):
            source.check_values_kept_apart(name)
        return files

    def _grouping(self) -> set[str]:
        """The columns, in lower case, whose values name groups as they are."""
        return {
            each.name.casefold()
            for each in self.select.find_all(exp.Column)
            if isinstance(each.parent, exp.Group) or each.parent is self.select
        }

    def _uses(self) -> dict[str, Use]:
        if self._run.engine.own_sql:
            return {}
        select = self.select
        tree = syntax.parse(self._run, to_sql(select, self._dialect), CANNOT_RUN)
        columns = [(each.name.casefold(), each) for each in select.find_all(exp.Column)]
        tested = {name for name, each in columns if each.find_ancestor(exp.Where, exp.Join)}
        # What a CASE or NULLIF hands on is averaged, unless it is tested or names the groups.
        averaged = used_as(tree, Use.LABEL) - tested - self._grouping()
        uses = column_uses(tree) | dict.fromkeys(averaged, Use.COMPUTED)
        listed = {name for name, each in columns if isinstance(each.parent, exp.Group | exp.Select)}
        return uses | {name: max(uses.get(name, Use.LABEL), Use.LABEL) for name in listed}

    def _list_columns(self) -> list[Column]:
        found = []
        for relation in self._relations():
            is_file = not relation.alias and _name(relation) in self._files
            table = _file_alias(relation) if is_file else relation.alias_or_name
            types = self.types([f"{self.quoted(table)}.*"], filtered=False)
            found += [(table, name, sql_type) for name, sql_type in types.items()]

        joins = self.select.args.get("joins") or ()
        merged = {key.name.casefold() for join in joins for key in join.args.get("using") or ()}
        natural = any(join.method == "NATURAL" for join in joins)
        uses = Counter(name.casefold() for _, name, _ in found)
        columns: dict[str, Column] = {}
        for table, name, sql_type in found:
            folded = name.casefold()
            path = [name] if uses[folded] == 1 or natural or folded in merged else [table, name]
            shown, sql = ".".join(path), ".".join(map(self.quoted, path))
            new = Column(shown, sql, sql_type, f"column_{len(columns) + 1}")
            column = columns.setdefault(shown.casefold(), new)
            self._by_reference[table.casefold(), folded] = column
            if len(path) == 1:
                self._by_reference["", folded] = column
        return list(columns.values())


def _name(table: exp.Expr) -> str:
    """A table's or file's name as written, or nothing for a table function or a subquery."""
    if not isinstance(table, exp.Table) or not isinstance(table.this, exp.Identifier | exp.Dot):
        return ""
    return ".".join(part.name for part in table.parts)


def _file_alias(table: exp.Expr) -> str:
    """What DuckDB calls a file that has no alias."""
    return PurePath(_name(table)).name.partition(".")[0]


def _alias(name: str) -> exp.TableAlias:
    return exp.TableAlias(this=exp.to_identifier(name, quoted=True))
