"""Finds the 2x2 tables of the pairs that may be wanted, positive or negative."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isqrt
from typing import NamedTuple

from corrsql.analysis.lineage import related_items
from corrsql.engine import Run, Summary, Table
from corrsql.errors import LimitError
from corrsql.mining.census import Census
from corrsql.mining.encoding import Encoded, encode
from corrsql.mining.rules import Sides
from corrsql.search.counting import Gathered
from corrsql.search.ranking import Ranking, with_groups

# The trial that finds a floor takes this share of the lines, and so about a quarter of the pairs.
_TRIAL_SHARE, _MOST_ITEMS_IN_TRIAL = 0.5, 2000
_PAIRS_WORTH_A_TRIAL = 300_000
# Beyond this, the rare items' lines are gathered only once they prove to be needed.
_LINES_GATHERED_AT_ONCE = 2_000_000
# Pairs that are scored and dropped at once cost far less than rows that are kept.
SCORED_PER_ROW_KEPT = 8
_TABLE = ["grp", "lhs", "rhs", "count", "lhs_count", "rhs_count", "n"]


class Pairs(NamedTuple):
    encoded: Encoded
    baskets: Table
    # item, grp, member, count, n.
    items: Table
    # grp, lhs, rhs, count, lhs_count, rhs_count, n; each side is one member.
    tables: Table


@dataclass
class PairSearch:
    run: Run
    census: Census
    ranking: Ranking
    sides: Sides = field(default_factory=Sides)
    # Whether items that never meet are pairs too.
    strangers: bool = False
    # Whether to leave out the pairs that lie on the other side of independence.
    one_sided: bool = True
    _gathered: Gathered | None = field(default=None, init=False)

    def best(self, summary: Summary) -> tuple[Table, Table]:
        """The pairs that are wanted, and the names of their members."""
        run, ranking = self.run, self.ranking
        test = ranking.scoring.significance
        # A correction depends on all the significant pairs, whatever else is asked of them.
        search = replace(self, ranking=self._by_p_value(test.alpha)) if test else self
        found = search.candidates(both_ways=self._both_ways)
        tables = found.tables
        if test:
            hypotheses = run.table(
                "search/pairs/hypotheses",
                tally=self.census.tally,
                exclusive=self._exclusive,
                **vars(self.sides),
            )
            tables = test.keep(run, tables, hypotheses, summary, of_pairs=True)
        keep = [*_TABLE, "corrected_p"] if test else _TABLE
        best = ranking.best(run, tables, ["lhs", "rhs"], self.census.grouped, keep)
        summary.notes += ranking.notes(run, best, self.census.grouped)
        return best, found.encoded.catalogue

    def candidates(self, *, both_ways: bool = False) -> Pairs:
        """The pairs that are wanted, and some that are not."""
        run, census, ranking = self.run, self.census, self.ranking
        self._encoded = encoded = encode(run, census, self.sides.focus(run), masks=False)
        self._related = related_items(run, encoded)
        floors, bands, counted = ranking.first_floors(run, census), None, []
        if tried := self._trial():
            run.progress("Finding a score to beat")
            if encoded.line_count <= _LINES_GATHERED_AT_ONCE:
                self._gather(1)
            counted.append(self._count(tried, census.least_count, None))
            tables = self._tables(counted, census.groups, both_ways)
            floors = ranking.raised_floors(run, floors, ranking.rate(run, tables))
        if ranking.prunes and (tried or ranking.threshold is not None):
            if ranking.scoring.negative:
                worst = run.view("search/pairs/avoidances", items=encoded.items, floors=floors)
                bands = run.table("search/pairs/avoiders", rated=ranking.rate(run, worst))
            else:
                census = with_groups(run, census, ranking.least_counts(run, census, floors, 2))
        leaders = run.table(
            "search/pairs/leaders",
            items=encoded.items,
            groups=census.groups,
            tried=tried,
            bands=bands,
        )
        if leaders.rows or not tried:
            counted.append(self._count(leaders, census.least_count, bands))
        tables = self._tables(counted, census.groups, both_ways)
        assert self._gathered
        return Pairs(encoded, self._gathered.baskets, self._items, tables)

    @property
    def _both_ways(self) -> bool:
        measure = self.ranking.scoring.ranked_by
        symmetric = measure.symmetric if measure else self.ranking.scoring.sort == "count"
        return not symmetric or bool(self.ranking.per_item)

    @cached_property
    def _exclusive(self) -> Table | None:
        """The item columns whose values are never a pair."""
        census = self.census
        if not census.source.prefixes:
            return None
        return self.run.table(
            "search/pairs/exclusive",
            lines=census.lines.table,
            prefixes=list(census.source.prefixes.values()),
            **census.shape,
        )

    def _by_p_value(self, alpha: float) -> Ranking:
        scoring = replace(self.ranking.scoring, sort="fisher_p")
        return replace(self.ranking, scoring=scoring, top=None, per_item=None, threshold=alpha)

    def _trial(self) -> Table | None:
        """The commonest items, whose pairs are few and score well; None if that saves nothing."""
        encoded, ranking = self._encoded, self.ranking
        if not (ranking.prunes and ranking.top and ranking.has_a_last_place):
            return None
        if ranking.scoring.negative:
            pairs, share, at_least = encoded.items.rows * self.census.items / 2, 0.0, 20
        else:
            pairs, share, at_least = (
                encoded.line_count**2 / self.census.baskets / 2,
                _TRIAL_SHARE,
                3,
            )
        if pairs < _PAIRS_WORTH_A_TRIAL:
            return None
        return self.run.table(
            "search/pairs/commonest",
            items=encoded.items,
            share=share,
            at_most=_MOST_ITEMS_IN_TRIAL,
            at_least=at_least * isqrt(ranking.top),
        )

    def _gather(self, first: int) -> Gathered:
        """The baskets with this item and the later ones, gathered anew only if need be."""
        run, encoded = self.run, self._encoded
        if not self._gathered or first < self._gathered.first:
            self._gathered = Gathered(run, encoded, first)
            self._items = run.table(
                "search/pairs/items",
                items=encoded.items,
                counts=run.view("mining/packed/item_counts", baskets=self._gathered.baskets),
                groups=self.census.groups,
                exclusive=self._exclusive if self.strangers else None,
                **vars(self.sides),
            )
        return self._gathered

    def _count(self, leaders: Table, least_count: int, bands: Table | None) -> Table:
        run = self.run
        span = run.row("search/pairs/span", items=self._encoded.items, leaders=leaders)
        gathered = self._gather(span.first)
        self._check(min(span.possible, gathered.pairs))
        if not self.strangers:
            return gathered.count(leaders, span, least_count)
        partners = run.row("search/pairs/partners", bands=bands).pairs if bands else span.possible
        self._check(min(span.possible, partners))
        return run.view(
            "search/pairs/with_strangers",
            items=self._items,
            leaders=leaders,
            met=gathered.count(leaders, span, least_count),
            bands=bands,
        )

    def _tables(self, counted: list[Table], groups: Table, both_ways: bool) -> Table:
        sign = "<" if self.ranking.scoring.negative else ">"
        return self.run.view(
            "search/pairs/tables",
            pairs=self.run.view("engine/union", tables=counted),
            items=self._items,
            groups=None if self.strangers else groups,
            related=self._related,
            sign=sign if self.one_sided else None,
            both_ways=both_ways,
        )

    def _check(self, pairs: int) -> None:
        limit = self.ranking.limit * SCORED_PER_ROW_KEPT
        if pairs > limit:
            raise LimitError(
                f"Up to {pairs:,} pairs would have to be scored by {self.ranking.scoring.sort}, "
                f"and the limit is {limit:,}. Raise min_count, list the items in lhs or rhs, rank "
                "by likelihood_ratio with a lower top, or raise max_itemsets."
            )
