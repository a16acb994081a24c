"""A finished table, which stays in the database until it is asked for."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from corrsql.analysis import refining
from corrsql.arguments import strict, whole_number
from corrsql.engine import Ability, Engine, Output, Table
from corrsql.errors import InputError
from corrsql.report import page
from corrsql.report.blocks import Block
from corrsql.report.frame import data_frame
from corrsql.report.html import as_html
from corrsql.report.preview import preview
from corrsql.report.summary import Summary, headline, level_blocks, summary_blocks
from corrsql.report.terminal import as_text
from corrsql.storage import save
from corrsql.storage.export import WRITERS
from corrsql.storage.files import FilePath, destination, replacing
from corrsql.storage.local import local_copy
from corrsql.storage.overwriting import check_replaceable
from corrsql.storage.privacy import public_output

if TYPE_CHECKING:
    import pandas

ROWS_SHOWN = 20


class Result:
    def __init__(self, engine: Engine, output: Output) -> None:
        self.engine = engine
        self.output = output

    def __len__(self) -> int:
        return self.output.table.rows

    @property
    def summary(self) -> Summary:
        """The baskets, items, rows left out, thresholds, notes and time."""
        return Summary.of(self.output.record)

    @property
    def relation(self) -> Any:
        """The rows as a DuckDB relation, or on Spark as a DataFrame, for further work there."""
        return self.engine.relation(self.output.table)

    @property
    def sql(self) -> str:
        """The statements that made the result."""
        return "".join(f"{statement};\n\n" for statement in self.output.statements)

    @strict
    def df(self) -> "pandas.DataFrame":
        """The rows as a pandas data frame, with items in Python lists."""
        with self.engine.run() as run:
            return data_frame(run, self.output.table)

    @strict
    def filter(self, condition: str) -> Self:
        """The rows that meet a SQL condition on the result's columns, such as `"lift > 2"`."""
        with self.engine.run() as run:
            return type(self)(self.engine, refining.filtered(run, self.output, condition))

    @strict
    def sort(self, column: str, ascending: bool = False) -> Self:
        """The rows by any column, within each group of `by`. NULL comes last."""
        with self.engine.run() as run:
            return type(self)(self.engine, refining.sorted_by(run, self.output, column, ascending))

    @strict
    def top(self, n: int) -> Self:
        """The first `n` rows, of each group of `by`."""
        with self.engine.run() as run:
            return type(self)(self.engine, refining.first(run, self.output, whole_number("n", n)))

    @strict
    def export(self, path: FilePath, *, include_sql: bool = False, replace: bool = False) -> None:
        """Write CSV, Parquet, JSON, JSON Lines, xlsx or an HTML page, by the path's ending.

        A page holds no query, condition or path, unless `include_sql`. A file that is there already
        is replaced only if it is empty or an earlier export, unless `replace`.
        """
        if not self.engine.can(Ability.FILES):
            with self._on_duckdb() as copy:
                copy.export(path, include_sql=include_sql, replace=replace)
            return
        with self.engine.run() as run:
            target, ending = destination(path), file_ending(path)
            record = self.output.record
            # Another result of this source may be led by its baskets, groups or strata.
            leading = record.public_names.keys() - record.recipe.get("item", ())
            columns = {*run.columns(self.output.table), *leading}
            sources = record.source, record.recipe.get("taxonomy", "")
            check_replaceable(target, replace=replace, sources=sources, columns=columns)
            with replacing(run, target) as draft:
                if ending in WRITERS:
                    WRITERS[ending](run, self.output.table, draft)
                else:
                    whole = dataclasses.replace(self.output, extras=self._extras())
                    page.write_page(run, public_output(run, whole, include_sql=include_sql), draft)

    @strict
    def plot(
        self, kind: str | None = None, *, group: Any = None, lhs: Any = None, rhs: Any = None
    ) -> Any:
        """An Altair chart: `scatter`, `matrix`, `network` or `strata` of rules, `bars` of itemsets.

        `group` chooses a group of `by`. `lhs` and `rhs` choose the rules with just those sides.
        """
        from corrsql.report.charts import result_chart

        if not self.engine.can(Ability.FILES):
            with self._on_duckdb() as copy:
                return copy.plot(kind, group=group, lhs=lhs, rhs=rhs)
        with self.engine.run() as run:
            return result_chart(run, self.output, self._strata, kind, group=group, lhs=lhs, rhs=rhs)

    @strict
    def save(self, name: str, replace: bool = False) -> None:
        """Store the rows as the tables `<name>` and `<name>_items`, for `db.result` and for SQL."""
        with self.engine.run() as run:
            save(
                run, dataclasses.replace(self.output, extras=self._extras()), name, replace=replace
            )

    @strict
    def show(self, rows: int = ROWS_SHOWN, *, levels: bool = False) -> None:
        """Print the summary and the first rows; with `levels`, each pass of the search too."""
        blocks = self._blocks(whole_number("rows", rows))
        print(as_text(blocks + level_blocks(self.summary) if levels else blocks))

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    @contextmanager
    def _on_duckdb(self) -> Iterator["Result"]:
        whole = dataclasses.replace(self.output, extras=self._extras())
        with local_copy(self.engine, whole) as (engine, output):
            yield type(self)(engine, output)

    def _extras(self) -> dict[str, Table]:
        """The further tables that belong to the result, such as its strata."""
        return self.output.extras

    def _strata(self, lhs: Any, rhs: Any) -> Table:
        """A table that has this rule's strata among its rows. The items come as text."""
        return self._extras()["strata"]

    def _blocks(self, rows: int = ROWS_SHOWN) -> list[Block]:
        try:
            with self.engine.run() as run:
                return summary_blocks(run, self.output) + preview(run, self.output, rows)
        except InputError as gone:
            return [headline(self.output), str(gone)]


def file_ending(path: FilePath) -> str:
    ending, known = Path(path).suffix.lower(), [*WRITERS, page.ENDING]
    if ending not in known:
        raise InputError(
            f"The ending of {Path(path).name!r} names no format. Use one of {', '.join(known)}."
        )
    return ending
