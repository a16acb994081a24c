"""Finds a variable's Markov boundary and its parents, from tests of independence alone."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from corrsql.bias.independence.counts import Question
from corrsql.bias.independence.tester import Tester
from corrsql.bias.variables import Variable

# While a boundary grows, this many runners-up are tried before all the candidates are.
_RUNNERS_UP = 6
# A separating set has at most this many variables, taken from the strongest few of a boundary.
_LARGEST_SEPARATOR = 3
_SEPARATOR_POOL = 7
_MOST_STRATA_OF_A_POOL = 1_000
# Variables that look independent in less than this share of the rows are fixed in the others.
_LEAST_INFORMATIVE_SHARE = 0.2


class Discovery:
    def __init__(self, tester: Tester, variables: Sequence[Variable], alpha: float) -> None:
        self.variables = variables
        self._tester = tester
        self._alpha = alpha
        # The variables whose boundaries stopped growing for want of rows.
        self.cut_short: set[Variable] = set()

    def boundary(self, target: Variable) -> list[Variable]:
        """The variables given which the target is independent of the rest (IAMB)."""
        return self._shrink(target, list(self._grow(target)))

    def parents(self, target: Variable) -> list[Variable]:
        """The target's direct causes, as far as pairs of them that are not adjacent reveal them.

        HypDB's second phase runs first. It leaves the target's neighbours, so the first phase has
        fewer pairs to try, and cannot take a child and its other parent for two parents.
        """
        boundary = self.boundary(target)
        neighbours = [each for each in boundary if not self._separation(target, each, boundary)]
        parents: set[Variable] = set()
        for first, second in combinations(neighbours, 2):
            if not {first, second} <= parents and self._collide(first, second, target):
                parents |= {first, second}
        return [each for each in neighbours if each in parents]

    def by_strength(self, target: Variable, variables: Sequence[Variable]) -> list[Variable]:
        questions = [Question(target, each) for each in variables]
        return [question.y for question in self._tester.by_strength(questions)]

    def _grow(self, target: Variable) -> Iterator[Variable]:
        """Add the variable that says most about the target, until none says anything more."""
        tester = self._tester
        tester.counts.run.progress(f"Finding what {target.name} depends on")
        given: frozenset[Variable] = frozenset()
        # Each candidate's strength when it was last tested.
        strengths = {each: math.inf for each in self.variables if each is not target}
        # The best of many candidates would often pass by chance at alpha itself.
        strict = self._alpha / max(1, len(strengths))

        def best_of(candidates: Sequence[Variable], least: float) -> Variable | None:
            ranked = tester.by_strength([Question(target, each, given) for each in candidates])
            for question in ranked:
                strengths[question.y] = tester.evidence(question).strength
                # Growing on into ever thinner strata is slow, and could not be undone.
                if given and not tester.evidence(question).is_telling:
                    del strengths[question.y]
                    self.cut_short.add(target)
            contenders = (q for q in ranked if q.y in strengths and strengths[q.y] >= least)
            return next((q.y for q in contenders if tester.p_of(q) <= strict), None)

        while True:
            ranked = sorted(strengths, key=strengths.__getitem__, reverse=True)
            found = None
            if given and len(ranked) > 2 * _RUNNERS_UP:
                found = best_of(ranked[:_RUNNERS_UP], max(3, strengths[ranked[_RUNNERS_UP]] / 2))
            found = found or best_of(list(strengths), -math.inf)
            if found is None:
                return
            yield found
            given |= {found}
            del strengths[found]

    def _shrink(self, target: Variable, members: list[Variable]) -> list[Variable]:
        self._tester.counts.materialise([target, *members])
        while found := self._tester.clearest_independence(
            [Question(target, each, frozenset(members) - {each}) for each in members], self._alpha
        ):
            members.remove(found.y)
        return members

    def _collide(self, first: Variable, second: Variable, target: Variable) -> bool:
        """Whether two neighbours of the target are independent until the target is given too."""
        tester = self._tester
        separation = self._separation(first, second, [])
        for one in (first, second):
            if separation is None:
                pool = [each for each in self._pool(one) if each is not target]
                tester.counts.materialise([first, second, *pool])
                separation = self._separation(first, second, pool)
        if separation is None:
            return False
        evidence = tester.evidence(separation)
        if evidence.informative_n < _LEAST_INFORMATIVE_SHARE * evidence.n:
            return False
        # A p that merely slips from just above alpha to just below it shows nothing.
        with_target = Question(first, second, separation.given | {target})
        return tester.p_of(with_target) <= self._alpha * tester.p_of(separation)

    def _pool(self, variable: Variable) -> list[Variable]:
        """The start of a boundary. Its last members cost the most to find, and matter least."""
        pool: list[Variable] = []
        for member in self._grow(variable):
            pool.append(member)
            (joint,) = self._tester.counts.entropies([pool])
            if len(pool) == _SEPARATOR_POOL or joint.cells > _MOST_STRATA_OF_A_POOL:
                break
        return pool

    def _separation(self, x: Variable, y: Variable, pool: Sequence[Variable]) -> Question | None:
        """The question with the smallest set from `pool` that makes x and y independent."""
        others = [each for each in pool if each not in (x, y)][:_SEPARATOR_POOL]
        for size in range(_LARGEST_SEPARATOR + 1):
            questions = [Question(x, y, frozenset(given)) for given in combinations(others, size)]
            if found := self._tester.clearest_independence(questions, self._alpha):
                return found
        return None
