"""The prefix tree of frequent itemsets, which every algorithm grows level by level."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from corrsql.engine import Level, Run, Table
from corrsql.errors import LimitError
from corrsql.mining.encoding import Encoded
from corrsql.mining.limits import MAX_ITEMSETS, subsets, too_many

# Node numbers are 32-bit.
_MOST_NODES = 2_000_000_000


@dataclass(frozen=True)
class Goal:
    kind: str = "all"
    max_len: int | None = None
    max_itemsets: int = MAX_ITEMSETS
    # What the verb offers to narrow a search that is too large.
    remedies: str = "Raise min_support or min_count, set max_len"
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
    # How many nodes have a sibling to join, and how many joins that makes.
    growing: int
    candidates: int


class Tree:
    def __init__(self, run: Run, encoded: Encoded, goal: Goal, *, carry: bool) -> None:
        """With `carry`, perfect items are carried along and not branched on."""
        self.run, self.encoded, self.goal = run, encoded, goal
        self.carry = carry and not goal.narrow
        self._tables: list[Table] = []
        self._levels: dict[int, Level] = {}
        self._size = 0
        self._clock = time.perf_counter()
        # Whether a set is closed or maximal shows only in the level after its own.
        self.deepest = goal.max_len and (
            goal.max_len - encoded.required_count + (goal.kind != "all")
        )

    @property
    def nodes(self) -> Table:
        return self.run.view("mining/tree/union", tables=self._tables)

    @property
    def levels(self) -> list[Level]:
        return list(self._levels.values())

    @property
    def depth(self) -> int:
        return max(self._levels)

    def reaches(self, depth: int) -> bool:
        return self.deepest is None or depth <= self.deepest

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
        self, previous: Generation, counted: Table, method: str, candidates: int | None
    ) -> Generation:
        """Add the frequent ones of the counted candidates (parent, sibling, count)."""
        nodes = self.run.table(
            "mining/tree/next_level",
            counted=counted,
            nodes=previous.nodes,
            last_node=self.encoded.items.rows + self._size,
            carry=self.carry,
            # A search that stops early may not reach the closed set that makes a branch needless.
            only_closed=self.carry and self.goal.kind != "all" and self.deepest is None,
        )
        return self._add(nodes, previous.nodes, previous.depth + 1, method, candidates)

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
        return too_many(what, count, limit, length, self.goal.remedies)

    def _add(
        self, nodes: Table, parents: Table, depth: int, method: str, candidates: int | None
    ) -> Generation:
        if self.goal.narrow:
            nodes = self.goal.narrow(depth, nodes)
        self._tables.append(nodes)
        self._size += nodes.rows
        facts: Any = self.run.row("mining/tree/level_facts", nodes=nodes)
        started, self._clock = self._clock, time.perf_counter()
        length = depth + self.encoded.required_count
        before = self._levels.get(depth, Level(length, method, 0, 0, 0.0))
        self._levels[depth] = Level(
            length,
            method,
            None if candidates is None else (before.candidates or 0) + candidates,
            before.survivors + nodes.rows,
            before.seconds + self._clock - started,
        )
        self.check("itemsets", self._size)
        self.run.progress(f"Level {length}: {self._size:,} itemsets so far")
        return Generation(depth, nodes, parents, facts.growing, facts.candidates)
