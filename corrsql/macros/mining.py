"""The steps that mine frequent itemsets, by one strategy for all data.

Pairs are counted from basket lists. Each item's baskets are then cut down to its frequent
partners and packed as bitmaps, from which one recursion grows all the longer sets.
"""

from dataclasses import dataclass
from typing import Any

from corrsql.engine import Table, macros
from corrsql.macros.census import Census
from corrsql.macros.query import table_if
from corrsql.macros.text import Value, When, both, pick, unless
from corrsql.mining.limits import MAX_ITEMSETS
from corrsql.mining.packed import ROW_BYTES

SETS = macros("mining/sets/lists")
# The kind of a search whose caller has no choice of one.
ALL = Value("'all'")
# With these, each pair of item numbers has a bucket to itself.
_EXACT = {"stride": "CAST(2147483648 AS BIGINT)", "buckets": None}
_HASHED = {"buckets": 2**24}
_BITMAP_SIZES = [2**8, 2**11, 2**14, 2**17, 2**20, 2**23, 2**26, 2**29]
# Enough digits in base 8 for the heaviest basket.
_WEIGHTED_PLANES = 14
# The work that each allowed itemset may take: bytes of one level's joins, and pairs in baskets.
_BYTES_AN_ITEMSET, _PAIRS_AN_ITEMSET, _PAIRS_AN_ITEMSET_IN_ONE_BASKET = 200, 200, 4


@dataclass(frozen=True)
class Focus:
    """As in corrsql.mining.encoding. Each table is used under the condition of its `When`."""

    required: When | None = None
    allowed: When | None = None
    anchors: When | None = None


@dataclass(frozen=True)
class Encoded:
    """As in corrsql.mining.encoding, with the basket lists and the items' exact counts."""

    census: Census
    items: Table
    catalogue: Table
    dictionary: Table
    roots: Table
    baskets: Table
    counts: Table
    required: When | None
    leaders: When | None

    @property
    def form(self) -> dict[str, Any]:
        """What a template needs to read an itemset."""
        return {"dictionary": self.dictionary, "sets": SETS}

    def named_set(self, names: When | None) -> When | None:
        if names is None:
            return None
        members = self.census.query.view(
            "mining/encoding/named_set", names=names.yes, catalogue=self.catalogue, sets=SETS
        )
        return When(names.condition, members)

    def outermost(self, itemsets: Table, alike: object, max_len: When | None = None) -> Table:
        return self.census.query.view(
            "mining/tree/outermost", itemsets=itemsets, alike=alike, max_len=max_len, **self.form
        )


@dataclass(frozen=True)
class Goal:
    kind: Value
    max_len: Value
    limit: Value
    remedies: str


def encode(census: Census, focus: Focus | None = None) -> Encoded:
    focus = focus or Focus()
    query, shape, required = census.query, census.shape, focus.required
    lines, tally, holding = census.lines, census.tally, None
    if required:
        with query.only_if(required.condition):
            held = query.table(
                "mining/encoding/holding", lines=lines, required=required.yes, **shape
            )
            narrowed = query.table("mining/encoding/tally", lines=held, **shape)
        holding = When(required.condition, held)
        lines = table_if(required.condition, held, lines)
        tally = table_if(required.condition, narrowed, tally)
    roots = query.table("mining/tree/roots", groups=census.groups, lines=holding, **shape)
    numbered = query.table(
        "mining/encoding/items", tally=tally, groups=census.groups, commonest=None, **vars(focus)
    )
    catalogue = query.table(
        "mining/encoding/catalogue",
        items=numbered,
        required=required,
        sets=SETS,
        order=macros("macros/cells").ascending("name"),
    )
    items = query.table("mining/encoding/members", items=numbered, catalogue=catalogue)
    coded = query.view("mining/encoding/coded_lines", lines=lines, items=items, **shape)
    baskets = query.table("mining/encoding/baskets", lines=coded, few_items=None, **shape)
    leaders = query.view("macros/leaders", items=items)
    return Encoded(
        census,
        items,
        catalogue,
        query.table("mining/encoding/dictionary", catalogue=catalogue, sets=SETS),
        roots,
        baskets,
        query.table("mining/packed/item_counts", baskets=baskets),
        required,
        focus.anchors and When(focus.anchors.condition, leaders),
    )


def count_pairs(encoded: Encoded, baskets: Table, groups: Table, leaders: Table | None) -> Table:
    """parent, item, count: the pairs that may be frequent, of all items or of the `leaders`."""
    query = encoded.census.query
    tails = query.view("mining/packed/tails", baskets=baskets, leaders=encoded.leaders, **_EXACT)
    return query.view(
        "mining/packed/pair_counts",
        tails=query.view("macros/led", tails=tails, leaders=leaders) if leaders else tails,
        weighted=encoded.census.shape["weighted"],
        least_count=query.view("search/lowest_count", groups=groups),
        **_EXACT,
    )


def mine(encoded: Encoded, goal: Goal) -> Table:
    """grp, members, count."""
    query, every = encoded.census.query, goal.kind.equals("all")
    nodes = _Tree(encoded, goal).grow()
    paths = query.table(
        "mining/tree/paths",
        nodes=nodes,
        items=encoded.items,
        roots=encoded.roots,
        required=encoded.named_set(encoded.required),
        sets=SETS,
    )
    max_len = goal.max_len.whole_if_present
    with query.only_if(every):
        shapes = query.view("mining/tree/path_shapes", paths=paths, sets=SETS)
        few = query.checked(
            paths, "macros/faults/itemsets", shapes=shapes, goal=goal, max_len=max_len
        )
        few = query.named("paths", few, stored=True)
    found = query.view("mining/tree/all_sets", paths=few, sets=SETS, max_len=max_len)
    if goal.kind != ALL:
        closed = goal.kind.equals("closed")
        with query.only_if(unless(every)):
            kind = When(closed, "closed", "maximal")
            widest = query.table(
                "mining/tree/widest_sets", paths=paths, nodes=nodes, kind=kind, sets=SETS
            )
        outermost = encoded.outermost(widest, When(closed, ["grp", "count"], ["grp"]), max_len)
        found = table_if(every, found, outermost)
    return query.named("itemsets", found, stored=True)


class _Tree:
    """The steps of corrsql.mining.tree and corrsql.mining.packed."""

    def __init__(self, encoded: Encoded, goal: Goal) -> None:
        self._encoded, self._goal, self._query = encoded, goal, encoded.census.query
        self._every = goal.kind.equals("all")
        self._only_closed = When(both(unless(self._every), unless(goal.max_len.present)))
        # Whether a set is closed or maximal shows only in the level after its own.
        deepest = goal.max_len.whole + pick(self._every, "", " + 1")
        if required := encoded.required:
            deepest += pick(required.condition, f" - {self._count(required.yes)}")
        self._deepest = When(goal.max_len.present, f"({deepest})")
        # A low limit is meant for the rows, and not for the work of finding them.
        self._effort = Value(f"greatest({goal.limit}, {MAX_ITEMSETS})").double

    def grow(self) -> Table:
        encoded, query, anchored = self._encoded, self._query, self._encoded.leaders
        singles = query.table(
            "mining/tree/first_level",
            counted=encoded.counts,
            items=encoded.items,
            roots=encoded.roots,
            carry=When(anchored.condition, False, True) if anchored else True,
        )
        baskets = self._looked_ahead(encoded.baskets, singles, encoded.roots, 1)
        baskets = query.checked(
            baskets,
            "macros/faults/wide_baskets",
            baskets=encoded.baskets,
            goal=self._goal,
            most=f"{self._effort} * {_PAIRS_AN_ITEMSET}",
            most_in_one=f"{self._effort} * {_PAIRS_AN_ITEMSET_IN_ONE_BASKET}",
        )
        pairs = query.table(
            "mining/tree/next_level",
            counted=count_pairs(encoded, baskets, encoded.census.groups, None),
            nodes=singles,
            last_node=self._count(encoded.items),
            carry=True,
            only_closed=self._only_closed,
        )
        longer = self._longer(pairs, singles)
        return query.named("nodes", query.view("engine/union", tables=[singles, pairs, longer]))

    def _longer(self, pairs: Table, singles: Table) -> Table:
        encoded, query, limit = self._encoded, self._query, self._goal.limit.whole
        growing = query.view("macros/growing", nodes=pairs, deepest=self._deepest)
        wanted = query.checked(
            self._looked_ahead(growing, pairs, singles, 2),
            "macros/faults/triples",
            growing=growing,
            goal=self._goal,
            most=f"{self._effort} * {_BYTES_AN_ITEMSET // ROW_BYTES}",
        )
        projections = query.table(
            "mining/packed/projections",
            tails=query.view(
                "mining/packed/tails",
                baskets=encoded.baskets,
                leaders=encoded.leaders,
                shortest=2,
                **_HASHED,
            ),
            full=query.table("mining/given/wanted_buckets", wanted=wanted, **_HASHED),
            shortest=2,
            **_HASHED,
        )
        planes = When(encoded.census.given.weight.present, _WEIGHTED_PLANES, 1)
        last_node = f"({self._count(encoded.items)} + {self._count(pairs)})"
        grown = query.table(
            "mining/bitmaps/grow",
            nodes=pairs,
            bitmaps=query.view(
                "mining/bitmaps/pack",
                baskets=projections,
                nodes=pairs,
                planes=planes,
                sizes=_BITMAP_SIZES,
            ),
            depth=2,
            deepest=self._deepest,
            last_node=last_node,
            carry=True,
            only_closed=self._only_closed,
            leaders=None,
            slices=1,
            slice=0,
            look_ahead=When(both(self._every, unless(self._goal.max_len.present))),
            top_heavy=None,
            most_bytes=f"{self._effort} * {_BYTES_AN_ITEMSET}",
            most_nodes=limit,
            planes=planes,
            row_bytes=ROW_BYTES,
        )
        return query.view("macros/finished", grown=grown, goal=self._goal, deepest=self._deepest)

    def _looked_ahead(self, rows: Table, nodes: Table, parents: Table, depth: int) -> Table:
        """The rows, unless a level already shows that there will be too many itemsets."""
        query, anchored = self._query, self._encoded.leaders
        checked = query.checked(
            rows,
            "macros/faults/sure_sets",
            families=query.view("mining/tree/sure_sets", nodes=nodes, parents=parents),
            goal=self._goal,
            deepest=self._deepest,
            depth=depth,
        )
        sure = both(self._every, unless(anchored.condition)) if anchored else self._every
        return table_if(sure, checked, rows)

    def _count(self, rows: object) -> Table:
        return self._query.view("macros/row_count", rows=rows)
