"""corrsql_itemsets and corrsql_rules."""

from typing import cast

from corrsql.engine import Table, literal
from corrsql.macros.census import Census, take_census
from corrsql.macros.finishing import finish
from corrsql.macros.margins import Margins
from corrsql.macros.mining import ALL, SETS, Encoded, Focus, Goal, encode, mine
from corrsql.macros.parameters import Arguments
from corrsql.macros.query import Query, table_if
from corrsql.macros.scoring import Scores
from corrsql.macros.strata import Strata
from corrsql.macros.text import Value, When, both, either, pick, unless
from corrsql.measures import Scoring
from corrsql.mining.census import DEFAULT_COUNT, DEFAULT_SUPPORT
from corrsql.mining.given import with_unanchored
from corrsql.mining.limits import REMEDIES


def itemsets(query: Query, given: Arguments) -> Table:
    scores = Scores(query, given, Scoring.for_itemsets(), given.sort.otherwise("'count'"))
    query.refuse(
        f"{given.contains.length} > {given.max_len}", "`contains` lists more items than max_len."
    )
    census = _census(query, given)
    encoded = encode(census, Focus(When(given.contains.present, census.find(given.contains))))
    remedies = REMEDIES + pick(given.kind.equals("all"), ", ask for closed or maximal itemsets")
    found = mine(encoded, Goal(given.kind, given.max_len, given.max_itemsets, remedies))
    complete = both(given.kind.equals("all"), unless(given.contains.present))
    counts = Margins(encoded, scores, found, complete=complete).of(found)
    return finish(encoded, scores, counts, given.top)


def rules(query: Query, given: Arguments) -> Table:
    scores = Scores(query, given, Scoring.for_rules(), given.sort)
    strata = Strata(query, given.stratify)
    census = _census(query, given, strata.columns)
    sides = Sides(census)
    encoded = encode(census, sides.focus)
    found = mine(encoded, Goal(ALL, given.max_len, given.max_itemsets, REMEDIES))
    itemsets = _with_unanchored(encoded, found, sides)
    numbered = query.table(
        "mining/lattice/known", itemsets=itemsets, groups=census.groups, sets=SETS
    )
    known = {"known": numbered, **encoded.form}
    made = _make_rules(encoded, known, sides)

    assert scores.tested
    with query.only_if(scores.tested):
        hypotheses = query.table(
            "measures/rule_hypotheses",
            rules=made,
            items=query.view("mining/rules/sides", tally=census.tally, **sides.tables),
            max_rhs=given.max_rhs.whole_if_present,
        )
        significant = scores.significant(made, hypotheses, of_pairs=False)
    made = table_if(scores.tested, significant, made)

    with query.only_if(given.nonredundant.sql):
        steps = query.table("mining/lattice/steps", right=None, **known)
        nonredundant = query.table("mining/rules/nonredundant", rules=made, steps=steps)
    made = table_if(given.nonredundant.sql, nonredundant, made)
    names = query.view("mining/rules/names", **known)
    return finish(encoded, scores, made, given.top, names=names, strata=strata)


class Sides:
    """The items allowed on each side, as in corrsql.mining.rules."""

    def __init__(self, census: Census) -> None:
        lhs, rhs = census.given.lhs, census.given.rhs
        left, right = census.find(lhs), census.find(rhs)
        self.tables = {"left": When(lhs.present, left), "right": When(rhs.present, right)}
        listed = census.query.view("engine/union", tables=[left, right])
        self.focus = Focus(
            allowed=When(both(lhs.present, rhs.present), listed),
            anchors=When(either(lhs.present, rhs.present), table_if(rhs.present, right, left)),
        )


def _census(query: Query, given: Arguments, strata: Value | None = None) -> Census:
    chosen = either(given.min_support.present, given.min_count.present)
    min_support = pick(chosen, given.min_support.otherwise(0).double, literal(DEFAULT_SUPPORT))
    min_count = pick(chosen, given.min_count.otherwise(1).whole, DEFAULT_COUNT)
    return take_census(query, given, min_support, min_count, strata)


def _make_rules(encoded: Encoded, known: dict[str, Table], sides: Sides) -> Table:
    query, given = encoded.census.query, encoded.census.given
    limits = {
        "max_rhs": given.max_rhs.whole_if_present,
        "min_confidence": given.min_confidence.double,
    }
    allowed = {side: encoded.named_set(names) for side, names in sides.tables.items()}
    steps = query.table("mining/lattice/steps", right=allowed["right"], **known)

    def moved(splits: Table) -> Table:
        few = query.checked(
            splits,
            "macros/faults/rules",
            moves=query.view("mining/rules/moves_left", splits=splits, **limits),
            all_are_kept=When(given.min_confidence.equals(0)),
            limit=given.max_itemsets.whole,
        )
        return query.view("mining/rules/move", splits=few, steps=steps, **limits)

    splits = query.recursion(query.view("mining/rules/seeds", **allowed, **known, **limits), moved)
    return query.table("mining/rules/counts", splits=splits, groups=encoded.census.groups)


def _with_unanchored(encoded: Encoded, found: Table, sides: Sides) -> Table:
    """A search from anchors passes over the other sides, which are counted here."""
    query, anchors = encoded.census.query, encoded.named_set(sides.focus.anchors)
    assert anchors
    with query.only_if(anchors.condition):
        members = cast(Table, anchors.yes)
        known = with_unanchored(query, found, members, encoded.baskets, encoded.items, encoded.form)
    return table_if(anchors.condition, known, found)
