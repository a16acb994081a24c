"""The measures that one call asked for: checks their names, adds their columns, ranks by one."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

from corrsql.arguments import one_of
from corrsql.engine import Run, Table, identifier, render
from corrsql.errors import DataWarning, InputError
from corrsql.measures.registry import ALSO_CALLED, GENERAL, MEASURES, Measure, formula_sql
from corrsql.measures.significance import Significance

# Names, "all", and the user's own measures as {name: SQL} or "name=SQL", alone or in a list.
Measures = str | Mapping[str, str] | Iterable[str | Mapping[str, str]] | None

_RULE_COUNTS = ("count", "lhs_count", "rhs_count", "n")
_RULE_MEASURES = ("support", "confidence", "lift", "leverage", "likelihood_ratio")
_ITEMSET_COUNTS = ("length", "count")
_TAKEN_NAMES = {
    *MEASURES,
    *_RULE_COUNTS,
    *_ITEMSET_COUNTS,
    *("expected", "corrected_p", "itemset", "lhs", "rhs"),
}
_LEAST_COUNT_TO_TRUST = 3


@dataclass(frozen=True)
class Scoring:
    # The registry's measures to add, in order, and `expected` if it is shown.
    names: tuple[str, ...]
    # The user's own measures: SQL by name.
    own: Mapping[str, str]
    # The column to rank by.
    sort: str
    cc: float | None
    negative: bool
    of_itemset: bool
    significance: Significance | None = None

    @classmethod
    def for_rules(
        cls,
        measures: Measures = None,
        sort: Measures = "likelihood_ratio",
        cc: float | None = None,
        *,
        alpha: float | None = None,
        correction: str | None = None,
        negative: bool = False,
    ) -> Self:
        """For rows with count, lhs_count, rhs_count and n. `negative` ranks the other way."""
        names, own, sort = _chosen(measures, sort or "likelihood_ratio", everything=MEASURES)
        test = Significance.of(alpha, correction, negative=negative)
        names = tuple(dict.fromkeys([*_RULE_MEASURES, *names, *(["fisher_p"] if test else [])]))
        return cls(names, own, sort, _checked_cc(cc), negative, of_itemset=False, significance=test)

    @classmethod
    def for_itemsets(
        cls,
        measures: Measures = None,
        sort: Measures = None,
        cc: float | None = None,
        *,
        max_len: int | None = None,
        expected: bool = False,
    ) -> Self:
        """For rows with count, n, length and the columns in `needs`."""
        names, own, sort = _chosen(measures, sort or "count", everything=GENERAL)
        for name in names:
            _check_takes_itemsets(MEASURES[name], max_len)
        names = tuple(dict.fromkeys(["support", *(["expected"] if expected else []), *names]))
        return cls(names, own, sort, _checked_cc(cc), negative=False, of_itemset=True)

    @property
    def columns(self) -> list[str]:
        """The public count and measure columns, in order. Quote them: some are the user's."""
        counts = _ITEMSET_COUNTS if self.of_itemset else _RULE_COUNTS
        return [*counts, *self.names, *(["corrected_p"] if self.significance else []), *self.own]

    @property
    def parameters(self) -> dict[str, Any]:
        """For the summary: the arguments that the columns' names do not already tell."""
        told: dict[str, Any] = {"cc": self.cc, "measures": dict(self.own) or None}
        if self.significance:
            told.update(alpha=self.significance.alpha, correction=self.significance.correction)
        return {name: value for name, value in told.items() if value is not None}

    @property
    def ranked_by(self) -> Measure | None:
        """The registry's measure behind `sort`, if there is one."""
        return MEASURES.get(self.sort)

    @property
    def needs(self) -> set[str]:
        """Which of log_ep, least_count, greatest_count and any_count `score` reads of itemsets."""
        if not self.of_itemset:
            return set()
        needs = {"log_ep"} if self.own or "expected" in self.names else set()
        for measure in (MEASURES[name] for name in self.names if name in MEASURES):
            needs.update(measure.needs)
            if measure.takes == "pair":
                needs.update(("least_count", "greatest_count"))
        return needs

    @property
    def order(self) -> list[str]:
        """ORDER BY terms over the scored rows, best first. The caller appends the items."""
        terms = [f"{self.merit(identifier(self.sort))} DESC NULLS LAST"]
        if self.sort == "fisher_p":
            terms.append(render("measures/underflow", log_p=self.expression("log_fisher_p")))
        return terms if self.of_itemset else [*terms, "confidence DESC NULLS LAST"]

    def only_sort(self) -> Self:
        """Without the other measures, unless the user's own SQL ranks, which may read any."""
        if self.sort in self.own:
            return self
        return replace(self, names=(self.sort if self.ranked_by else "support",), own={})

    def merit(self, value: str) -> str:
        """SQL that turns a value of the sort measure into one where greater is better."""
        return render(
            "measures/merit",
            value=value,
            better=self.ranked_by.better if self.ranked_by else "higher",
            negative=self.negative,
            leverage=self.expression("leverage"),
        )

    def expression(self, name: str) -> str:
        sql = formula_sql(name, cc=self.cc, negative=self.negative, of_itemset=self.of_itemset)
        if self.of_itemset and name in MEASURES and MEASURES[name].takes == "pair":
            return render("measures/of_two_items", expression=sql)
        return sql

    def score(self, run: Run, counts: Table) -> Table:
        """The rows with their measures: a view, unless the user's own SQL has to be tried."""
        if "log_ep" in self.needs:
            counts = run.view("measures/chance", counts=counts)
        names = [*self.names, "expected"] if self.own else self.names
        expressions = {name: self.expression(name) for name in names}
        scored = run.view("measures/score", counts=counts, expressions=expressions)
        if not self.own:
            return scored
        working = {column.casefold() for column in run.columns(scored)}
        for name in self.own:
            _check_free(name, working)
        inputs = "count, n, length" if self.of_itemset else ", ".join(_RULE_COUNTS)
        with run.engine.blame(f"A measure must be a SQL expression over {inputs} and expected"):
            return run.table("measures/own", scored=scored, expressions=self.own)

    def warn_of_coincidences(self, least_count: int) -> None:
        """Warn if rows seen only `least_count` times can top the ranking by luck."""
        measure = self.ranked_by
        if measure and measure.favours_coincidences and least_count < _LEAST_COUNT_TO_TRUST:
            warnings.warn(
                f"Ranking by {measure.name} favours coincidences: rare items that meet once can "
                f"come first. Set min_count to {_LEAST_COUNT_TO_TRUST} or more, or rank by "
                "likelihood_ratio or bcpnn.",
                DataWarning,
                stacklevel=3,
            )


def each_measure(measures: Measures, *, of_pairs: bool) -> dict[str, Measures]:
    """By name, each of these measures in the form in which it can be ranked by."""
    names, own, _ = _chosen(measures, "count", MEASURES if of_pairs else GENERAL)
    return {name: name for name in names} | {name: {name: sql} for name, sql in own.items()}


def _chosen(
    measures: Measures, sort: Measures, everything: Iterable[str]
) -> tuple[tuple[str, ...], dict[str, str], str]:
    """The registry's measures that were asked for, the user's own, and the column to rank by."""
    asked, ranking = list(_entries(measures)), list(_entries(sort))
    if len(ranking) != 1:
        raise InputError(f"Rank by one measure, not {sort!r}. Add others with measures.")
    own: dict[str, str] = {}
    for name, sql in dict.fromkeys([*ranking, *asked]):
        if sql is not None:
            _check_free(name, _TAKEN_NAMES | {other.casefold() for other in own})
            own[name] = sql
    sort = _measure(ranking[0][0], [*MEASURES, *own, "count"])
    names = [sort]
    for name, _ in asked:
        name = _measure(name, [*MEASURES, *own, "all"])
        names.extend(everything if name == "all" else [name])
    return tuple(name for name in names if name in MEASURES), own, sort


def _measure(name: str, choices: list[str]) -> str:
    if name.casefold() not in map(str.casefold, choices):
        if ours := ALSO_CALLED.get(name.casefold()):
            raise InputError(f"The measure {name!r} is called {ours!r} here.")
        if name.casefold() == "value":
            raise InputError(
                "value is no measure: it is added up for the rows that are kept. Leave top out, "
                "and sort the result by that column."
            )
    return one_of("measure", name, choices)


def _entries(measures: Any) -> Iterator[tuple[str, str | None]]:
    """Each measure's name, with its SQL if it is the user's own."""
    if isinstance(measures, str):
        name, defined, sql = measures.partition("=")
        yield name.strip(), sql if defined else None
    elif isinstance(measures, Mapping):
        for name, sql in measures.items():
            if not isinstance(name, str) or not isinstance(sql, str):
                raise InputError(
                    "Give a measure of your own as a name and a SQL expression, such as "
                    f"{{'misses': 'n - count'}}, not {{{name!r}: {sql!r}}}."
                )
            yield name, sql
    elif isinstance(measures, Iterable):
        for entry in measures:
            yield from _entries(entry)
    elif measures is not None:
        yield repr(measures), None


def _check_free(name: str, taken: set[str]) -> None:
    if not name or name.casefold() in taken:
        raise InputError(f"A measure of your own cannot be called {name!r}. Give it another name.")


def _check_takes_itemsets(measure: Measure, max_len: int | None) -> None:
    if measure.takes == "itemset" or (measure.symmetric and max_len is not None and max_len <= 2):
        return
    remedy = "Set max_len to 2, use" if measure.symmetric else "Use"
    raise InputError(
        f"{measure.name} takes only a pair or a rule (a 2x2 table), not a longer itemset. {remedy} "
        f"pairs or rules, or choose a measure of any itemset: {', '.join(GENERAL)}."
    )


def _checked_cc(cc: Any) -> float | None:
    if cc is None:
        return None
    if isinstance(cc, bool) or not isinstance(cc, Real) or not 0 <= float(cc) < math.inf:
        raise InputError(f"cc must be a number of at least 0, not {cc!r}. The default is 0.5 / n.")
    return float(cc)
