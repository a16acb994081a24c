"""A source read as baskets of items, and the verbs that mine it."""

import time
import weakref
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from corrsql import option, parameters
from corrsql.analysis.comparing import compare, true_itemsets
from corrsql.api.guide import ADVISED
from corrsql.api.outputs import delivered
from corrsql.api.result import Result
from corrsql.api.rules import Rules
from corrsql.arguments import item_texts, optional_whole_number, refuse_unknown, strict
from corrsql.engine import Engine, Output, Run
from corrsql.engine.memory import Memory
from corrsql.errors import InputError, LimitError
from corrsql.measures.scoring import each_measure
from corrsql.notes import Name, Note, Public
from corrsql.plans import correlated, findings, fully_correlated, itemsets, pairs, rules, sequences
from corrsql.sources import BasketSource
from corrsql.transactions.labels import as_codes
from corrsql.transactions.lines import Lines, read_lines
from corrsql.transactions.sequels import with_sequels
from corrsql.transactions.taxonomy import Taxonomy, read_taxonomy

_P = ParamSpec("_P")
_Given = TypeVar("_Given", bound=parameters.Mining)
_Result = TypeVar("_Result", bound=Result)


def _lines(
    run: Run, source: BasketSource, given: parameters.Mining, memory: Memory | None
) -> Lines:
    categories: dict[str, str | Taxonomy] = {}
    columns, level = {name.casefold() for name in source.source.columns}, given.level
    for name in ("across", "within"):
        if (named := getattr(given, name, None)) is None:
            continue
        run.report(**{name: named})
        if given.taxonomy is None or str(named).casefold() in columns:
            categories[name] = source.resolve(named)
        elif of_level := read_taxonomy(run, source, given.taxonomy, named):
            # The taxonomy is there for its categories, so by default the items are mined.
            categories[name], level = of_level, given.level or [0]
        else:
            raise InputError(f"{name} must name a level above the items, not {named!r}.")
    taxonomy = read_taxonomy(run, source, given.taxonomy, level)
    stratify = getattr(given, "stratify", None)
    lines = read_lines(run, source, given.by, taxonomy, stratify, given.value, categories, memory)
    then = getattr(given, "then", None)
    return lines if then is None else with_sequels(run, lines, then)


def _by_codes(run: Run, lines: Lines, given: _Given) -> _Given:
    """The arguments, with the items that they name by their labels."""
    listing = [name for name in ("lhs", "rhs", "contains") if getattr(given, name, None)]
    coded = {name: as_codes(run, lines.labels, getattr(given, name)) for name in listing}
    run.report(**{name: item_texts(items) for name, items in coded.items()})
    return replace(given, **coded)


def _verb(
    table: Callable[_P, _Given],
    plan: Callable[[Run, Lines, _Given], Output],
    result: type[_Result],
) -> Callable[Concatenate["Baskets", _P], _Result]:
    """The method that takes the parameters in `table`, and runs the plan."""

    def verb(self: "Baskets", /, *values: _P.args, **named: _P.kwargs) -> _Result:
        given, source = option.checked(table(*values, **named)), self.source
        source = source.in_steps() if isinstance(given, parameters.Sequences) else source
        memory = self.memory if source is self.source else None
        with self.engine.run() as run:
            run.most_rows = max(run.most_rows, getattr(given, "max_itemsets", 0))
            run.report(where=source.where, weight=source.weight, **option.reported(given))
            lines = _lines(run, source, given, memory)
            given = _by_codes(run, lines, given)
            return result(self.engine, delivered(run, plan(run, lines, given), lines))

    verb.__name__ = plan.__module__.rpartition(".")[2]
    verb.__qualname__, verb.__doc__ = f"Baskets.{verb.__name__}", option.described(table)
    vars(verb)["__signature__"] = option.signature(table, "self").replace(return_annotation=result)
    return strict(verb)


class Baskets:
    """Made by `Database.baskets`. A table is read afresh by each verb, until `cache`."""

    def __init__(self, engine: Engine, source: BasketSource) -> None:
        self.engine = engine
        self.source = source
        self.memory: Memory | None = None
        if source.is_a_copy:
            self._remember()

    @strict
    def cache(self) -> Self:
        """Read the source once, now. Later verbs answer from that copy, and share their work."""
        with self.engine.run() as run:
            earlier, self.source = self.source, self.source.snapshot(run)
        if self.source is not earlier:
            self._remember()
        return self

    def _remember(self) -> None:
        self.memory = Memory()
        weakref.finalize(self, self.memory.clear)

    findings = _verb(parameters.Findings, findings.plan, Rules)
    itemsets = _verb(parameters.Itemsets, itemsets.plan, Result)
    sequences = _verb(parameters.Sequences, sequences.plan, Result)
    rules = _verb(parameters.Rules, rules.plan, Rules)
    pairs = _verb(parameters.Pairs, pairs.plan, Rules)
    correlated = _verb(parameters.Correlated, correlated.plan, Result)
    fully_correlated = _verb(parameters.FullyCorrelated, fully_correlated.plan, Result)

    def compare_measures(
        self,
        measures: parameters.Measures = None,
        *,
        top: int = option.DEFAULT_TOP,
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
        # The searches of one call share their work, whatever the source.
        shared = self if self.memory else Baskets(self.engine, self.source)
        if not shared.memory:
            shared._remember()  # noqa: SLF001
        search: Callable[..., Result] = (
            partial(shared.pairs, lhs=lhs, rhs=rhs)
            if of_pairs
            else partial(shared.correlated, max_len=max_len)
        )
        refuse_unknown(options, self.compare_measures, self.pairs if of_pairs else self.correlated)
        with self.engine.run() as run:
            known = None if truth is None else true_itemsets(run, truth)
            top = known.rows if known and top is option.DEFAULT_TOP else top and int(top)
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
        common = {k: v for k, v in first.record.recipe.items() if k != "measure"}
        record = replace(
            first.record,
            recipe=common,
            notes=[
                Note("measure_refused", measure=Name(name), reason=Public(why))
                for name, why in refusals.items()
            ],
            levels=[],
            seconds=time.perf_counter() - started,
        )
        statements = [step for output in outputs.values() for step in output.statements]
        output = Output("table", table, record, first.by, statements=statements + run.statements)
        return Result(self.engine, output)

    def __repr__(self) -> str:
        source = self.source
        return f"Baskets({source.source.label!r}, basket={source.basket}, item={source.item})"
