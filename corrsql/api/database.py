"""A database to mine, and the way to open one."""

from types import TracebackType
from typing import Any, Self, Unpack

from corrsql.api.baskets import Baskets
from corrsql.api.causal import CausalVerbs
from corrsql.api.result import Result
from corrsql.api.rules import result_of
from corrsql.arguments import Names, strict
from corrsql.engine import Ability, Engine
from corrsql.engine.opening import Target, open_engine
from corrsql.sources import Bins, FileOptions, open_baskets
from corrsql.storage import load, publish
from corrsql.storage.files import FilePath


class Database(CausalVerbs):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @strict
    def baskets(
        self,
        source: object,
        *,
        basket: Names = None,
        item: Names = None,
        layout: str | None = None,
        where: str | None = None,
        weight: str | None = None,
        customer: Names = None,
        time: str | None = None,
        time_zone: str | None = None,
        item_where: str | None = None,
        exclude: Any = None,
        bins: Bins = None,
        label: str | None = None,
        **options: Unpack[FileOptions],
    ) -> Baskets:
        """Read a table, SELECT, file, folder, database, frame, matrix or list of lists as baskets.

        `basket` and `item` name columns, and `table` a database's table or a SELECT in its SQL.
        `layout` is "lines" for one basket a line, "onehot" for one column per item, or "records"
        for items such as `sex=female`, with numbers cut into `bins` ranges of equal count, or at
        the points of `bins={"age": [18, 65]}`.

        `label` is a column of names for items that are codes. `where` is a SQL condition on the
        rows, and `weight` a column that says how many times a basket counts. `customer` names
        whoever made a basket, and `time` its date, which for instants is that in `time_zone`, or
        else in the connection's zone. A row that fails `item_where` loses its item, as do the
        items in `exclude`, and their baskets still count. `encoding`, `separator`, `decimal`,
        `date_order` and `sheet` overrule what is detected of a file.
        """
        with self.engine.run() as run:
            opened = open_baskets(
                run,
                source,
                basket=basket,
                item=item,
                layout=layout,
                where=where,
                weight=weight,
                customer=customer,
                time=time,
                time_zone=time_zone,
                item_where=item_where,
                exclude=exclude,
                bins=bins,
                label=label,
                **options,
            )
        return Baskets(self.engine, opened)

    @strict
    def result(self, name: str) -> Result:
        """A result that was saved in this database."""
        with self.engine.run() as run:
            return result_of(self.engine, load(run, name))

    @strict
    def publish(self, target: FilePath, *, include_sql: bool = False) -> list[str]:
        """Copy the saved results to a DuckDB file or a folder of Parquet. Returns their names.

        The copy holds no query, condition or path, unless `include_sql`.
        """
        self.engine.need(Ability.PUBLISHING)
        with self.engine.run() as run:
            return publish(run, target, include_sql=include_sql)

    @strict
    def install(self) -> list[str]:
        """Store the macros, which any DuckDB client can then call. Returns their names.

        Installing again upgrades them. A macro of the user's own is never replaced.
        """
        from corrsql.macros.installation import install

        with self.engine.run() as run:
            return install(run)

    @strict
    def uninstall(self) -> list[str]:
        """Remove the macros that `install` stored, and nothing else. Returns their names."""
        from corrsql.macros.installation import uninstall

        with self.engine.run() as run:
            return uninstall(run)

    @strict
    def close(self) -> None:
        """Drop the working tables, and close the connection unless it was lent."""
        self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()


@strict
def connect(
    database: Target = ":memory:",
    *,
    read_only: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Database:
    """Open a DuckDB file, creating it if need be, or borrow a connection or a SparkSession."""
    return Database(
        open_engine(database, read_only=read_only, memory_limit=memory_limit, threads=threads)
    )
