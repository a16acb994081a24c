"""corrsql_correlated and corrsql_fully_correlated."""

from dataclasses import replace

from corrsql.engine import Table, macros
from corrsql.macros.census import Census, take_census
from corrsql.macros.finishing import finish
from corrsql.macros.floors import Floors, chosen_top
from corrsql.macros.margins import Margins
from corrsql.macros.mining import ALL, Encoded, Goal, encode, mine
from corrsql.macros.pairs import PairSearch
from corrsql.macros.parameters import Arguments
from corrsql.macros.query import Query, table_if
from corrsql.macros.scoring import Scores
from corrsql.macros.text import Value, When, both, pick, unless
from corrsql.measures import GENERAL, Scoring
from corrsql.search.correlated import REMEDIES
from corrsql.search.fully import JOINS_PER_CANDIDATE, PLACE_OF_THRESHOLD

# Each trial mines at the count of the item in this place, divided by one of these.
_PLACE_OF_ITEM, _TRIAL_DIVISORS = 100, (2, 6)
_LONGEST_IN_TRIAL = 4
_spell = macros("macros/spelling")


def correlated(query: Query, given: Arguments) -> Table:
    """Quick trials find a score to beat, and so the least count that the winners can have."""
    scores, census = _start(query, given)
    top = chosen_top(query, given.top, given.threshold.present)
    floors = Floors(census, scores, top, scores.prunes)
    items = query.view("macros/row_count", rows=census.tally)
    length = pick(given.max_len.present, given.max_len.whole, items)
    groups = floors.least_counts(length)
    for divisor in _TRIAL_DIVISORS:
        with query.only_if(floors.worth_a_trial):
            trial = query.table(
                "macros/trial_groups",
                groups=groups,
                starts=query.view("search/sets/start", tally=census.tally, items=_PLACE_OF_ITEM),
                divisor=divisor,
            )
            short = Value(f"least({given.max_len}, {_LONGEST_IN_TRIAL})")
            _, counts = _frequent(replace(census, groups=trial), scores, floors, short, short.whole)
            floors.lift(scores.rate(counts))
        groups = floors.least_counts(length)
    encoded, counts = _frequent(
        replace(census, groups=groups), scores, floors, given.max_len, length
    )
    return finish(encoded, scores, counts, top, threshold=given.threshold)


def fully_correlated(query: Query, given: Arguments) -> Table:
    scores, census = _start(query, given)
    encoded, told = encode(census), given.threshold.present
    place = Value(_spell.case({unless(told): PLACE_OF_THRESHOLD}))
    floors = Floors(census, scores, place, scores.prunes)
    thresholds = floors.table

    def rate(tables: Table) -> Table:
        return scores.rate(query.view("search/full/pairs", tables=tables))

    tables = PairSearch(encoded, floors, rate, sign=When(told, None, ">")).tables()
    rated = query.named("rated", rate(tables), stored=When(told, False, True))
    found = query.view("search/full/thresholds", rated=rated, place=PLACE_OF_THRESHOLD)
    thresholds = query.named("thresholds", table_if(told, thresholds, found), stored=True)
    pairs = query.table(
        "macros/full/correlated", rated=rated, floors=thresholds, members="[item_1, item_2]"
    )
    margins = Margins(encoded, scores, pairs, with_words=True)

    def longer(level: Table) -> Table:
        joins = query.checked(
            level,
            "macros/faults/joins",
            level=level,
            max_len=given.max_len.whole_if_present,
            limit=given.max_itemsets.whole,
            allowance=JOINS_PER_CANDIDATE,
        )
        counted = query.view(
            "macros/full/counted",
            level=joins,
            words=margins.words,
            groups=census.groups,
            max_len=given.max_len.whole_if_present,
            limit=given.max_itemsets.whole,
        )
        rated = scores.rate(margins.of(counted))
        return query.view(
            "macros/full/correlated", rated=rated, floors=thresholds, members="members"
        )

    itemsets = query.recursion(pairs, longer)
    with query.only_if(given.maximal.sql):
        numbered = query.table("macros/numbered", rows=itemsets, name="id")
    itemsets = table_if(given.maximal.sql, encoded.outermost(numbered, ["grp"]), itemsets)
    return finish(encoded, scores, margins.of(itemsets), given.top)


def _start(query: Query, given: Arguments) -> tuple[Scores, Census]:
    scores = Scores(query, given, Scoring.for_itemsets(expected=True), given.measure)
    return scores, take_census(query, given, "0", given.min_count.whole)


def _frequent(
    census: Census, scores: Scores, floors: Floors, max_len: Value, length: str
) -> tuple[Encoded, Table]:
    """The itemsets of two or more items that may reach the floors, with their margins."""
    query, encoded = census.query, encode(census)
    bounded = both(floors.known, scores.sort.among(GENERAL))
    with query.only_if(bounded):
        led = query.table("macros/bounds/rarest", items=encoded.items, counts=encoded.counts)
        ladder = query.view("search/ideals", groups=census.groups, length=length)
        ideals = scores.rate(query.view("macros/bounds/ideals", items=led, ladder=ladder))
        items = query.table("macros/bounds/items", items=led, ideals=ideals, floors=floors.table)
    encoded = replace(encoded, items=query.named("items", table_if(bounded, items, encoded.items)))
    found = mine(encoded, Goal(ALL, max_len, census.given.max_itemsets, REMEDIES))
    itemsets = query.table("search/sets/sorted", itemsets=found)
    return encoded, Margins(encoded, scores, itemsets).of(itemsets)
