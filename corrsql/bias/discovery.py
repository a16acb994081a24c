"""Finds a variable's Markov boundary and its parents, from tests of independence alone."""

from collections.abc import Sequence
from itertools import combinations

from corrsql.bias.counts import Question
from corrsql.bias.tester import Tester
from corrsql.bias.variables import Variable

# A separating set has at most this many variables, taken from the strongest few of a boundary.
_LARGEST_SEPARATOR = 3
_SEPARATOR_POOL = 8


class Discovery:
    def __init__(self, tester: Tester, variables: Sequence[Variable], alpha: float) -> None:
        self._tester = tester
        self.variables = variables
        self._alpha = alpha
        self._boundaries: dict[Variable, list[Variable]] = {}

    def boundary(self, target: Variable) -> list[Variable]:
        """The variables given which the target is independent of the rest (IAMB)."""
        if target not in self._boundaries:
            self._tester.counts.run.progress(f"Finding what {target.name} depends on")
            self._boundaries[target] = self._shrink(target, self._grow(target))
        return self._boundaries[target]

    def parents(self, target: Variable) -> list[Variable]:
        """The target's direct causes, as far as pairs of them that are not adjacent reveal them.

        HypDB's second phase runs first. It leaves the target's neighbours, so the first phase has
        fewer pairs to try, and cannot take a child and its other parent for two parents.
        """
        boundary = self.boundary(target)
        self._tester.counts.materialise([target, *boundary])
        neighbours = [each for each in boundary if not self._separation(target, each, boundary)]
        parents: set[Variable] = set()
        for first, second in combinations(neighbours, 2):
            if not {first, second} <= parents and self._collide(first, second, target):
                parents |= {first, second}
        return [each for each in neighbours if each in parents]

    def by_strength(self, target: Variable, variables: Sequence[Variable]) -> list[Variable]:
        questions = [Question(target, each) for each in variables]
        return [question.y for question in self._tester.by_strength(questions)]

    def _grow(self, target: Variable) -> list[Variable]:
        members: list[Variable] = []
        while outside := [each for each in self.variables if each not in (target, *members)]:
            questions = [Question(target, each, frozenset(members)) for each in outside]
            # The best of many candidates would often pass by chance at alpha itself.
            found = self._tester.strongest_dependence(questions, self._alpha / len(questions))
            if found is None:
                break
            members.append(found.y)
        return members

    def _shrink(self, target: Variable, members: list[Variable]) -> list[Variable]:
        self._tester.counts.materialise([target, *members])
        while found := self._tester.clearest_independence(
            [Question(target, each, frozenset(members) - {each}) for each in members], self._alpha
        ):
            members.remove(found.y)
        return members

    def _collide(self, first: Variable, second: Variable, target: Variable) -> bool:
        """Whether two neighbours of the target are independent until the target is given too."""
        separation = self._separation(first, second, [])
        for one in (first, second):
            if separation is None:
                pool = [each for each in self.boundary(one) if each is not target]
                self._tester.counts.materialise([first, second, *pool])
                separation = self._separation(first, second, pool)
        if separation is None:
            return False
        with_target = Question(first, second, separation.given | {target})
        return self._tester.strongest_dependence([with_target], self._alpha) is not None

    def _separation(self, x: Variable, y: Variable, pool: Sequence[Variable]) -> Question | None:
        """The question with the smallest set from `pool` that makes x and y independent."""
        others = [each for each in pool if each not in (x, y)][:_SEPARATOR_POOL]
        for size in range(_LARGEST_SEPARATOR + 1):
            questions = [Question(x, y, frozenset(given)) for given in combinations(others, size)]
            if found := self._tester.clearest_independence(questions, self._alpha):
                return found
        return None
