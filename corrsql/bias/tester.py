"""Answers discovery's questions in batches, each by the cheapest means that settles it."""

from collections.abc import Callable, Sequence

from corrsql.bias.counts import BATCH, Counts, Question
from corrsql.bias.independence import Evidence, p_beyond_doubt, quick_p, weigh
from corrsql.engine import Table


class Tester:
    def __init__(self, counts: Counts, n: float, seed: int) -> None:
        self.counts = counts
        self._n = n
        self._seed = seed
        self._evidence: dict[Question, Evidence] = {}
        self._p: dict[Question, float] = {}
        # The tables of the latest questions, kept in case they need permuting.
        self._cells: dict[Question, Table] = {}

    def strongest_dependence(self, questions: Sequence[Question], alpha: float) -> Question | None:
        """The question with the most evidence of dependence, among those significant."""
        ranked = self._ranked(questions, lambda evidence: -evidence.strength)
        return next((question for question in ranked if self._p_of(question) <= alpha), None)

    def clearest_independence(self, questions: Sequence[Question], alpha: float) -> Question | None:
        """The question with the least evidence of dependence, if a test with power finds none."""
        for question in self._ranked(self._in_doubt(questions), lambda found: found.strength):
            if self._evidence[question].has_power and self._p_of(question) > alpha:
                return question
        return None

    def by_strength(self, questions: Sequence[Question]) -> list[Question]:
        return self._ranked(questions, lambda evidence: -evidence.strength)

    def _in_doubt(self, questions: Sequence[Question]) -> list[Question]:
        """Leave out those that cached entropies alone show to be dependent."""
        entropies = self.counts.entropies(
            given | extra for x, y, given in questions for extra in (frozenset(), {x}, {y}, {x, y})
        )
        doubtful = []
        for position, question in enumerate(questions):
            strata, with_x, with_y, with_both = entropies[4 * position : 4 * position + 4]
            information = with_x.nats + with_y.nats - with_both.nats - strata.nats
            most_df = min(
                (with_x.cells - strata.cells) * (question.y.levels - 1),
                (with_y.cells - strata.cells) * (question.x.levels - 1),
            )
            if p_beyond_doubt(max(0.0, 2 * self._n * information), most_df) is None:
                doubtful.append(question)
        return doubtful

    def _ranked(
        self, questions: Sequence[Question], key: Callable[[Evidence], float]
    ) -> list[Question]:
        self._weigh([question for question in questions if question not in self._evidence])
        return sorted(questions, key=lambda question: key(self._evidence[question]))

    def _weigh(self, questions: Sequence[Question]) -> None:
        if not questions:
            return
        run = self.counts.run
        run.drop(*self._cells.values())
        self._cells.clear()
        for start in range(0, len(questions), BATCH):
            batch = questions[start : start + BATCH]
            cells = self.counts.cells(batch)
            self._cells.update(dict.fromkeys(batch, cells))
            self._evidence.update(zip(batch, weigh(run, cells), strict=True))

    def _p_of(self, question: Question) -> float:
        if question not in self._p:
            p = self._evidence[question].p_without_draws
            if p is None:
                if question not in self._cells:
                    self._weigh([question])
                cells, evidence = self._cells[question], self._evidence[question]
                p = quick_p(self.counts.run, cells, evidence, self._seed)
            self._p[question] = p
        return self._p[question]
