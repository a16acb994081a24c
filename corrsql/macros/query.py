"""Records steps as the CTEs of one query, where `Run` would execute them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any

from corrsql.engine import Table, render
from corrsql.macros.text import Value, When, as_expression, both, computed, merge, pick


class Query:
    def __init__(self) -> None:
        # What is worked out once from the arguments, and the calls to refuse, with the reasons.
        self.derived: dict[str, str] = {}
        self.refusals: dict[str, str] = {}
        self._steps: list[str] = []
        self._conditions: list[str] = []
        self._numbers = count(1)

    def view(self, template: str, /, **parameters: Any) -> Table:
        """A step as a subquery. Any parameter may be a `When`."""
        return Table(f"(\n{_variants(template, parameters)})")

    def table(self, template: str, /, **parameters: Any) -> Table:
        """A step whose rows are made once."""
        return self.named(template, self.view(template, **parameters), stored=True)

    def named(self, name: str, view: Table, *, stored: bool | When = False) -> Table:
        """A view as a CTE, so that its text stands once."""
        table = self._new_name(name)
        step = _variants("macros/step", {"name": table, "view": view, "stored": stored})
        step = f",\n{step}" if self._steps else step
        self._steps.append(pick(both(*self._conditions), step) if self._conditions else step)
        return table

    def recursion(self, first: Table, step: Callable[[Table], Table]) -> Table:
        """The rows of `first`, and all that `step` makes of its last rows, by views alone."""
        level = self._new_name("level")
        return self.table("engine/recursion", level=level, first=first, following=step(level))

    def checked(self, rows: Table, template: str, /, **parameters: Any) -> Table:
        """The rows, unless the template finds a `fault`, which is then the error's message."""
        return self.view("macros/checked", rows=rows, faults=self.view(template, **parameters))

    @contextmanager
    def only_if(self, condition: str) -> Iterator[None]:
        """Leave the steps inside out of the calls that do not need them."""
        self._conditions.append(condition)
        try:
            yield
        finally:
            self._conditions.pop()

    def refuse(self, condition: str, reason: str) -> None:
        self.refusals[condition] = as_expression(reason)

    def derive(self, expression: str) -> Value:
        """An expression over the arguments alone, which is worked out and stored once."""
        name = self.derived.setdefault(expression, f"value_{len(self.derived)}")
        return Value(f"derived['{name}']")

    def shared(self, text: str) -> str:
        """A long text that several steps hold."""
        return computed(self.derive(as_expression(text)).sql)

    def text(self, result: Table) -> str:
        return render("macros/query", steps="".join(self._steps), result=result)

    def _new_name(self, template: str) -> Table:
        return Table(f"corrsql_{template.rpartition('/')[2]}_{next(self._numbers)}")


def table_if(condition: str, yes: Table, no: Table) -> Table:
    return Table(pick(condition, yes, no))


def _variants(template: str, parameters: Mapping[str, Any]) -> str:
    undecided = next((value for value in parameters.values() if isinstance(value, When)), None)
    if undecided is None:
        lines = (line.strip() for line in render(template, **parameters).splitlines())
        # A comment may quote a parameter, and a line break in a user's text would end it.
        return "".join(f"{line}\n" for line in lines if line and not line.startswith("--"))
    condition = undecided.condition
    yes, no = (
        _variants(
            template, {name: _decided(value, condition, met) for name, value in parameters.items()}
        )
        for met in (True, False)
    )
    return merge(condition, yes, no)


def _decided(value: object, condition: str, met: bool) -> object:
    if isinstance(value, When) and value.condition == condition:
        return value.yes if met else value.no
    return value
