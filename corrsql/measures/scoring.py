"""The measures that one call asked for: checks their names, adds their columns, ranks by one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from corrsql.arguments import one_of
from corrsql.engine import Output, Run, Steps, Table, identifier, render
from corrsql.engine.symbols import (
    Symbol,
    both,
    case,
    each,
    either,
    first_shared,
    merged,
    pick,
    unless,
)
from corrsql.errors import InputError, warn
from corrsql.measures.registry import ALSO_CALLED, GENERAL, MEASURES, SHRUNK, Measure, formula_sql
from corrsql.parameters import Measures

_RULE_COUNTS = ("count", "lhs_count", "rhs_count", "n")
_RULE_MEASURES = ("support", "confidence", "lift", "leverage", "likelihood_ratio")
_ITEMSET_COUNTS = ("length", "count")
_TAKEN_NAMES = {
    *MEASURES,
    *SHRUNK,
    *_RULE_COUNTS,
    *_ITEMSET_COUNTS,
    *("expected", "corrected_p", "itemset", "lhs", "rhs"),
}
_LEAST_COUNT_TO_TRUST = 3


@dataclass(frozen=True)
class Scoring:
    # The registry's measures to add, in order, and `expected` if it is shown.
    names: Any
    # The user's own measures: SQL by name.
    own: Mapping[str, str]
    # The column to rank by.
    sort: Any
    cc: Any
    of_itemset: bool
    # Whether to rank the other way, and whether the rows have a `corrected_p`.
    negative: Any = False
    tested: Any = False
    # Whether the rows have a stratified `corrsql_expected`.
    stratified: Any = False

    @classmethod
    def for_rules(
        cls,
        measures: Measures = None,
        sort: Measures = None,
        cc: Any = None,
        *,
        negative: Any = False,
        tested: Any = False,
        of_pairs: bool = False,
    ) -> Self:
        """For rows with count, lhs_count, rhs_count and n."""
        names, own, sort = _chosen(
            measures, pick(sort, sort, "likelihood_ratio"), MEASURES, of_pairs
        )
        names = merged(_RULE_MEASURES, names, pick(tested, ["fisher_p"]))
        return cls(names, own, sort, cc, False, negative, tested)

    @classmethod
    def for_itemsets(
        cls,
        measures: Measures = None,
        sort: Measures = None,
        cc: Any = None,
        *,
        expected: bool = False,
    ) -> Self:
        """For rows with count, n, length and the margins that it `needs`."""
        names, own, sort = _chosen(measures, pick(sort, sort, "count"), GENERAL)
        return cls(merged(["support"], ["expected"] * expected, names), own, sort, cc, True)

    @classmethod
    def of_result(cls, run: Run, rules: Output) -> Self:
        """The measures that some rules or pairs have, fresh or saved."""
        recipe = rules.record.recipe
        names = [
            name
            for name in run.columns(rules.table)
            if name in (*MEASURES, *SHRUNK) and name not in rules.by
        ]
        negative = recipe.get("direction") == "negative"
        own = recipe.get("measures", {})
        # A result may be sorted by a column that is no measure.
        sort = rules.sort if rules.sort in (*names, *own, "count") else recipe.get("measure")
        return cls.for_rules(
            [*names, own], sort, recipe.get("cc"), negative=negative, of_pairs=rules.kind == "pairs"
        )

    def checked(self, steps: Steps, max_len: Any = None) -> Self:
        """Refuses a measure of two sides for longer itemsets, and tells the summary the rest."""
        steps.report(measures=dict(self.own) or None)
        steps.tell(lambda run: run.record.public_names.update({name: name for name in self.own}))
        short = either(max_len == 1, max_len == 2)
        for takes, allowed, remedy in (
            ("rule", False, "Use"),
            ("pair", short, "Set max_len to 2, use"),
        ):
            others = [name for name, measure in MEASURES.items() if measure.takes == takes]
            name = first_shared(self.names, others) if self.of_itemset else None
            steps.refuse(
                both(name, unless(allowed)),
                f"{name} takes only a pair or a rule (a 2x2 table), not a longer itemset. {remedy} "
                f"pairs or rules, or choose a measure of any itemset: {', '.join(GENERAL)}.",
            )
        return self

    @property
    def columns(self) -> Any:
        """The public count and measure columns, in order. Quote them: some are the user's."""
        counts = _ITEMSET_COUNTS if self.of_itemset else _RULE_COUNTS
        return merged(counts, self.names, pick(self.tested, ["corrected_p"]), list(self.own))

    @property
    def ranked_by(self) -> Measure | None:
        """The registry's measure behind `sort`, if there is one."""
        return MEASURES.get(self.sort)

    @property
    def better(self) -> Any:
        return case(_better, self.sort)

    @property
    def symmetric(self) -> Any:
        """Whether a rule and its mirror image rank alike."""
        return case(
            lambda name: (
                name in ("count", *SHRUNK) or (name in MEASURES and MEASURES[name].symmetric)
            ),
            self.sort,
        )

    def needs(self, *margins: str) -> Any:
        """Whether an itemset's measures read one of these margins; or with none named, any."""

        def reads(measure: Measure) -> bool:
            two_sides = ("least_count", "greatest_count") * (measure.takes == "pair")
            return any(name in margins or not margins for name in (*measure.needs, *two_sides))

        with_ep = "log_ep" in margins or not margins
        readers = [name for name, measure in MEASURES.items() if reads(measure)]
        found = first_shared(self.names, readers + ["expected"] * with_ep)
        return both(self.of_itemset, either(found, both(self.own, with_ep)))

    def only_sort(self) -> Self:
        """Without the other measures, unless the user's own SQL ranks, which may read any."""
        return (
            self if self.own and self.sort in self.own else replace(self, names=[self.sort], own={})
        )

    def expression(self, name: str) -> str:
        # A macro holds a text for every name that it can be given, though some are refused.
        offered = name in MEASURES and (MEASURES[name].symmetric or not self.of_itemset)
        if not (offered or name in ("expected", *SHRUNK)):
            return "count"
        plain = formula_sql(name, cc=self.cc, negative=self.negative, of_itemset=self.of_itemset)
        if name == "ic025":
            return str(pick(self.stratified, formula_sql("stratified_ic025", cc=self.cc), plain))
        return plain

    def merit(self, name: str, value: str) -> str:
        """SQL that turns a value of this measure into one where greater is better."""
        return render(
            "measures/scoring.merit",
            value=value,
            better=_better(name),
            negative=self.negative,
            leverage=self.expression("leverage"),
        )

    def score(self, steps: Steps, counts: Table, *, rated: bool = False) -> Table:
        """The rows with their measures: a view, unless the user's own SQL has to be tried."""

        def column(name: Any) -> str:
            is_merit = rated and steps.peek(
                lambda _: name == self.sort and self.better == "higher" and not self.negative
            )
            return f"{'corrsql_merit' if is_merit else case(self.expression, name)} AS {name}"

        columns = each(merged(self.names, ["expected"] * bool(self.own)), column)
        scored = steps.view(
            "measures/scoring.scored", counts=counts, columns=columns, needs_ep=self.needs("log_ep")
        )
        return self._with_own(steps, scored) if self.own and isinstance(steps, Run) else scored

    def rate(self, steps: Steps, counts: Table) -> Table:
        """The rows with `corrsql_merit`: their standing by `sort`."""

        def merit(name: str) -> str:
            # Fisher's p may underflow, and its log cannot.
            return self.merit(name, self.expression("log_fisher_p" if name == "fisher_p" else name))

        step = "measures/scoring.scored"
        if self.own and self.sort in self.own:
            column = f"{self.merit(self.sort, identifier(self.sort))} AS corrsql_merit"
            scored, without = (
                self.score(steps, counts),
                merged(self.names, ["expected"], list(self.own)),
            )
            return steps.view(step, counts=scored, columns=column, needs_ep=False, without=without)
        column, needs_ep = (
            f"{case(merit, self.sort)} AS corrsql_merit",
            self.only_sort().needs("log_ep"),
        )
        return steps.view(step, counts=counts, columns=column, needs_ep=needs_ep)

    def warn_of_coincidences(self, least_count: int) -> None:
        """Warn if rows seen only `least_count` times can top the ranking by luck."""
        measure = self.ranked_by
        if measure and measure.favours_coincidences and least_count < _LEAST_COUNT_TO_TRUST:
            warn(
                f"Ranking by {measure.name} favours coincidences: rare items that meet once can "
                f"come first. Set min_count to {_LEAST_COUNT_TO_TRUST} or more, or rank by "
                "likelihood_ratio or bcpnn."
            )

    def _with_own(self, run: Run, scored: Table) -> Table:
        working = {column.casefold() for column in run.columns(scored)}
        for name in self.own:
            _check_free(name, working)
        inputs = "count, n, length" if self.of_itemset else ", ".join(_RULE_COUNTS)
        with run.blame(f"A measure must be a SQL expression over {inputs} and expected"):
            return run.table("measures/scoring.own", scored=scored, expressions=self.own)


def _better(name: str) -> str:
    return MEASURES[name].better if name in MEASURES else "higher"


def each_measure(measures: Measures, *, of_pairs: bool) -> dict[str, Measures]:
    """By name, each of these measures in the form in which it can be ranked by."""
    names, own, _ = _chosen(measures, "count", MEASURES if of_pairs else GENERAL, of_pairs)
    return {name: name for name in names} | {name: {name: sql} for name, sql in own.items()}


def _chosen(
    measures: Measures, sort: Measures, everything: Iterable[str], of_pairs: bool = False
) -> tuple[Any, dict[str, str], Any]:
    """The registry's measures that were asked for, the user's own, and the column to rank by."""
    if isinstance(sort, Symbol) or isinstance(measures, Symbol):
        # A macro has checked them as it read them.
        return merged(pick(sort == "count", None, [sort]), measures), {}, sort
    asked, ranking = list(_entries(measures)), list(_entries(sort))
    if len(ranking) != 1:
        raise InputError(f"Rank by one measure, not {sort!r}. Add others with measures.")
    own: dict[str, str] = {}
    for name, sql in dict.fromkeys([*ranking, *asked]):
        if sql is not None:
            _check_free(name, _TAKEN_NAMES | {other.casefold() for other in own})
            own[name] = sql
    known = [*MEASURES, *(SHRUNK if of_pairs else ())]
    sort = _measure(ranking[0][0], [*known, *own, "count"])
    names = [sort]
    for name, _ in asked:
        name = _measure(name, [*known, *own, "all"])
        names.extend(everything if name == "all" else [name])
    return tuple(name for name in names if name in known), own, sort


def _measure(name: str, choices: list[str]) -> str:
    if name.casefold() not in map(str.casefold, choices):
        if ours := ALSO_CALLED.get(name.casefold()):
            raise InputError(f"The measure {name!r} is called {ours!r} here.")
        if name.casefold() in SHRUNK:
            raise InputError(f"{name} rests on a prior that is fitted to all pairs. Use pairs.")
        if name.casefold() == "value":
            raise InputError("value is no measure. To sort the rules by it, pass value= too.")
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
