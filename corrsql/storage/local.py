"""Copies a result out of Spark, for the files and charts that DuckDB makes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from corrsql.engine import Engine, Output
from corrsql.engine.opening import open_engine


@contextmanager
def local_copy(engine: Engine, output: Output) -> Iterator[tuple[Engine, Output]]:
    """`output` in a DuckDB in memory, where it stands as a saved result would."""
    with closing(open_engine(":memory:")) as local, local.run() as run:
        table, *extras = (
            run.load(engine.relation(each).toArrow())
            for each in (output.table, *output.extras.values())
        )
        copied = dict(zip(output.extras, extras, strict=True))
        yield local, replace(output, table=table, extras=copied, baskets=None, strata=None)
