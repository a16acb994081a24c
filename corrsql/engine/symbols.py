"""Values that are known only when a macro is called, and the words that a plan uses on values.

A macro's body is `FROM query(<text>)`, and DuckDB works the text out from the arguments at each
call. While a macro is recorded, each argument is a `Symbol`, and such text is an ordinary string
with marks in it, so that it can pass through the templates. Every function here also takes plain
values, and then does what Python would.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn

from corrsql.engine.quoting import Quotable, literal

# In text: ⟦an expression that gives text⟧, and ⟪a condition⟫the text if it holds⫽if not⟭.
_MARK = re.compile(r"⟦(.*?)⟧|⟪(.*?)⟫|([⫽⟭])", re.DOTALL)
# In an expression: ‹a part that is worked out once for the whole call›.
SHARED = re.compile(r"‹([^‹›]*)›")
_ELEMENT = "corrsql_element"

# "name" is the user's own text, and "sql" is text that we wrote.
Kind = Literal["flag", "whole", "real", "name", "list", "sql", "none"]
_NONZERO, _AS_TEXT = "coalesce({} <> 0, FALSE)", "coalesce(CAST({} AS VARCHAR), 'NULL')"
_TRUTH = {"flag": "{}", "whole": _NONZERO, "real": _NONZERO, "list": "coalesce(len({}) > 0, FALSE)"}
_TEXT = {
    "flag": _AS_TEXT,
    "whole": _AS_TEXT,
    "real": "coalesce('CAST(''' || {} || ''' AS DOUBLE)', 'NULL')",
}
# Of two outcomes' kinds, the earlier can hold both.
_WIDEST_FIRST: list[Kind] = ["list", "name", "sql", "real", "whole", "flag", "none"]


@dataclass(frozen=True, eq=False, repr=False)
class Symbol(Quotable):
    kind: Kind
    # SQL expressions over the arguments: for the value, and for whether Python would call it true.
    value: str
    holds: str
    # The values that it can have, or for a list its elements, where those are few.
    choices: Sequence[Any] = ()
    # How it is written in the query, as marked text.
    text: str = ""

    @classmethod
    def of(cls, kind: Kind, value: str, choices: Sequence[Any] = ()) -> "Symbol":
        holds = _TRUTH.get(kind, "({} IS NOT NULL)").format(value)
        return cls(kind, value, holds, choices, f"⟦{_TEXT.get(kind, '{}').format(value)}⟧")

    def __bool__(self) -> NoReturn:
        raise TypeError("A macro's argument is not known yet. Use steps.branch, or pick.")

    def __str__(self) -> str:
        if self.kind == "list" or (self.kind == "name" and not self.choices):
            raise TypeError("The user's text enters SQL only through identifier or literal.")
        return self.text

    def __repr__(self) -> str:
        return self.as_literal()

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> Any:
        return Symbol.of("flag", f"({self.value} IS NOT DISTINCT FROM {_lifted(other).value})")

    def __gt__(self, other: object) -> Any:
        return Symbol.of("flag", f"coalesce({self.value} > {_lifted(other).value}, FALSE)")

    def __add__(self, other: object) -> "Symbol":
        return _lifted(f"({self} + {other})")

    def __sub__(self, other: object) -> "Symbol":
        return _lifted(f"({self} - {other})")

    def __mul__(self, other: object) -> "Symbol":
        return _lifted(f"(CAST({self} AS BIGINT) * {other})")

    def as_identifier(self) -> str:
        return self._quoted('"')

    def as_literal(self) -> str:
        if self.kind == "list":
            return f"[{each(self, literal)}]"
        return self._quoted("'") if self.kind == "name" else self.text

    def _quoted(self, mark: str) -> str:
        one, two = literal(mark), literal(mark * 2)
        return f"⟦({one} || replace({self.value}, {one}, {two}) || {one})⟧"


def as_expression(text: str) -> str:
    """The SQL expression whose value is this marked text."""
    # Each open condition has the pieces of its two texts.
    frames: list[tuple[str, list[list[str]]]] = [("", [[]])]
    parts = _MARK.split(text)
    for place in range(0, len(parts), 4):
        plain, computed, condition, mark = [*parts[place : place + 4], None, None, None][:4]
        pieces = frames[-1][1][-1]
        pieces += filter(None, [plain and literal(plain), computed])
        if condition:
            frames.append((condition, [[]]))
        elif mark == "⫽":
            frames[-1][1].append([])
        elif mark:
            condition, (yes, no) = frames.pop()
            frames[-1][1][-1].append(_either_of(condition, _joined(yes), _joined(no)))
    return _joined(frames[0][1][0])


def pick(condition: Any, yes: Any, no: Any = None) -> Any:
    """`yes if condition else no`."""
    if not isinstance(condition, Symbol):
        return yes if condition else no
    one, other = _lifted(yes), _lifted(no)
    kind = min(one.kind, other.kind, key=_WIDEST_FIRST.index)
    values = [
        as_expression(side.text) if kind == "sql" and side.kind != "none" else side.value
        for side in (one, other)
    ]
    is_free_text = any(side.kind == "name" and not side.choices for side in (one, other))
    return Symbol(
        kind,
        _either_of(condition.holds, *values),
        _either_of(condition.holds, one.holds, other.holds),
        [] if is_free_text else merged(one.choices, other.choices),
        f"⟪{condition.holds}⟫{one.text}⫽{other.text}⟭",
    )


def both(*conditions: Any) -> Any:
    return _connected("AND", conditions, decisive=False)


def either(*conditions: Any) -> Any:
    return _connected("OR", conditions, decisive=True)


def unless(condition: Any) -> Any:
    if not isinstance(condition, Symbol):
        return not condition
    return Symbol.of("flag", f"(NOT {condition.holds})")


def is_given(value: Any) -> Any:
    """`value is not None`."""
    if not isinstance(value, Symbol):
        return value is not None
    return Symbol.of("flag", f"({value.value} IS NOT NULL)")


def otherwise(value: Any, default: Any) -> Any:
    return pick(is_given(value), value, default)


def case(function: Callable[[Any], Any], choice: Any) -> Any:
    """`function(choice)`. For a symbol it is called on each value that the symbol can have."""
    if not isinstance(choice, Symbol):
        return function(choice)
    results = {one: _lifted(function(one)) for one in choice.choices}
    cases: dict[str, list[Any]] = {}
    for one, result in results.items():
        cases.setdefault(result.value, []).append(one)
    *others, commonest = sorted(cases, key=lambda value: len(cases[value]))
    subject = _shared(choice.value)
    tests = "".join(
        f"WHEN list_contains({literal(cases[value])}, {subject}) THEN {value} " for value in others
    )
    value = _shared(f"CASE {tests}ELSE {commonest} END" if others else commonest)
    kind = min((result.kind for result in results.values()), key=_WIDEST_FIRST.index)
    return Symbol.of(kind, value)


def each(names: Any, function: Callable[[Any], Any], separator: str = ", ") -> str:
    """A text for each element of a list, joined."""
    if not isinstance(names, Symbol):
        return separator.join(str(function(name)) for name in names)
    body = as_expression(str(function(Symbol.of("name", _ELEMENT, names.choices))))
    texts = f"list_transform({names.value}, lambda {_ELEMENT}: {body})"
    return f"⟦list_aggregate({texts}, 'string_agg', {literal(separator)})⟧"


def size(names: Any) -> Any:
    if not isinstance(names, Symbol):
        return len(names or ())
    return Symbol.of("whole", f"coalesce(len({names.value}), 0)")


def merged(*lists: Any) -> Any:
    """The elements of the lists, in order and without repeats. None is an empty list."""
    if not any(map(_is_symbolic, lists)):
        return list(dict.fromkeys(name for names in lists for name in names or ()))
    lifted = [_lifted(names) for names in lists]
    joined = f"list_concat({', '.join(names.value for names in lifted)})"
    first = "list_position(corrsql_list, corrsql_entry) = corrsql_place"
    kept = f"list_filter(corrsql_list, lambda corrsql_entry, corrsql_place: {first})"
    value = _shared(f"list_transform([{joined}], lambda corrsql_list: {kept})[1]")
    return Symbol.of("list", value, merged(*(names.choices for names in lifted)))


def first_shared(names: Any, others: Any) -> Any:
    """The first of the names that is among the others, in any letter case; or None."""
    if not _is_symbolic(others) and not (others and _is_symbolic(names)):
        folded = {other.casefold() for other in others}
        return next((name for name in names if name.casefold() in folded), None) if folded else None
    ours, theirs = _lifted(names), _lifted(others)
    among = f"list_transform({theirs.value}, lambda corrsql_other: lower(corrsql_other))"
    test = f"list_contains({among if _is_symbolic(others) else theirs.value}, lower(corrsql_name))"
    value = _shared(f"list_filter({ours.value}, lambda corrsql_name: {test})[1]")
    return Symbol.of("name", value, ours.choices)


def _lifted(value: Any) -> Symbol:
    if isinstance(value, Symbol):
        return value
    truth = literal(bool(value))
    if isinstance(value, list | tuple):
        elements = [_lifted(element) for element in value]
        listed = f"[{', '.join(element.value for element in elements)}]"
        return Symbol("list", listed, truth, merged(*(element.choices for element in elements)))
    if value is None or isinstance(value, int | float):
        kinds: dict[type, Kind] = {bool: "flag", int: "whole", float: "real"}
        return Symbol(kinds.get(type(value), "none"), literal(value), truth, (), literal(value))
    text = str(value)
    # A plain word may be one of an argument's choices.
    symbol = Symbol("sql", as_expression(text), truth, text=text)
    return replace(symbol, choices=[text]) if text.isidentifier() else symbol


def _is_symbolic(names: Any) -> bool:
    elements = names if isinstance(names, list | tuple) else [names]
    return any(isinstance(element, Symbol) for element in elements)


def _connected(word: str, conditions: Iterable[Any], *, decisive: bool) -> Any:
    open_ones = []
    for condition in conditions:
        if isinstance(condition, Symbol):
            open_ones.append(condition.holds)
        elif bool(condition) is decisive:
            return decisive
    return Symbol.of("flag", f"({f' {word} '.join(open_ones)})") if open_ones else not decisive


def _shared(expression: str) -> str:
    return expression if _ELEMENT in expression else f"‹{expression}›"


def _either_of(condition: str, yes: str, no: str) -> str:
    if yes == no:
        return yes
    if (yes, no) == ("TRUE", "FALSE"):
        return condition
    return f"CASE WHEN {condition} THEN {yes} ELSE {no} END"


def _joined(pieces: list[str]) -> str:
    return f"concat({', '.join(pieces)})" if len(pieces) > 1 else pieces[0] if pieces else "''"
