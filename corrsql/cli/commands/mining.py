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
from corrsql.parameters import VERBS

app = typer.Typer()


@dataclass
class Job:
    baskets: BasketOptions
    output: OutputOptions
    database: DatabaseOptions

    def run(self, verb: str, **arguments: Any) -> None:
        produce(
            self.database, self.output, lambda db: getattr(self.baskets.open(db), verb)(**arguments)
        )


def _add_command(verb: str, table: Any) -> None:
    def command(job: Job, options: Any) -> None:
        job.run(verb, **given(options))

    command.__annotations__["options"] = options_of(table)
    app.command(verb.replace("_", "-"), help=table.__doc__.splitlines()[0])(grouped(command))


for _verb, _table in VERBS.items():
    _add_command(_verb, _table)
