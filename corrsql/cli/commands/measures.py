"""The commands that help in choosing a measure."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import corrsql
from corrsql import parameters
from corrsql.cli.commands.mining import Job
from corrsql.cli.options import DatabaseOptions, given, grouped, option, options_of
from corrsql.cli.session import opened, say
from corrsql.errors import InputError
from corrsql.report.blocks import Block, Heading, cell

if TYPE_CHECKING:
    import pandas

app = typer.Typer()

_PICTURES = (".png", ".svg", ".pdf")
_NOTATION = (
    "tp is the share of the n baskets that hold all the items, ep the product of the items' own "
    "shares, s the sign of tp − ep, and cc is 0.5 / n unless set. In a 2x2 table, f10 counts the "
    "baskets with the left side and not the right, and f1+ all those with the left side."
)
_TAKES = {
    "itemset": "any itemset",
    "pair": "a pair or a rule",
    "rule": "a rule, or a pair in order",
}
_SEARCH = options_of(
    parameters.Correlated,
    *("by", "taxonomy", "level", "value", "top", "min_count", "max_len"),
    *("measures", "cc", "max_itemsets"),
)
_SIDES = options_of(parameters.Pairs, "lhs", "rhs")


@dataclass
class Choice:
    goal: Annotated[
        str | None,
        option(None, "GOAL", "The measures advised for obvious, typical or rare patterns."),
    ] = None
    length: Annotated[int, option("Bounds", "N", "The number of items.", show_default=True)] = 2
    n: Annotated[int, option("Bounds", "N", "The number of baskets.", show_default=True)] = 10_000
    cc: Annotated[float | None, option("Bounds", "VALUE", "The continuity correction.")] = None


@app.command()
@grouped
def measures(
    choice: Choice,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[MEASURE]...", help="Show only these.")
    ] = None,
    support: Annotated[float, option("Bounds", "SHARE", "The support.", show_default=True)] = 0.01,
    output: Annotated[
        Path | None,
        option(
            "Bounds", "FILE", "Chart them at every support: .png, .svg or .pdf.", "--output", "-o"
        ),
    ] = None,
) -> None:
    """Show each measure's formula, properties and bounds, and which to choose."""
    if output:
        _save(corrsql.plot_bounds(names, **given(choice)), output)
        return
    described = corrsql.describe_measures(names, support=support, **given(choice))
    given_as = f"{choice.length} items with a support of {support:g}, among {choice.n:,} baskets"
    guidance = [_NOTATION, f"The bounds are for {given_as}.", *_guidance()]
    if sys.stdout.isatty():
        say([*_entries(described), *guidance])
    else:
        print(described.to_csv(index=False), end="")
        say(guidance, aside=True)


@app.command()
@grouped
def compare_measures(
    job: Job,
    search: _SEARCH,  # type: ignore[valid-type]
    sides: _SIDES,  # type: ignore[valid-type]
    truth: Annotated[
        str | None, option("Checks", "SOURCE", "The itemsets known to be correlated.")
    ] = None,
) -> None:
    """Set each measure's best itemsets side by side."""
    job.run("compare_measures", truth=truth, **given(search), **given(sides))


def _entries(described: "pandas.DataFrame") -> list[Block]:
    blocks: list[Block] = []
    for row in described.astype(object).where(described.notna(), None).to_dict("records"):
        facts = [f"{row['description']} It takes {_TAKES[row['takes']]}."]
        if row["properties"]:
            facts.append(f"Properties: {row['properties']}.")
        if row["lower_bound"] is not None:
            facts.append(f"Bounds: {cell(row['lower_bound'])} to {cell(row['upper_bound'])}.")
        if row["favours_coincidences"]:
            facts.append("It favours coincidences.")
        blocks += [Heading(f"{row['measure']} = {row['formula']}"), " ".join(facts)]
    return blocks


def _guidance() -> list[Block]:
    from corrsql.api.guide import ADVICE
    from corrsql.measures import PROPERTIES

    return [
        Heading("Properties"),
        *(f"{name}: {meaning}" for name, meaning in PROPERTIES.items()),
        Heading("Which measure? (Duan et al., 2014)"),
        *(f"For {when}: {', '.join(names)}." for when, names in ADVICE.values()),
    ]


def _save(chart: Any, path: Path) -> None:
    from corrsql.storage.files import destination, replacing
    from corrsql.storage.overwriting import check_replaceable

    if path.suffix.lower() not in _PICTURES:
        raise InputError(
            f"The chart's file must end in {' or '.join(_PICTURES)}, not {path.name!r}."
        )
    check_replaceable(destination(path), replace=True)
    with (
        opened(DatabaseOptions()) as db,
        db.engine.run() as run,
        replacing(run, destination(path)) as draft,
    ):
        chart.save(draft, format=path.suffix.lower()[1:])
    say([f"Wrote {str(path)!r}."], aside=True)
