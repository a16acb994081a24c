"""The commands that mine baskets: one for each verb in the table of parameters."""

from dataclasses import dataclass
from typing import Any

import typer

from corrsql.cli.options import (
    BasketOptions,
    DatabaseOptions,
    OutputOptions,
    given,
    grouped,
    options_of,
)
from corrsql.cli.session import produce
from corrsql.parameters import VERBS, Sequences

# The parameters of each command.
TABLES = {verb.replace("_", "-"): table for verb, table in VERBS.items()} | {"sequences": Sequences}


@dataclass
class Job:
    baskets: BasketOptions
    output: OutputOptions
    database: DatabaseOptions

    def run(self, verb: str, **arguments: Any) -> None:
        produce(
            self.database, self.output, lambda db: getattr(self.baskets.open(db), verb)(**arguments)
        )


def add_command(app: typer.Typer, name: str) -> None:
    def run(job: Job, options: Any) -> None:
        job.run(name.replace("-", "_"), **given(options))

    run.__annotations__["options"] = options_of(TABLES[name])
    app.command(name, help=str(TABLES[name].__doc__).splitlines()[0])(grouped(run))
