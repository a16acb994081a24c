"""Finds the 2x2 tables of the pairs that may be wanted, positive or negative."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from typing import NamedTuple

from corrsql.analysis.lineage import related_items
from corrsql.engine import Run, Summary, Table
from corrsql.errors import LimitError
from corrsql.mining.census import Census
from corrsql.mining.encoding import Encoded, basket_lists, encode
from corrsql.mining.rules import Sides
from corrsql.search.counting import count_pairs
from corrsql.search.ranking import Ranking, with_groups

# The trial that finds a floor takes this share of the lines, and so about an eighth of the pairs.
_TRIAL_SHARE, _MOST_ITEMS_IN_TRIAL = 0.35, 2000
_PAIRS_WORTH_A_TRIAL = 300_000
# Pairs that are scored and dropped at once cost far less than rows that are kept.
_SCORED_PER_ROW_KEPT = 8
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
    sides: Sides = Sides()
    # Whether items that never meet are pairs too.
    strangers: bool = False
    # Whether to leave out the pairs that lie on the other side of independence.
    one_sided: bool = True

    def best(self, summary: Summary) -> tuple[Encoded, Table]:
        """The pairs that are wanted, as rules."""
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
            tables = test.keep(run, tables, hypotheses, summary)
        keep = [*_TABLE, "corrected_p"] if test else _TABLE
        best = ranking.best(run, tables, ["lhs", "rhs"], self.census.grouped, keep)
        summary.notes += ranking.notes(run, best, self.census.grouped)
        return replace(found.encoded, census=self.census), run.table(
            "search/pairs/as_rules", pairs=best
        )

    def candidates(self, *, both_ways: bool = False) -> Pairs:
        """The pairs that are wanted, and some that are not."""
        run, census, ranking = self.run, self.census, self.ranking
        if not ranking.prunes:
            return self._count(census, both_ways)
        floors = ranking.first_floors(run, census)
        if trial := self._trial():
            run.progress("Finding a score to beat")
            tried = self._count(trial, both_ways)
            floors = ranking.raised_floors(run, floors, ranking.rate(run, tried.tables))
        elif ranking.threshold is None:
            return self._count(census, both_ways)
        if ranking.scoring.negative:
            worst = run.view("search/pairs/avoidances", tally=census.tally, floors=floors)
            tally = run.table("search/pairs/avoiders", rated=ranking.rate(run, worst))
            return self._count(replace(census, tally=tally), both_ways)
        groups = ranking.least_counts(run, census, floors, length=2)
        return self._count(with_groups(run, census, groups), both_ways)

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

    def _trial(self) -> Census | None:
        """The commonest items, whose pairs are few and score well; None if that saves nothing."""
        run, census, ranking = self.run, self.census, self.ranking
        if not (ranking.top and ranking.has_a_last_place):
            return None
        if ranking.scoring.negative:
            pairs, share, at_least = census.tally.rows * census.items // 2, 0.0, 20
        else:
            lines = run.row("search/pairs/lines", tally=census.tally).lines
            pairs, share, at_least = lines**2 // census.baskets // 2, _TRIAL_SHARE, 3
        if pairs < _PAIRS_WORTH_A_TRIAL:
            return None
        tally = run.table(
            "search/pairs/commonest",
            tally=census.tally,
            share=share,
            at_most=_MOST_ITEMS_IN_TRIAL,
            at_least=at_least * isqrt(ranking.top),
        )
        return replace(census, tally=tally) if tally.rows < census.tally.rows else None

    def _count(self, census: Census, both_ways: bool) -> Pairs:
        run, negative = self.run, self.ranking.scoring.negative
        encoded = encode(run, census, self.sides.focus(run), masks=False)
        baskets = basket_lists(run, encoded)
        items = run.table(
            "search/pairs/items",
            items=encoded.items,
            counts=run.view("mining/packed/item_counts", baskets=baskets),
            groups=census.groups,
            exclusive=self._exclusive if self.strangers else None,
            **vars(self.sides),
        )
        if self.strangers:
            self._check(
                run.row("search/pairs/strangers", items=items, leaders=encoded.leaders).pairs
            )
        pairs = count_pairs(run, encoded, baskets, self._check)
        if self.strangers:
            pairs = run.view(
                "search/pairs/with_strangers", items=items, met=pairs, leaders=encoded.leaders
            )
        tables = run.view(
            "search/pairs/tables",
            pairs=pairs,
            items=items,
            related=related_items(run, encoded),
            strangers=self.strangers,
            sign=("<" if negative else ">") if self.one_sided else None,
            both_ways=both_ways,
        )
        return Pairs(encoded, baskets, items, tables)

    def _check(self, pairs: int) -> None:
        limit = self.ranking.limit * _SCORED_PER_ROW_KEPT
        if pairs > limit:
            raise LimitError(
                f"Up to {pairs:,} pairs would have to be scored by {self.ranking.scoring.sort}, "
                f"and the limit is {limit:,}. Raise min_count, list the items in lhs or rhs, rank "
                "by likelihood_ratio with a lower top, or raise max_itemsets."
            )
