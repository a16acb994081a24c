"""The prefix tree of frequent itemsets, which every algorithm grows level by level."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from corrsql.engine import Level, Run, Table
from corrsql.errors import LimitError
from corrsql.mining.encoding import Encoded
from corrsql.mining.limits import MAX_ITEMSETS, REMEDIES, subsets, too_many

_FEW_BASKETS = 10
# Node numbers are 32-bit.
_MOST_NODES = 2_000_000_000


@dataclass(frozen=True)
class Goal:
    kind: str = "all"
    max_len: int | None = None
    max_itemsets: int = MAX_ITEMSETS
    # What the verb offers to narrow a search that is too large.
    remedies: str = REMEDIES
    # Given a level's depth and frequent nodes, returns the ones to keep. A node that is left out
    # is not extended, and extends none of its siblings. Perfect items are then not carried.
    narrow: Callable[[int, Table], Table] | None = None


@dataclass(frozen=True)
class Generation:
    """The nodes of one level, or of a slice of it."""

    depth: int
    # node, parent, item, count, min_count, perfect, sibling.
    nodes: Table
    parents: Table
    # How many joins of two siblings the nodes make.
    candidates: int


class Tree:
    def __init__(self, run: Run, encoded: Encoded, goal: Goal, *, carry: bool) -> None:
        """With `carry`, perfect items are carried along and not branched on."""
        self.run, self.encoded, self.goal = run, encoded, goal
        self.carry = carry and not goal.narrow
        self._tables: list[Table] = []
        self._levels: dict[int, Level] = {}
        self._size = 0
        self._clock = time.time()
        # Whether a set is closed or maximal shows only in the level after its own.
        self.deepest = goal.max_len and (
            goal.max_len - encoded.required_count + (goal.kind != "all")
        )
        # A search that stops early may not reach the closed set that makes a branch needless.
        self.only_closed = self.carry and goal.kind != "all" and self.deepest is None
        self.last_node = encoded.items.rows

    @property
    def nodes(self) -> Table:
        return self.run.view("engine/union", tables=self._tables)

    @property
    def levels(self) -> list[Level]:
        return list(self._levels.values())

    @property
    def depth(self) -> int:
        return max(self._levels)

    def reaches(self, depth: int) -> bool:
        return self.deepest is None or depth <= self.deepest

    def grows(self, level: Generation) -> bool:
        return bool(level.candidates) and self.reaches(level.depth + 1)

    def start(self, counted: Table, method: str) -> Generation:
        """Add the frequent ones of the counted items (item, count)."""
        encoded = self.encoded
        nodes = self.run.table(
            "mining/tree/first_level",
            counted=counted,
            items=encoded.items,
            roots=encoded.roots,
            # An anchor has to branch, or nothing would be searched below it.
            carry=self.carry and not encoded.leaders,
        )
        return self._add(nodes, encoded.roots, 1, method, encoded.census.items)

    def extend(
        self, previous: Generation, counted: Table, method: str, candidates: int
    ) -> Generation:
        """Add the frequent ones of the counted candidates (parent, item, count)."""
        nodes = self.run.table(
            "mining/tree/next_level",
            counted=counted,
            nodes=previous.nodes,
            last_node=self.last_node,
            carry=self.carry,
            only_closed=self.only_closed,
        )
        return self._add(nodes, previous.nodes, previous.depth + 1, method, candidates)

    def graft(self, previous: Generation, grown: Table, candidates: int) -> Generation | None:
        """Add the levels that one statement grew. Returns the last, if it was parked."""
        run, depth, parents = self.run, previous.depth, previous.nodes
        levels = run.rows("mining/tree/grown_levels", grown=grown)
        parked = bool(levels) and levels[-1].parked
        if finished := levels[: len(levels) - parked]:
            # A table with bitmaps in it will not be kept.
            step = run.table if parked else run.view
            parents = step("mining/tree/grown_nodes", grown=grown, parked=False)
            self._tables.append(parents)
        for level in finished:
            self.last_node += level.survivors
            self.record(level.depth, "bitmaps", candidates, level.survivors, level.clock / 1000)
            depth, candidates = level.depth, level.candidates
        if parked:
            nodes = run.table("mining/tree/grown_nodes", grown=grown, parked=True)
            return self._add(nodes, parents, depth + 1, "bitmaps", candidates)
        if candidates and self.reaches(depth + 1):
            self.record(depth + 1, "bitmaps", candidates, 0)
        return None

    def look_ahead(self, generation: Generation) -> None:
        """Refuse now if this level already shows that there will be too many itemsets."""
        anchored = self.encoded.leaders and generation.depth == 1
        if self.goal.kind != "all" or self.goal.narrow or anchored:
            return
        room = self.deepest and self.deepest - generation.depth + 1
        families = self.run.rows(
            "mining/tree/sure_sets", nodes=generation.nodes, parents=generation.parents
        )
        sure = sum((subsets(row.free, room) - 1) * row.parents for row in families)
        self.check("itemsets", sure)

    def check(self, what: str, count: int) -> None:
        limit = min(self.goal.max_itemsets, _MOST_NODES)
        if count > limit:
            raise self.refusal(what, count, limit)

    def refusal(self, what: str, count: int, limit: int) -> LimitError:
        length = self.depth + self.encoded.required_count
        remedies, census = self.goal.remedies, self.encoded.census
        if census.grouped and census.least_count < _FEW_BASKETS:
            remedies = (
                f"In the smallest group, an itemset needs a count of only {census.least_count}, "
                f"so set a higher min_count too. {remedies}"
            )
        return too_many(what, count, limit, length, remedies)

    def record(
        self, depth: int, method: str, candidates: int, survivors: int, when: float | None = None
    ) -> None:
        """Account for a level, or a slice of one, that was finished `when`, or just now."""
        started, self._clock = self._clock, max(self._clock, when or time.time())
        length = depth + self.encoded.required_count
        before = self._levels.get(depth, Level(length, method, 0, 0, 0.0))
        self._levels[depth] = Level(
            length,
            method,
            (before.candidates or 0) + candidates,
            before.survivors + survivors,
            before.seconds + self._clock - started,
        )
        self._size += survivors
        self.check("itemsets", self._size)
        self.run.progress(f"Level {length}: {self._size:,} itemsets so far")

    def _add(
        self, nodes: Table, parents: Table, depth: int, method: str, candidates: int
    ) -> Generation:
        self.last_node += nodes.rows
        if self.goal.narrow:
            nodes = self.goal.narrow(depth, nodes)
        self._tables.append(nodes)
        joins = self.run.row("mining/tree/level_facts", nodes=nodes).candidates
        self.record(depth, method, candidates, nodes.rows)
        return Generation(depth, nodes, parents, joins)
