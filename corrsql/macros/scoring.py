"""The measures that a call asks for, and its ranking by one: corrsql.measures, for any call."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from corrsql.engine import Table, literal, macros
from corrsql.macros.parameters import Arguments
from corrsql.macros.query import Query, table_if
from corrsql.macros.text import Value, When, both, either, pick, unless
from corrsql.measures import GENERAL, MEASURES, Scoring
from corrsql.measures.significance import CORRECTIONS, DEFAULT_ALPHA, DEFAULT_CORRECTION

_spell = macros("macros/spelling")


class Scores:
    def __init__(
        self,
        query: Query,
        given: Arguments,
        base: Scoring,
        sort: Value,
        negative: str | None = None,
    ) -> None:
        """`base` is the scoring of a call that names no measure."""
        self.sort, self.negative = sort, negative
        self._query, self._given, self._base = query, given, base
        self._offered = [
            name for name, measure in MEASURES.items() if measure.symmetric or not base.of_itemset
        ]
        # The condition under which only significant rows are kept.
        self.tested = None
        if not base.of_itemset:
            self.tested = either(given.alpha.present, given.correction.present)
        self.names = query.derive(_spell.scores(base.names, sort, given.measures, self.tested))
        if base.of_itemset:
            self._refuse_tables()

    @property
    def columns(self) -> str:
        """The public count and measure columns."""
        counts = replace(self._base, names=()).columns
        measures = self.names.each(", ", lambda name: name.identifier)
        corrected = pick(self.tested, ", corrected_p") if self.tested else ""
        return ", ".join([*counts, measures]) + corrected

    @cached_property
    def order(self) -> str:
        """ORDER BY terms over the scored rows, best first."""
        terms = {
            name: self._by_direction(lambda scoring: ", ".join(scoring.order), sort=name)
            for name in [*self._offered, "count"]
        }
        return self._query.shared(self.sort.switch(terms))

    def merit(self, value: str) -> str:
        """Turns a value of the sort measure into one where greater is better."""
        merits = {
            name: self._by_direction(lambda scoring: scoring.merit(value), sort=name)
            for name in [*self._offered, "count"]
        }
        return self._query.shared(self.sort.switch(merits))

    def least_merit(self, threshold: Value) -> Value:
        lower, further = (
            self.sort.among(name for name, measure in MEASURES.items() if measure.better == better)
            for better in ("lower", "further")
        )
        flipped = either(lower, self.negative) if self.negative else lower
        return self._query.derive(_spell.least_merit(threshold, further, flipped))

    @cached_property
    def prunes(self) -> str:
        positive, negative = (
            self.sort.among(name for name, measure in MEASURES.items() if way in measure.prunes)
            for way in ("positive", "negative")
        )
        if self.negative:
            positive = _spell.case({self.negative: negative}, positive)
        return self._query.derive(positive).sql

    def needs(self, *columns: str) -> str:
        """The condition that an itemset's measures read one of these columns."""
        return self.names.holds_any(
            name
            for name in ["expected", *self._offered]
            if replace(self._base, names=(name,)).needs & set(columns)
        )

    def score(self, counts: Table) -> Table:
        """The rows with a column for each measure, which is NULL unless it was asked for."""
        query = self._query
        expressions = {
            name: pick(self.names.holds_any([name]), self._formula(name), "NULL")
            for name in dict.fromkeys([*self._base.names, *self._offered])
        }
        if self._base.of_itemset:
            chance = query.view("measures/chance", counts=counts)
            counts = table_if(self.needs("log_ep"), chance, counts)
        return query.view("measures/score", counts=counts, expressions=expressions)

    def rate(self, counts: Table) -> Table:
        """The rows with `corrsql_merit`. Itemsets need all their margins."""
        if self._base.of_itemset:
            counts = self._query.view("measures/chance", counts=counts)
        value = self.sort.switch({name: self._formula(name) for name in self._offered}, "count")
        scored = self._query.view("measures/score", counts=counts, expressions={"score": value})
        return self._query.view("search/merits", scored=scored, merit=self.merit("score"))

    def significant(self, counts: Table, hypotheses: Table, *, of_pairs: bool) -> Table:
        correction = self._given.correction.otherwise(literal(DEFAULT_CORRECTION))
        chosen: object = None
        for name in CORRECTIONS:
            chosen = When(correction.equals(name), name, chosen) if chosen else name
        return self._query.table(
            "measures/significant",
            counts=counts,
            hypotheses=hypotheses,
            of_pairs=of_pairs,
            log_p=self._formula("log_fisher_p"),
            least_log_p=self._formula("least_log_fisher_p"),
            alpha=self._given.alpha.otherwise(literal(DEFAULT_ALPHA)).double,
            correction=chosen,
        )

    def _formula(self, name: str) -> str:
        cc = self._given.cc

        def formula(scoring: Scoring) -> str:
            corrected = replace(scoring, cc=cc.double)  # type: ignore[arg-type]
            return pick(cc.present, corrected.expression(name), scoring.expression(name))

        return self._query.shared(self._by_direction(formula))

    def _by_direction(self, text: Callable[[Scoring], str], sort: str | None = None) -> str:
        scoring = replace(self._base, sort=sort or self._base.sort)
        if not self.negative:
            return text(scoring)
        return pick(self.negative, text(replace(scoring, negative=True)), text(scoring))

    def _refuse_tables(self) -> None:
        of_rules = [name for name in MEASURES if name not in self._offered]
        of_pairs = [name for name in self._offered if name not in GENERAL]
        short = either(*map(self._given.max_len.equals, (1, 2)))
        for names, allowed, remedy in (
            (of_rules, "FALSE", "Use"),
            (of_pairs, short, "Set max_len to 2, use"),
        ):
            named = Value(_spell.first_among(self.names, names))
            self._query.refuse(
                both(named.present, unless(allowed)),
                f"{named.literal} takes only a pair or a rule (a 2x2 table), not a longer itemset. "
                f"{remedy} corrsql_pairs or corrsql_rules, or choose a measure of any itemset: "
                f"{', '.join(GENERAL)}.",
            )
