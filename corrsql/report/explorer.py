"""What a page's scripts are told of a result: its columns, their meaning and their values."""

from collections.abc import Iterable
from typing import Any

from corrsql.arguments import as_list
from corrsql.columns.kinds import is_integer, is_list, is_number
from corrsql.counting.rules import numbered_rows
from corrsql.engine import Output, Run, Table
from corrsql.engine.output import SET_ASIDE
from corrsql.inference.corrections import ALPHA
from corrsql.inference.verdicts import CONFOUNDED
from corrsql.report.blocks import VERDICTS
from corrsql.report.columns import column_comment
from corrsql.report.notes import CAUSES
from corrsql.report.preview import ITEM_COLUMNS, details, folds_mirrors, spare_columns
from corrsql.report.screens import own_words, screen_of, signals
from corrsql.report.specs import COLOURS, NUMBER_FORMATS, SPECS
from corrsql.report.summary import has_verdicts, noun
from corrsql.strata.breakdown import BREAKDOWN, own_columns
from corrsql.transactions.labels import label_columns, shown_labels

# A browser is still quick with this many, in a file of some tens of megabytes.
MOST_ROWS = 250_000
# Beyond this many rows, fractions are cut to six digits, to keep the file small.
_MOST_EXACT = 10_000
_NO_VERDICT = {"untested": "No stratum has baskets both with and without each side."}
_OF_A_SCREEN = {"none": "It does not pass the stricter test. It may be a signal all the same."}
_OF_A_SUBSTITUTE = {
    "holds": "They keep apart over all baskets, and within each customer's.",
    "weakens": "They keep apart within each customer's baskets, though less than over all.",
    "appears": "Only each customer's own baskets show that they keep apart.",
    "reverses": "They seem to go together, since the same customers buy both; but on other trips.",
}
_RUNS = {"old": "In the earlier run.", "new": "In the later run."}
_OF_A_STRATUM = ("count", "lhs_count", "rhs_count", "n", "confidence", "lift")


class Explorer:
    """`settings` describes each column, and names the entry of `data` that holds its JSON."""

    def __init__(self, run: Run, output: Output) -> None:
        self._run, self._output = run, output
        self._checked = has_verdicts(run, output)
        # In a table of no rules, such as a source's rows, a familiar name may mean anything.
        self._explained = output.kind != "table" or "lhs" in run.columns(output.table)
        self.size = min(output.table.rows, MOST_ROWS)
        self.data: dict[str, str] = {}
        parameters, extras, screen = output.record.recipe, output.extras, screen_of(output)
        self._labels = [each.labels_name for each in label_columns(run, output) if each.depth < 2]
        self._words = own_words(output) if screen else {"basket": "basket"}
        negative = parameters.get("direction") == "negative"
        meanings = VERDICTS | _NO_VERDICT | (_OF_A_SCREEN if screen else {})
        meanings |= _OF_A_SUBSTITUTE if negative and parameters.get("findings") else {}
        verdicts = [(verdict, self._worded(text)) for verdict, text in meanings.items()]
        stratify = [name for name in as_list(parameters.get("stratify")) if name != "auto"]
        # Sequences have no sides, and so are listed as any table is.
        is_mined = output.kind not in ("table", "sequences")
        self.settings: dict[str, Any] = {
            "noun": noun(output),
            "mined": is_mined,
            "charted": is_mined or bool(stratum_columns(run.columns(output.table))),
            "sort": output.sort,
            "findings": bool(parameters.get("findings")),
            "sequence": bool(parameters.get("then")),
            "negative": negative,
            "screen": screen and screen._asdict() | signals(run, output, screen)._asdict(),
            "words": self._words,
            "trend": output.kind == "table" and "period" in parameters and parameters["period"],
            "alpha": ALPHA,
            "labels": list(shown_labels(run, output).items()),
            "causes": list(CAUSES.items()),
            "spare": spare_columns(output, list(run.columns(output.table))),
            "stratify": " and ".join(stratify) or None,
            "verdicts": verdicts if self._checked else None,
            "confounded": CONFOUNDED,
            "charts": {"specs": SPECS, "colours": COLOURS, "formats": NUMBER_FORMATS},
            "rows": self._rows(output.table),
            "set_aside": self._rows(extras.get(SET_ASIDE), f"{SET_ASIDE}_"),
        }

    def _worded(self, text: str) -> str:
        return text.replace("basket", str(self._words["basket"]))

    def _rows(self, table: Table | None, prefix: str = "") -> dict[str, Any] | None:
        """Their details are the extra tables whose names start with the `prefix`."""
        if table is None:
            return None
        run, output = self._run, self._output
        folding = [*output.by, *["verdict"] * self._checked] if folds_mirrors(output) else None
        types = run.columns(table)
        naming = stratum_columns(types) if output.kind == "table" else []
        sides = {name: is_list(types[name]) for name in ITEM_COLUMNS if name in types}
        strata, factors = (output.extras.get(prefix + name) for name in ("strata", BREAKDOWN))
        rows = run.table(
            "report/page.listed",
            rows=numbered_rows(run, table),
            limit=MOST_ROWS,
            folding=folding,
            single=output.kind == "pairs",
            sides=sides,
            naming=[*output.by, *naming],
            may_repeat=output.kind == "table",
        )
        return {
            "size": rows.rows,
            "columns": [self._column(rows, *column) for column in types.items()],
            "naming": naming,
            "key": self._column(rows, "corrsql_key", "VARCHAR") if sides else None,
            "finding": None
            if folding is None
            else self._column(rows, "corrsql_finding", "INTEGER"),
            "strata": self._strata(strata, rows) if strata and self._checked else None,
            "factors": self._factors(factors, rows) if factors and self._checked else None,
        }

    def _factors(self, breakdown: Table, rows: Table) -> dict[str, Any]:
        run, by = self._run, self._output.by
        cause, factor = own_columns(by)
        tables = numbered_rows(run, breakdown)
        found = run.table("report/page.details", tables=tables, rows=rows, by=by, factor=factor)
        return {
            "size": found.rows,
            "naming": [],
            "columns": [
                self._column(found, cause, "VARCHAR"),
                self._column(found, factor, "DOUBLE"),
            ],
            "owner": self._column(found, "corrsql_owner", "INTEGER"),
        }

    def _strata(self, tables: Table, rows: Table) -> dict[str, Any]:
        run, by = self._run, self._output.by
        strata = run.table(
            "report/page.details", tables=numbered_rows(run, tables), rows=rows, by=by
        )
        types, naming = run.columns(tables), stratum_columns(run.columns(tables))
        return {
            "size": strata.rows,
            "naming": naming,
            "columns": [
                self._column(strata, name, types[name], as_text=name in naming)
                for name in (*naming, *_OF_A_STRATUM)
                if name in types
            ],
            "owner": self._column(strata, "corrsql_owner", "INTEGER"),
        }

    def _column(
        self, rows: Table, name: str, sql_type: str, *, as_text: bool = False
    ) -> dict[str, Any]:
        run, output = self._run, self._output
        is_label = as_text or name in output.by
        form = "text" if is_label else "items" if name in ITEM_COLUMNS else _form(sql_type)
        if form in ("whole", "real"):
            exact, whole = rows.rows <= _MOST_EXACT, form == "whole"
            json = run.scalar("report/page.numbers", rows=rows, name=name, whole=whole, exact=exact)
        else:
            json = run.scalar("report/page.texts", rows=rows, name=name, type=sql_type)
        about = _meaning(name) if self._explained and not is_label else None
        key = f"column-{len(self.data)}"
        # Inside a script element, only "<" can end the data or open a comment.
        self.data[key] = json.replace("<", "\\u003c")
        return {
            "id": key,
            "name": name,
            "form": form,
            "group": name in output.by,
            "about": about and self._worded(about),
            "labels": name in self._labels,
            "detail": name in details(output, cramped=self._checked),
        }


def stratum_columns(columns: Iterable[str]) -> list[str]:
    """In a table with a row for each rule in each stratum or period, those that say which."""
    names = list(columns)
    if not {"lhs", "rhs", "count"} <= set(names):
        return []
    return names[names.index("rhs") + 1 : names.index("count")]


def _meaning(name: str) -> str | None:
    when, _, compared = name.partition("_")
    if when in _RUNS and (meaning := column_comment(compared)):
        return f"{meaning} {_RUNS[when]}"
    return column_comment(name)


def _form(sql_type: str) -> str:
    if is_list(sql_type) and not sql_type.endswith("[][]"):
        return "items"
    if is_integer(sql_type):
        return "whole"
    return "real" if is_number(sql_type) else "text"
