"""The verb that compares the measures on the user's own baskets."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from corrsql.api.guide import ADVISED
from corrsql.api.result import Result, result_of
from corrsql.arguments import optional_whole_number
from corrsql.engine import Output
from corrsql.errors import LimitError
from corrsql.measures import Measures
from corrsql.measures.scoring import each_measure
from corrsql.search.comparing import compare, true_itemsets
from corrsql.search.ranking import DEFAULT_TOP
from corrsql.verbs.correlation import CorrelationVerbs


class ComparisonVerbs(CorrelationVerbs):
    def compare_measures(
        self,
        measures: Measures = None,
        *,
        top: int = DEFAULT_TOP,
        min_count: int = 3,
        max_len: int | None = 4,
        lhs: Any = None,
        rhs: Any = None,
        truth: object = None,
        **options: Any,
    ) -> Result:
        """Each measure's `top` itemsets side by side: their mean count, mean length and overlap.

        With `max_len=2`, `lhs` or `rhs`, it compares `pairs`; otherwise `correlated`, and further
        arguments go to that verb. `truth` lists the itemsets known to be correlated, as any source
        of baskets. It adds `precision_at_k` and `mean_average_precision`, and its size is then
        the default `top`.
        """
        started = time.perf_counter()
        optional_whole_number("top", top)
        of_pairs = max_len == 2 or lhs is not None or rhs is not None
        search: Callable[..., Result] = (
            partial(self.pairs, lhs=lhs, rhs=rhs)
            if of_pairs
            else partial(self.correlated, max_len=max_len)
        )
        with self._engine.run() as run:
            known = None if truth is None else true_itemsets(run, truth)
            top = known.rows if known and top is DEFAULT_TOP else top and int(top)
            outputs: dict[str, Output] = {}
            refusals: dict[str, LimitError] = {}
            for name, measure in each_measure(measures or ADVISED, of_pairs=of_pairs).items():
                try:
                    outputs[name] = search(measure, top=top, min_count=min_count, **options).output
                except LimitError as refusal:
                    refusals[name] = refusal
            if not outputs:
                raise next(iter(refusals.values()))
            first = next(iter(outputs.values()))
            table = compare(run, outputs, known, top)
        shared = {k: v for k, v in first.summary.parameters.items() if k != "measure"}
        summary = replace(
            first.summary,
            parameters=shared,
            notes=[f"{name} is left out. {refusal}" for name, refusal in refusals.items()],
            levels=[],
            seconds=time.perf_counter() - started,
        )
        statements = [step for output in outputs.values() for step in output.statements]
        output = Output("table", table, summary, first.by, statements=statements + run.statements)
        return result_of(self._engine, output)
