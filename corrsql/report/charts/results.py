"""Chooses the rows of a result that a chart can show legibly, and says which they are."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from corrsql.arguments import as_list, one_of
from corrsql.engine import Output, Run, Table
from corrsql.errors import InputError
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.blocks import counted
from corrsql.report.charts import rules
from corrsql.report.charts.style import (
    WIDTH,
    Chart,
    alt,
    finished,
    joined,
    label,
)
from corrsql.report.explorer import stratum_columns
from corrsql.report.preview import Row, read_rows
from corrsql.report.summary import has_verdicts, noun
from corrsql.transactions.labels import as_codes, labels_of

# From a rule's sides, a table that holds its strata, if not only those.
Strata = Callable[[Any, Any], Table]
# From a group's rows and those of all the groups, its chart and how many rows that shows.
Panel = Callable[[list[Row], list[Row]], tuple[Chart, int]]

_BARS, _STRATA, _TRENDS, _RULES_READ = 25, 30, 6, 500
_GROUPS = 12
# Beyond this many rules, the scatter draws one for each spot of a grid.
_POINTS = 4000
_ACROSS, _UP, _GRAVEST = 78, 48, 50


def _kinds_for(run: Run, output: Output) -> list[str]:
    """The charts that suit a result, the default first."""
    if output.kind in ("rules", "pairs"):
        return ["scatter", "matrix", "network", *(["strata"] if has_verdicts(run, output) else [])]
    if output.kind == "table":
        return ["trend"] * ("period" in output.record.recipe)
    return ["bars"]


def result_chart(
    run: Run,
    output: Output,
    strata_of: Strata,
    kind: str | None = None,
    *,
    group: Any = None,
    lhs: Any = None,
    rhs: Any = None,
) -> Chart:
    kinds = _kinds_for(run, output)
    if not kinds:
        raise InputError("This table has no chart of its own. Draw its .df() as you like.")
    if kind == "strata" and "scatter" in kinds and kind not in kinds:
        raise InputError("These rules have no strata to draw. Mine them with stratify=.")
    kind = one_of("chart of this result called", kind or kinds[0], kinds)
    if not output.table.rows:
        raise InputError(f"There are no {noun(output)}s to draw.")
    if group is None and kind == "trend" and output.by:
        first = read_rows(run, output, 1)[0]
        group = [first[name] for name in output.by]
    labels = labels_of(run, output)
    wanted = _wanted(output, group, as_codes(run, labels, lhs), as_codes(run, labels, rhs))
    chosen = _matching(run, output, wanted)
    if not chosen.table.rows:
        raise InputError(f"No {noun(output)} has {_described(wanted)}.")
    if kind == "strata":
        return _strata(run, chosen, strata_of)
    chart, heading, shown = _DRAW[kind](run, chosen)
    return finished(chart, heading, shown, _described(wanted))


def _wanted(output: Output, group: Any, lhs: Any, rhs: Any) -> dict[str, Any]:
    values = list(group) if isinstance(group, list | tuple) else as_list(group)
    if group is not None and len(values) != len(output.by):
        raise InputError(f"group takes one value for each column of by, here {list(output.by)}.")
    wanted = dict(zip(output.by, values, strict=False))
    for side, items in (("lhs", lhs), ("rhs", rhs)):
        if items is not None:
            if output.kind not in ("rules", "pairs", "table"):
                raise InputError(f"{side} chooses among rules or pairs, not itemsets.")
            wanted[side] = as_list(items)
    return wanted


def _described(wanted: Mapping[str, Any]) -> str:
    return ", ".join(f"{label(name)} = {label(value)}" for name, value in wanted.items())


def _matching(run: Run, output: Output, wanted: Mapping[str, Any]) -> Output:
    if not wanted:
        return output
    rows, columns = run.engine.in_order(output.table), run.columns(output.table)
    with run.engine.blame(f"Cannot look for {_described(wanted)}"):
        table = run.table("report/charts.matching", rows=rows, columns=columns, wanted=wanted)
    return replace(output, table=table)


def _best(output: Output, shown: int) -> str:
    everything = counted(output.table.rows, noun(output))
    if shown == output.table.rows:
        return everything
    which = "first" if "sorted_by" in output.record.recipe else "best"
    return f"The {which} {shown:,} of {everything}, by {label(output.sort)}"


def _by_group(run: Run, output: Output, limit: int, panel: Panel) -> tuple[Chart, str]:
    """A panel of each group's first rows, all on the same scales, and which rows those are."""
    spans = [(0, output.table.rows)]
    if output.by:
        ordered = run.engine.in_order(output.table)
        spans = run.rows("report/rows.group_spans", rows=ordered, by=output.by, limit=_GROUPS)
    groups = [read_rows(run, output, min(size, limit), start=start) for start, size in spans]
    everything = [row for rows in groups for row in rows]
    charts, drawn = zip(*(panel(rows, everything) for rows in groups), strict=True)
    shown = _best(output, sum(drawn))
    if len(charts) == 1:
        return charts[0], shown
    names = (_described({name: rows[0][name] for name in output.by}) for rows in groups)
    titled = [
        chart.properties(title=alt.Title(name, fontSize=13, limit=WIDTH))
        for chart, name in zip(charts, names, strict=True)
    ]
    if sum(size for _, size in spans) < output.table.rows:
        return alt.vconcat(*titled), f"{shown}, in the first {_GROUPS} groups"
    return alt.vconcat(*titled), f"{shown}, in {len(charts)} groups"


def _bars(run: Run, output: Output) -> tuple[Chart, str, str]:
    measure = output.sort or "count"
    if measure in output.by or type(read_rows(run, output, 1)[0][measure]) not in (int, float):
        measure = "count"

    chart, shown = _by_group(
        run, output, _BARS, lambda rows, _: (rules.bars(rows, measure), len(rows))
    )
    return chart.resolve_scale(x="shared"), f"{noun(output).capitalize()}s", shown


def _scatter(run: Run, output: Output) -> tuple[Chart, str, str]:
    logarithmic = run.row("report/charts.support_range", table=output.table).wide
    shown = counted(output.table.rows, noun(output))
    if output.table.rows > _POINTS:
        thinned = run.table(
            "report/charts.one_for_each_spot",
            rows=run.engine.in_order(output.table),
            logarithmic=logarithmic,
            verdicts=CONFOUNDED if has_verdicts(run, output) else (),
            across=_ACROSS,
            up=_UP,
            gravest=_GRAVEST,
        )
        output = replace(output, table=thinned)
        shown += "; the best on each spot"
        shown += ", and the most gravely confounded" if has_verdicts(run, output) else ""
    chart = rules.scatter(read_rows(run, output, _POINTS), logarithmic=logarithmic)
    return chart, "Support and confidence", shown


def _matrix(run: Run, output: Output) -> tuple[Chart, str, str]:
    chart, shown = _by_group(run, output, _RULES_READ, rules.matrix)
    marked = "; ! is confounded" if has_verdicts(run, output) else ""
    return chart, "Left side against right side", shown + marked


def _network(run: Run, output: Output) -> tuple[Chart, str, str]:
    chart, shown = _by_group(run, output, _RULES_READ, rules.network)
    return chart, f"Items that share a {noun(output)}", f"{shown}. Each has a line: if ●, then ■"


def _trend(run: Run, output: Output) -> tuple[Chart, str, str]:
    """Of the rules whose lift has moved most surely, and then of the first."""
    rows = run.engine.in_order(output.table)
    moving = run.table("report/charts.moving", rows=rows, limit=2 * _TRENDS)
    chart, drawn = rules.trend(read_rows(run, replace(output, table=moving), moving.rows), _TRENDS)
    shown = f"{counted(drawn, 'rule')}, the lowest trend_p first; the bands are 95% limits"
    return chart, f"Lift by {output.record.recipe['period']}", shown


def _strata(run: Run, output: Output, strata_of: Strata) -> Chart:
    """Of the most gravely confounded rule, or else of the best."""
    read = partial(read_rows, run, output, 1)
    named, rule = (
        (read(verdicts=CONFOUNDED, by_codes=codes) or read(by_codes=codes))[0]
        for codes in (False, True)
    )
    wanted = {name: rule[name] for name in output.by}
    sides = {side: as_list(rule[side]) for side in ("lhs", "rhs")}
    tables = _matching(
        run, replace(output, table=strata_of(rule["lhs"], rule["rhs"])), wanted | sides
    )
    columns = stratum_columns(run.columns(tables.table))
    largest = run.table(
        "report/charts.largest_strata", table=tables.table, columns=columns, limit=_STRATA
    )
    rows = read_rows(run, replace(tables, table=largest, by=tuple(columns)), _STRATA)
    verdict = f"Verdict across {joined(columns)}: {rule['verdict'] or 'no informative stratum'}"
    cut = f"{len(rows)} of {tables.table.rows:,} strata: the largest in which both sides occur"
    return finished(
        rules.strata(rule, rows, columns),
        rules.rule_name(named),
        verdict,
        cut if len(rows) < tables.table.rows else "",
        _described(wanted),
    )


_DRAW = {
    "bars": _bars,
    "scatter": _scatter,
    "matrix": _matrix,
    "network": _network,
    "trend": _trend,
}
