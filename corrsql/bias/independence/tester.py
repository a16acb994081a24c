"""Answers discovery's questions in batches, each once, by the cheapest means that settles it."""

from collections.abc import Sequence

from corrsql.bias.independence.counts import BATCH, Counts, Question
from corrsql.bias.independence.hybrid import Evidence, p_beyond_doubt, quick_p, weigh
from corrsql.engine import Table

# If this many of the weakest dependences are significant, the stronger ones are taken to be.
_MOST_TRIED = 3


class Tester:
    def __init__(self, counts: Counts, seed: int) -> None:
        self.counts = counts
        self._seed = seed
        self._evidence: dict[Question, Evidence] = {}
        self._p: dict[Question, float] = {}
        # The tables of the latest questions, kept in case they need permuting.
        self._cells: dict[Question, Table] = {}

    def evidence(self, question: Question) -> Evidence:
        if question not in self._evidence:
            self._weigh([question])
        return self._evidence[question]

    def p_of(self, question: Question) -> float:
        if question not in self._p:
            p = self.evidence(question).p_without_draws
            if p is None:
                if question not in self._cells:
                    self._weigh([question])
                cells, evidence = self._cells[question], self._evidence[question]
                p = quick_p(self.counts.run, cells, evidence, self._seed)
            self._p[question] = p
        return self._p[question]

    def by_strength(self, questions: Sequence[Question]) -> list[Question]:
        """The questions, from the most evidence of dependence to the least."""
        if new := [question for question in questions if question not in self._evidence]:
            self.counts.run.drop(*self._cells.values())
            self._cells.clear()
            self._weigh(new)
        return sorted(questions, key=lambda question: -self._evidence[question].strength)

    def clearest_independence(self, questions: Sequence[Question], alpha: float) -> Question | None:
        """The question with the least evidence of dependence, if a test with power finds none."""
        weakest_first = reversed(self.by_strength(self._in_doubt(questions)))
        likeliest = [each for each in weakest_first if self._evidence[each].has_power]
        return next((each for each in likeliest[:_MOST_TRIED] if self.p_of(each) > alpha), None)

    def _in_doubt(self, questions: Sequence[Question]) -> list[Question]:
        """Leave out those that cached entropies alone show to be dependent."""
        entropies = self.counts.entropies(
            [*given, *extra] for x, y, given in questions for extra in ([], [x], [y], [x, y])
        )
        doubtful = []
        for position, question in enumerate(questions):
            strata, with_x, with_y, with_both = entropies[4 * position : 4 * position + 4]
            information = with_x.nats + with_y.nats - with_both.nats - strata.nats
            most_df = min(
                (with_x.cells - strata.cells) * (question.y.levels - 1),
                (with_y.cells - strata.cells) * (question.x.levels - 1),
            )
            statistic = max(0.0, 2 * self.counts.n * information)
            if p_beyond_doubt(statistic, most_df, strata.cells) is None:
                doubtful.append(question)
        return doubtful

    def _weigh(self, questions: Sequence[Question]) -> None:
        for start in range(0, len(questions), BATCH):
            batch = questions[start : start + BATCH]
            cells = self.counts.cells(batch)
            self._cells.update(dict.fromkeys(batch, cells))
            self._evidence.update(zip(batch, weigh(self.counts.run, cells), strict=True))
