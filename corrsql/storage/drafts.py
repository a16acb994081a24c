"""Makes a save take effect whole or not at all.

DuckDB has transactions. On Spark, a program holds a lock and writes drafts, the last of them a new
corrsql_runs. The comment on that one commits the save: from then on `Catalog` reads the drafts in
place of the tables, until this save or the next has moved them there.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_hex

from corrsql.engine import Ability, Run, Table
from corrsql.errors import InputError
from corrsql.storage.catalog import DRAFT, LOCK, MARK, RUNS, Catalog, folded

PATIENCE_SECONDS = 60


class InPlace:
    """A save inside a transaction."""

    def __init__(self, run: Run, catalog: Catalog) -> None:
        self._run, self.catalog = run, catalog

    def replace(self, old: list[str]) -> None:
        self._drop(old)

    def table(self, name: str) -> Table:
        """The table to create for a name."""
        return self.catalog.table(name)

    def runs(self, earlier: str | None) -> Table:
        """The list in which to record the result that replaces an `earlier` one."""
        return self.catalog.table(RUNS)

    def _drop(self, names: list[str]) -> None:
        for name in names:
            self._run.execute("storage/saving.drop", table=self.catalog.table(name))


class _Drafts(InPlace):
    def __init__(self, run: Run) -> None:
        super().__init__(run, _settled(run))
        self._prefix = f"{DRAFT}{token_hex(4)}_"
        self._obsolete: dict[str, str] = {}

    def replace(self, old: list[str]) -> None:
        self._obsolete = {folded(name): name for name in old}

    def table(self, name: str) -> Table:
        self._obsolete.pop(folded(name), None)
        return self.catalog.table(self._prefix + name)

    def runs(self, earlier: str | None) -> Table:
        draft, runs = self.table(RUNS), self.catalog.table(RUNS)
        self._run.execute("storage/saving.other_runs", draft=draft, runs=runs, earlier=earlier)
        return draft

    def commit(self) -> None:
        self._run.execute(
            "storage/saving.comment", table=self.table(RUNS), comment=MARK, columns={}
        )
        self._drop(list(self._obsolete.values()))


@contextmanager
def saving(run: Run) -> Iterator[InPlace]:
    if run.engine.can(Ability.TRANSACTIONS):
        with run.transaction():
            yield InPlace(run, Catalog.read(run))
        return
    with _locked(run):
        drafts = _Drafts(run)
        try:
            yield drafts
            drafts.commit()
        finally:
            _settle(run, Catalog.read(run, results=False))


def _settled(run: Run) -> Catalog:
    """The catalog, once what an interrupted save left is cleared up."""
    catalog = Catalog.read(run)
    if not catalog.drafts:
        return catalog
    _settle(run, catalog)
    return Catalog.read(run)


def _settle(run: Run, catalog: Catalog) -> None:
    """Move committed drafts into place, and drop others. It may be stopped and begun again."""
    for name, draft in sorted(catalog.drafts.items(), key=lambda each: each[0] == RUNS):
        table, written = catalog.named(name), catalog.named(draft)
        if catalog.is_committed and name != RUNS:
            if catalog.comments.get(name, "").startswith(MARK):
                run.execute("storage/saving.drop", table=table)
            run.execute("storage/saving.rename", table=written, name=name)
            continue
        if catalog.is_committed:
            run.execute("storage/saving.overwrite", table=table, draft=written)
        run.execute("storage/saving.drop", table=written)


@contextmanager
def _locked(run: Run) -> Iterator[None]:
    lock, deadline = Catalog.place(run).named(LOCK), time.monotonic() + PATIENCE_SECONDS
    while not _take(run, lock):
        if time.monotonic() > deadline:
            raise InputError(
                "Another program is saving a result in this schema. Try again, or if that program "
                f"was killed, drop the table {LOCK}. No saved result is lost by that."
            )
        time.sleep(1)
    try:
        yield
    finally:
        run.execute("storage/saving.drop", table=lock)


def _take(run: Run, lock: Table) -> bool:
    try:
        with run.blame("Cannot save in this schema"):
            run.execute("storage/saving.lock", table=lock)
    except InputError as error:
        if "TABLE_OR_VIEW_ALREADY_EXISTS" in str(error):
            return False
        raise
    return True
