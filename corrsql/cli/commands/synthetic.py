"""The commands that need no data of the user's."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import corrsql
from corrsql.cli.options import DatabaseOptions, OutputOptions, grouped, option
from corrsql.cli.session import produce, say
from corrsql.errors import InputError
from corrsql.report.blocks import Heading

if TYPE_CHECKING:
    from corrsql import Database, Result

app = typer.Typer()

_DATA = "Data"


@app.command()
@grouped
def generate(
    output: OutputOptions,
    database: DatabaseOptions,
    name: Annotated[
        str,
        typer.Argument(
            help="Agrawal and Srikant's baskets, such as T10.I4.D100K; or `causal`, Duan et al.'s."
        ),
    ] = "T10.I4.D100K",
    seed: Annotated[int, option(_DATA, "N", "The same seed gives the same rows.")] = 0,
    items: Annotated[int | None, option(_DATA, "N", "The catalogue: 1000; causal, 100.")] = None,
    patterns: Annotated[int | None, option(_DATA, "N", "Planted itemsets: 2000.")] = None,
    skew: Annotated[
        float | None, option(_DATA, "POWER", "Item k is drawn in proportion to k^-POWER: 0.")
    ] = None,
    baskets: Annotated[int | None, option(_DATA, "N", "Causal only: 100000.")] = None,
    links: Annotated[int | None, option(_DATA, "N", "Causal only: causes and effects, 50.")] = None,
    truth: Annotated[
        Path | None, option(_DATA, "FILE", "Causal only: write the truly correlated itemsets.")
    ] = None,
) -> None:
    """Make seeded synthetic baskets, as rows of basket and item."""
    from corrsql.api.rules import result_of
    from corrsql.synthetic.causal import CauseAndEffect
    from corrsql.synthetic.quest import Quest
    from corrsql.synthetic.tables import generated

    causal = name.casefold() == "causal"
    of_quest = {"patterns": patterns, "skew": skew}
    of_causal = {"baskets": baskets, "links": links}
    for unused, value in (of_quest if causal else {**of_causal, "truth": truth}).items():
        if value is not None:
            raise InputError(f"--{unused} does not apply to {name}.")
    settings: dict[str, Any] = {"seed": seed, "items": items, **(of_causal if causal else of_quest)}
    settings = {key: value for key, value in settings.items() if value is not None}
    model = CauseAndEffect(**settings) if causal else Quest.named(name, **settings)

    def job(db: "Database") -> "Result":
        with db.engine.run() as run:
            if truth and isinstance(model, CauseAndEffect):
                known = result_of(db.engine, generated(run, name, [model.truth()]))
                known.export(truth, replace=output.replace)
            return result_of(db.engine, generated(run, name, model.batches()))

    produce(database, output, job)


@app.command()
def demo(
    write: Annotated[
        Path | None, option(None, "FOLDER", "Also write the shop as shop.duckdb and sales.csv.")
    ] = None,
) -> None:
    """Mine a small made-up shop, and catch a pattern that is only Simpson's paradox."""
    from corrsql.api.rules import result_of
    from corrsql.report.preview import preview
    from corrsql.report.summary import summary_blocks
    from corrsql.synthetic.shop import shop
    from corrsql.synthetic.tables import generated, store

    files = [write / "shop.duckdb", write / "sales.csv"] if write else []
    for file in files:
        if file.exists():
            raise InputError(f"{str(file)!r} exists already. Remove it, or choose another folder.")
    tables = shop()
    with corrsql.connect(files[0] if files else ":memory:") as db, db.engine.run() as run:
        store(run, tables)
        if files:
            result_of(db.engine, generated(run, "sales", [tables["sales"]])).export(files[1])
        baskets = db.baskets("sales", basket="invoice", item="product")
        found = baskets.findings(top=8)
        heading = Heading("What sells together, and cannot be explained away")
        say([heading, *summary_blocks(run, found.output), *preview(run, found.output, 8)])
        print()
        strata = baskets.pairs(stratify="store").strata("ice cream", "sorbet")
        say(
            [
                Heading("Why ice cream and sorbet only seem to go together"),
                "Both sell at the Harbour, but within every store one makes the other less likely.",
                *preview(run, strata.output, 10),
                "On your own data: corrsql findings sales.csv --basket invoice --item product",
            ]
        )
