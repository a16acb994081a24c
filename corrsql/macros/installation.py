"""Stores the macros in a database, and removes them."""

from corrsql.engine import Ability, Run, identifier, render
from corrsql.errors import InputError
from corrsql.macros.definitions import MARK, all_macros


def install(run: Run) -> list[str]:
    """Replace any earlier version's macros, in one transaction. Returns the names."""
    macros = all_macros()
    with run.transaction():
        schema, _ = _remove(run)
        wanted = {macro.name for macro in macros}
        if taken := [
            row.name
            for row in run.rows("macros/installation.installed")
            if row.name.lower() in wanted
        ]:
            raise InputError(
                f"The database has a macro {taken[0]!r} that corrsql did not install. Rename or "
                "drop it, and install again."
            )
        run.execute("macros/installation.install", macros=macros, schema=schema)
    return [macro.name for macro in macros]


def uninstall(run: Run) -> list[str]:
    with run.transaction():
        return _remove(run)[1]


def script(*, removing: bool = False) -> str:
    """The statements that install this version's macros, or remove them, in any client."""
    if removing:
        return render("macros/installation.uninstall", macros=all_macros(), schema="") + "\n"
    return render("macros/installation.install", macros=all_macros(), schema="") + "\n"


def _remove(run: Run) -> tuple[str, list[str]]:
    """The current schema, as the start of a name, and the macros of ours that it had."""
    run.engine.need(Ability.MACROS)
    place = run.row("storage/place")
    if place.read_only:
        raise InputError(
            "The database is open read-only. Open it for writing to change its macros."
        )
    schema = f"{identifier(place.database)}.{identifier(place.schema)}."
    ours = [row for row in run.rows("macros/installation.installed") if MARK in (row.comment or "")]
    if ours:
        run.execute("macros/installation.uninstall", macros=ours, schema=schema)
    return schema, [row.name for row in ours]
