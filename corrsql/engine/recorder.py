"""Records a plan's steps as the CTEs of one query, where a `Run` would execute them."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeVar

from corrsql.engine.run import Run
from corrsql.engine.steps import Steps, Table
from corrsql.engine.symbols import SHARED, Symbol, as_expression, pick
from corrsql.engine.templates import render, render_both_ways
from corrsql.errors import Error, InputError

_T = TypeVar("_T")


class Recorder(Steps):
    def __init__(self) -> None:
        self._ctes: list[str] = []
        self._refusals: list[tuple[Symbol, str]] = []
        self._numbers = count(1)

    def view(self, step: str, /, **parameters: Any) -> Table:
        return Table.of(render_both_ways(step, **parameters))

    def table(self, step: str, /, **parameters: Any) -> Table:
        return self.named(self.view(step, **parameters), step, stored=True)

    def named(self, view: Table, step: str = "view", *, stored: Any = False) -> Table:
        name = self._new_name(step)
        cte = render_both_ways(
            "macros/query.cte", name=name, view=view, stored=stored, first=not self._ctes
        )
        self._ctes.append(f"{cte}\n")
        return name

    def scalar(self, step: str, /, **parameters: Any) -> Symbol:
        text = self.view(step, **parameters).sql
        return Symbol("sql", as_expression(text), "TRUE", text=text)

    def branch(self, condition: Any, yes: Callable[[], Any], no: Any = None) -> Any:
        """The steps of `yes` are left out of the calls that do not meet the condition."""
        if not isinstance(condition, Symbol):
            return yes() if condition else no
        start = len(self._ctes)
        result = yes()
        if made := "".join(self._ctes[start:]):
            self._ctes[start:] = [str(pick(condition, made, ""))]
        if isinstance(result, tuple):
            return tuple(pick(condition, *pair) for pair in zip(result, no, strict=True))
        return pick(condition, result, no)

    def refuse(self, condition: Any, message: str) -> None:
        if isinstance(condition, Symbol):
            self._refusals.append((condition, message))

    def require(
        self, rows: Table, step: str, error: type[Error] = InputError, /, **parameters: Any
    ) -> Table:
        return self.view("macros/query.checked", rows=rows, faults=self.view(step, **parameters))

    def fixpoint(
        self, first: Table, following: Callable[[Table, int], Table], *, at_once: bool = False
    ) -> Table:
        level = self._new_name("level")
        # The steps of a level are CTEs inside the recursion.
        outer, self._ctes = self._ctes, []
        step = self._query(following(self.stored(level), 0))
        self._ctes = outer
        return self.table("engine/recursion", level=level, first=first, following=step)

    def strategy(self, adaptive: Callable[[Run], _T], fixed: Callable[[], _T]) -> _T:
        return fixed()

    def body(self, result: Table, arguments: Sequence[tuple[str, str]]) -> str:
        """A table macro's body. `arguments` has the expression that reads and checks each one."""
        text = as_expression(self._query(result).sql[1:-1])
        refusals = [(test.holds, as_expression(message)) for test, message in self._refusals]
        outcome = render("macros/query.outcome", refusals=refusals, text=text)
        layers: list[dict[str, str]] = []
        while parts := Counter(SHARED.findall(outcome)):
            names = {
                part: f"value_{next(self._numbers)}" for part, uses in parts.items() if uses > 1
            }
            for part in parts:
                outcome = outcome.replace(
                    f"‹{part}›", f"given['{names[part]}']" if part in names else part
                )
            layers += [names] if names else []
        return render("macros/query.body", arguments=arguments, layers=layers, outcome=outcome)

    def _query(self, result: Table) -> Table:
        return self.view("macros/query.query", ctes="".join(self._ctes), result=result)

    def _new_name(self, step: str) -> Table:
        return Table(f"corrsql_{step.replace('.', '/').rpartition('/')[2]}_{next(self._numbers)}")
