"""The verbs of `Database` that store corrsql's SQL macros in it."""

from corrsql.arguments import strict
from corrsql.engine import Engine


class InstallVerbs:
    engine: Engine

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
