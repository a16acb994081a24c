"""The prefix tree of frequent itemsets, which every algorithm grows level by level."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from corrsql.engine import Level, Run, Table
from corrsql.engine.symbols import both, either, is_given, pick, unless
from corrsql.mining.limits import Limit
from corrsql.parameters import MAX_ITEMSETS
from corrsql.transactions.encoding import Encoding

_FEW_BASKETS = 10
# Node numbers are 32-bit.
_MOST_NODES = 2_000_000_000
_SHARE_OF_MEMORY_A_LEVEL, _MOST_BYTES_A_LEVEL = 1 / 8, 2**30
_CANDIDATES_AN_ITEMSET = 2
_CANDIDATES_WORTH_A_LOOK_AHEAD = 1_000_000
# A macro cannot take a level in slices. Each allowed itemset lets one have so many bytes.
BYTES_AN_ITEMSET = 200


@dataclass(frozen=True)
class Goal:
    limit: Limit
    max_len: Any = None
    kind: Any = "all"
    # Given a level's depth and frequent nodes, returns the ones to keep. A node that is left out
    # is not extended, and extends none of its siblings. Perfect extensions are then not carried.
    prune: Callable[[int, Table], Table] | None = None
    # For branch and bound: the shortest itemsets that are wanted.
    min_len: Any = 1
    # Whether each item of each itemset is to be tested as the right side of a rule.
    for_rules: Any = False
    # Whether the itemsets will be read only once, so that they need not be stored.
    read_once: Any = False


@dataclass(frozen=True)
class Generation:
    """The nodes of one level, or of a slice of it."""

    depth: int
    nodes: Table
    parents: Table
    # The numbers that the nodes can have lie above the one, up to the other.
    span: tuple[Any, Any]
    # In a run: how many joins of two siblings they make.
    candidates: int


class Passes:
    """Accounts for a search's levels in the run's summary."""

    def __init__(self) -> None:
        self._clock = time.time()
        self._levels: dict[int, Level] = {}
        # The greatest length so far, and the itemsets of all lengths.
        self.length = self.survivors = 0

    def add(
        self, run: Run, length: int, method: str, candidates: Any, survivors: int, when: float = 0
    ) -> None:
        """A level, or a slice of one, that was finished `when`, or just now."""
        started, self._clock = self._clock, max(self._clock, when or time.time())
        figures: list[Any] = [candidates, survivors, self._clock - started]
        if before := self._levels.get(length):
            figures = [sum(pair) for pair in zip(before[2:], figures, strict=True)]
        self._levels[length] = Level(length, method, *figures)
        self.length, self.survivors = max(self._levels), self.survivors + survivors
        run.record.levels = list(self._levels.values())
        run.progress(f"Level {length}: {self.survivors:,} itemsets so far")


class Tree:
    def __init__(self, encoding: Encoding, goal: Goal, *, carry: Any) -> None:
        """With `carry`, perfect extensions are carried along and not branched on."""
        steps, transactions, focus = encoding.steps, encoding.transactions, encoding.focus
        self.steps, self.encoding, self.goal = steps, encoding, goal
        self.carry = both(carry, not goal.prune)
        self.of_all = goal.kind == "all"
        self.required = steps.branch(focus.required, lambda: steps.count(focus.required), 0)  # type: ignore[arg-type]
        # Whether a set is closed or maximal shows only in the level after its own.
        self.deepest = steps.branch(
            goal.max_len, lambda: goal.max_len - self.required + pick(self.of_all, 0, 1)
        )
        # A search that stops early may not reach the closed set that makes a branch needless.
        self.only_closed = both(self.carry, unless(self.of_all), unless(goal.max_len))
        self.only_maximal = both(self.only_closed, goal.kind == "maximal")
        self.roots = steps.branch(
            focus.required,
            lambda: steps.table(
                "mining/tree.roots",
                groups=transactions.groups,
                lines=encoding.lines,
                shape=transactions.shape,
            ),
            steps.named(
                steps.view(
                    "mining/tree.roots",
                    groups=transactions.groups,
                    lines=None,
                    shape=transactions.shape,
                )
            ),
        )
        self.anchors = pick(
            focus.anchors, steps.view("transactions/encoding.anchors", items=encoding.items)
        )
        self.last_node = steps.count(encoding.items)
        self.limit = goal.limit
        if steps.peek(lambda _: transactions.grouped and transactions.least_count < _FEW_BASKETS):
            advice = (
                "In the smallest group, an itemset needs a count of only "
                f"{transactions.least_count}, so set a higher min_count too. "
            )
            self.limit = replace(goal.limit, remedies=advice + goal.limit.remedies)
        self.tables: list[Table] = []
        self._passes = Passes()
        # A low limit is meant for the rows, and not for the work of finding them.
        most = self.limit.max_itemsets
        self.effort = pick(most > MAX_ITEMSETS, most, MAX_ITEMSETS)
        self.most_candidates = self.effort * _CANDIDATES_AN_ITEMSET
        self._spent, self._most_bytes = 0.0, 0
        # Whether the miner's closed or maximal candidates may lie within others. In a macro, SQL.
        self.leaves_inner_sets: Any = True

    def reaches(self, depth: int) -> bool:
        return self.deepest is None or depth <= self.deepest

    def grows(self, level: Generation) -> bool:
        return bool(level.candidates) and self.reaches(level.depth + 1)

    def start(self, counted: Table, method: str) -> Generation:
        """Add the frequent ones of the counted items (item, count)."""
        nodes = self.steps.table(
            "mining/tree.first_level",
            counted=counted,
            items=self.encoding.items,
            roots=self.roots,
            # An anchor has to branch, or nothing would be searched below it.
            carry=both(self.carry, unless(self.anchors)),
        )
        totals = self.encoding.transactions.totals
        level = self.add(nodes, self.roots, 1, method, totals and totals.items)
        return replace(level, span=(0, level.span[0]))

    def extend(
        self, above: Generation, counted: Table, method: str, candidates: int, sifted: bool = False
    ) -> Generation:
        """Add the frequent ones of the counted candidates (parent, item, count).

        If they are `sifted`, those that lead to no closed set are gone already.
        """
        nodes = self.steps.table(
            "mining/tree.next_level",
            counted=counted,
            nodes=above.nodes,
            last_node=self.last_node,
            carry=self.carry,
            only_closed=False if sifted else self.only_closed,
        )
        return self.add(nodes, above.nodes, above.depth + 1, method, candidates)

    def add(
        self, nodes: Table, parents: Table, depth: int, method: str, candidates: int
    ) -> Generation:
        steps, first = self.steps, self.last_node
        self.last_node = first + steps.count(nodes)
        if self.goal.prune:
            nodes = self.goal.prune(depth, nodes)
        self.tables.append(nodes)
        joins = steps.peek(lambda run: run.scalar("mining/tree.joins", nodes=self.branching(nodes)))
        steps.tell(lambda run: self.record(run, depth, method, candidates, nodes.rows))
        return Generation(depth, nodes, parents, (first, self.last_node), joins or 0)

    def add_grown(self, grown: Table) -> None:
        """In a macro: add all that a recursion made, which must not have stopped at a level."""
        steps = self.steps
        unfinished = steps.scalar("mining/tree.unfinished", grown=grown, deepest=self.deepest)
        nodes = steps.view("mining/tree.grown_nodes", grown=grown)
        self.tables.append(self.check(nodes, unfinished, "candidates", 0))

    def most_bytes(self, run: Run) -> int:
        """The bytes that the work on one level may take."""
        if not self._most_bytes:
            share = int(run.engine.memory() * _SHARE_OF_MEMORY_A_LEVEL)
            self._most_bytes = min(share, _MOST_BYTES_A_LEVEL)
        return self._most_bytes

    def is_large(self, run: Run, load: float) -> bool:
        """Whether a level of so many bytes is worth a statement to measure it, or to look ahead."""
        return load > self.most_bytes(run) / 8

    def slices(self, run: Run, level: Generation, load: float) -> int:
        """A level too large for memory is made in slices, each down to its leaves in turn."""
        if self.is_large(run, load) or level.candidates > _CANDIDATES_WORTH_A_LOOK_AHEAD:
            self.look_ahead(level, level.nodes)
        return min(max(ceil(load / self.most_bytes(run)), 1), level.nodes.rows)

    def spend(self, level: Generation, candidates: float) -> None:
        """Refuse a search that has very many candidates to try, before it tries them."""
        self._spent += candidates
        self.check(level.nodes, self._spent, "candidates", self.most_candidates)

    def branching(self, nodes: Table, among: Table | None = None) -> Table:
        return self.steps.view("mining/tree.branching", nodes=nodes, among=among)

    def record(
        self, run: Run, depth: int, method: str, candidates: int, survivors: int, when: float = 0
    ) -> None:
        self._passes.add(run, depth + self.required, method, candidates, survivors, when)
        most = min(self.limit.max_itemsets, _MOST_NODES)
        self.check(self.roots, self._passes.survivors, "itemsets", most)
        if self.goal.for_rules:
            longer = [level for level in run.record.levels if level.length > 1]
            rules = sum(level.length * level.survivors for level in longer)
            self.check(self.roots, rules, "rules to test")

    def look_ahead(self, level: Generation, rows: Table) -> Table:
        """The rows, unless this level already shows that there will be too many itemsets."""
        steps = self.steps

        def checked() -> Table:
            room = steps.branch(is_given(self.deepest), lambda: self.deepest - (level.depth - 1))
            return self.check(
                rows,
                steps.scalar(
                    "mining/tree.sure_itemsets", nodes=level.nodes, parents=level.parents, room=room
                ),
                "itemsets",
            )

        in_doubt = either(
            unless(self.of_all), self.goal.prune, both(self.anchors, level.depth == 1)
        )
        result: Table = steps.branch(unless(in_doubt), checked, rows)
        return result

    def check(self, rows: Table, amount: Any, what: str, most: Any = None) -> Table:
        return self.limit.check(rows, amount, what, most=most, level=self._passes.length)
