"""corrsql_pairs, and the search for pairs that corrsql_fully_correlated shares."""

from collections.abc import Callable
from dataclasses import dataclass

from corrsql.engine import Table, macros
from corrsql.macros.census import take_census
from corrsql.macros.finishing import finish
from corrsql.macros.floors import Floors, chosen_top
from corrsql.macros.frequent import Sides
from corrsql.macros.mining import Encoded, count_pairs, encode
from corrsql.macros.parameters import Arguments
from corrsql.macros.query import Query, table_if
from corrsql.macros.scoring import Scores
from corrsql.macros.strata import Strata
from corrsql.macros.text import Value, When, both, either, unless
from corrsql.measures import MEASURES, Scoring
from corrsql.search.pairs import SCORED_PER_ROW_KEPT

_ITEMS_IN_TRIAL = 200
_spell = macros("macros/spelling")


def pairs(query: Query, given: Arguments) -> Table:
    negative = given.direction.equals("negative")
    scores = Scores(query, given, Scoring.for_rules(), given.measure, negative)
    assert scores.tested
    strata = Strata(query, given.stratify)
    top = chosen_top(query, given.top, either(given.threshold.present, given.per_item.present))
    min_count = given.min_count.otherwise(0)
    census = take_census(
        query, given, "0", Value(f"greatest({min_count}, 1)").whole, strata.columns
    )
    sides = Sides(census)
    encoded = encode(census, sides.focus)
    with query.only_if(given.item.several):
        exclusive = query.table(
            "search/pairs/exclusive",
            lines=census.lines,
            prefixes=census.prefixes(given.item),
            **census.shape,
        )
    listed = sides.tables | {"exclusive": When(given.item.several, exclusive)}
    one_way = given.measure.among(name for name, each in MEASURES.items() if not each.symmetric)
    # A correction depends on all the significant pairs, whatever else is asked of them.
    floors = Floors(
        census,
        scores,
        Value(_spell.case({unless(given.per_item.present): top})),
        prunes=both(scores.prunes, unless(scores.tested)),
    )
    tables = PairSearch(
        encoded,
        floors,
        scores.rate,
        sign=When(negative, "<", ">"),
        listed=listed,
        both_ways=When(either(one_way, given.per_item.present)),
        negative=negative,
        strangers=both(negative, min_count.equals(0)),
    ).tables()

    with query.only_if(scores.tested):
        hypotheses = query.table("search/pairs/hypotheses", tally=census.tally, **listed)
        significant = scores.significant(tables, hypotheses, of_pairs=True)
    return finish(
        encoded,
        scores,
        table_if(scores.tested, significant, tables),
        top,
        names=encoded.catalogue,
        threshold=given.threshold,
        per_item=given.per_item,
        strata=strata,
        single=True,
    )


@dataclass
class PairSearch:
    """As in corrsql.search.pairs: the commonest items' pairs set a floor for all the others."""

    encoded: Encoded
    floors: Floors
    # Gives 2x2 tables their merits.
    rate: Callable[[Table], Table]
    sign: When
    # The tables `left`, `right` and `exclusive`.
    listed: dict[str, When] | None = None
    both_ways: When | bool = False
    negative: str = "FALSE"
    strangers: str = "FALSE"

    def __post_init__(self) -> None:
        census = self.encoded.census
        self._items = census.query.table(
            "search/pairs/items",
            items=self.encoded.items,
            counts=self.encoded.counts,
            groups=census.groups,
            **self.listed or dict.fromkeys(("left", "right", "exclusive")),
        )

    def tables(self) -> Table:
        """The pairs that are wanted, and some that are not."""
        encoded, floors, query = self.encoded, self.floors, self.encoded.census.query
        groups = encoded.census.groups
        with query.only_if(floors.worth_a_trial):
            tried = query.table(
                "search/pairs/commonest",
                items=encoded.items,
                share=0,
                at_most=_ITEMS_IN_TRIAL,
                at_least=_ITEMS_IN_TRIAL,
            )
            first = query.named("tried", self._count(tried, groups, None), stored=True)
            floors.lift(self.rate(self._tables(first, groups)))

        banded = both(floors.known, self.strangers)
        with query.only_if(banded):
            worst = query.view("search/pairs/avoidances", items=encoded.items, floors=floors.table)
            bands = When(banded, query.table("search/pairs/avoiders", rated=self.rate(worst)))
        groups = floors.least_counts("2", unless(self.negative))
        leaders = query.table(
            "search/pairs/leaders",
            items=encoded.items,
            groups=groups,
            tried=When(floors.worth_a_trial, tried),
            bands=bands,
        )
        rest = self._count(leaders, groups, bands)
        counted = query.view(
            "engine/union", tables=When(floors.worth_a_trial, [rest, first], [rest])
        )
        return query.named("tables", self._tables(counted, groups))

    def _count(self, leaders: Table, groups: Table, bands: When | None) -> Table:
        encoded, query = self.encoded, self.encoded.census.query
        checked = query.checked(
            leaders,
            "macros/faults/pairs",
            span=query.view("search/pairs/span", items=encoded.items, leaders=leaders),
            work=When(
                self.strangers, None, query.view("search/pairs/work", baskets=encoded.baskets)
            ),
            bands=bands,
            limit=encoded.census.given.max_itemsets.whole,
            allowance=SCORED_PER_ROW_KEPT,
        )
        leaders = query.named("leaders", checked, stored=True)
        met = query.view(
            "macros/met", counted=count_pairs(encoded, encoded.baskets, groups, leaders)
        )
        everyone = query.view(
            "search/pairs/with_strangers", items=self._items, leaders=leaders, met=met, bands=bands
        )
        return table_if(self.strangers, everyone, met)

    def _tables(self, counted: Table, groups: Table) -> Table:
        return self.encoded.census.query.view(
            "search/pairs/tables",
            pairs=counted,
            items=self._items,
            groups=When(self.strangers, None, groups),
            related=None,
            sign=self.sign,
            both_ways=self.both_ways,
        )
