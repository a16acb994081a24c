"""The verbs that mine by support: itemsets and rules."""

from dataclasses import replace
from typing import Any

from corrsql.analysis.lineage import apart_from_required, without_relatives
from corrsql.api.result import Result, result_of
from corrsql.arguments import (
    Names,
    as_list,
    fraction,
    one_of,
    optional_whole_number,
    side_items,
    whole_number,
)
from corrsql.errors import InputError
from corrsql.finishing.emptiness import why_nothing_is_frequent
from corrsql.finishing.ranking import Finish, finish_itemsets, finish_rules
from corrsql.measures import Measures, Scoring
from corrsql.mining.census import Threshold
from corrsql.mining.encoding import Focus, basket_lists, encode
from corrsql.mining.itemsets import ALGORITHMS, KINDS, mine
from corrsql.mining.limits import MAX_ITEMSETS, REMEDIES
from corrsql.mining.rules import RuleMaker, Sides
from corrsql.mining.tree import Goal
from corrsql.transactions.taxonomy import Levels
from corrsql.verbs.base import Verbs

_REMEDIES_FOR_ALL = f"{REMEDIES}, ask for kind='closed' or 'maximal'"


class FrequentVerbs(Verbs):
    def itemsets(
        self,
        min_support: float | None = None,
        *,
        min_count: int | None = None,
        max_len: int | None = None,
        kind: str = "all",
        contains: Any = None,
        algorithm: str = "auto",
        measures: Measures = None,
        sort: Measures = None,
        cc: float | None = None,
        top: int | None = None,
        by: Names = None,
        taxonomy: object = None,
        level: Levels = None,
        value: Names = None,
        max_itemsets: int = MAX_ITEMSETS,
    ) -> Result:
        """The frequent itemsets, most frequent first.

        With neither `min_support` nor `min_count`, an itemset needs 1% of the baskets and at
        least 3. `kind` is "all", "closed" or "maximal". `contains` lists items that every itemset
        must hold. A search for more than `max_itemsets` is refused with a `LimitError`.

        `by` mines each group of baskets on its own. `taxonomy` is a table from items to their
        categories, of which `level` picks the ones to mine. `value` names a column, or several to
        multiply, that is summed over an itemset's lines in the baskets that hold it.
        """
        threshold = Threshold.chosen(min_support, min_count)
        algorithm, kind = one_of("algorithm", algorithm, ALGORITHMS), one_of("kind", kind, KINDS)
        max_len = optional_whole_number("max_len", max_len)
        limit = whole_number("max_itemsets", max_itemsets)
        goal = Goal(kind, max_len, limit, _REMEDIES_FOR_ALL if kind == "all" else REMEDIES)
        scoring = Scoring.for_itemsets(measures, sort, cc, max_len=max_len)
        contains = as_list(contains)
        complete = kind == "all" and not contains
        finish = Finish("itemsets", scoring, optional_whole_number("top", top), complete)
        if max_len and len(contains) > max_len:
            raise InputError(f"max_len is {max_len}, but `contains` lists {len(contains)} items.")

        with self._engine.run() as run:
            census = self._census(run, threshold, by, taxonomy, level, value)
            scoring.warn_of_coincidences(census.least_count)
            focus = Focus(required=census.find(run, contains or None))
            focus = apart_from_required(run, census, focus)
            encoded = encode(run, census, focus)
            goal = replace(goal, narrow=without_relatives(run, encoded))
            found = mine(run, encoded, basket_lists(run, encoded), goal, algorithm)
            summary = census.summary(
                threshold.parameters
                | {"max_len": max_len, "kind": kind, "contains": list(map(str, contains))}
                | {"algorithm": algorithm, **scoring.parameters, "top": finish.top}
            )
            summary.levels = found.levels
            if not found.table.rows and found.levels[0].survivors:
                summary.notes.append(f"Every {kind} itemset is longer than max_len.")
            elif not found.table.rows:
                length = encoded.required_count or 1
                summary.notes.append(why_nothing_is_frequent(run, census, focus, length))
            output = finish_itemsets(run, encoded, found.table, finish, summary)
        return result_of(self._engine, output)

    def rules(
        self,
        min_support: float | None = None,
        *,
        min_count: int | None = None,
        min_confidence: float = 0,
        max_len: int | None = None,
        max_rhs: int | None = None,
        lhs: Any = None,
        rhs: Any = None,
        nonredundant: bool = False,
        algorithm: str = "auto",
        measures: Measures = None,
        sort: Measures = "likelihood_ratio",
        cc: float | None = None,
        top: int | None = None,
        alpha: float | None = None,
        correction: str | None = None,
        stratify: Names = None,
        by: Names = None,
        taxonomy: object = None,
        level: Levels = None,
        value: Names = None,
        max_itemsets: int = MAX_ITEMSETS,
    ) -> Result:
        """Association rules, best first by the measure `sort`.

        The thresholds, `by`, `taxonomy`, `level` and `value` are those of `itemsets`. `max_len`
        counts the items of both sides. `lhs` and `rhs` list the items allowed on that side.
        `nonredundant` drops a rule when one with fewer items on the left is at least as confident.
        `alpha` keeps only significant rules. `stratify` checks each rule for Simpson's paradox
        across some columns, or across "basket_size".
        """
        threshold = Threshold.chosen(min_support, min_count)
        algorithm = one_of("algorithm", algorithm, ALGORITHMS)
        min_confidence = fraction("min_confidence", min_confidence)
        max_len = optional_whole_number("max_len", max_len, least=2)
        max_rhs = optional_whole_number("max_rhs", max_rhs)
        goal = Goal("all", max_len, whole_number("max_itemsets", max_itemsets))
        scoring = Scoring.for_rules(measures, sort, cc, alpha=alpha, correction=correction)
        finish = Finish("rules", scoring, optional_whole_number("top", top))
        lhs, rhs = side_items(lhs), side_items(rhs)

        with self._engine.run() as run:
            census = self._census(run, threshold, by, taxonomy, level, value, stratify)
            scoring.warn_of_coincidences(census.least_count)
            sides = Sides(census.find(run, lhs), census.find(run, rhs))
            encoded = encode(run, census, sides.focus(run))
            goal = replace(goal, narrow=without_relatives(run, encoded))
            baskets = basket_lists(run, encoded)
            found = mine(run, encoded, baskets, goal, algorithm)
            summary = census.summary(
                threshold.parameters
                | {"min_confidence": min_confidence, "max_len": max_len, "max_rhs": max_rhs}
                | {"lhs": lhs and list(map(str, lhs)), "rhs": rhs and list(map(str, rhs))}
                | {"nonredundant": nonredundant or None, "algorithm": algorithm}
                | {**scoring.parameters, "top": finish.top}
            )
            summary.levels = found.levels
            maker = RuleMaker(run, encoded, baskets, found.table, sides, max_rhs)
            rules = maker.rules(min_confidence, goal.max_itemsets)
            if not rules.rows and (best := maker.best_confidence()) is not None:
                summary.notes.append(
                    f"No rule is confident enough: the best has {best:.3g}. Lower min_confidence."
                )
            elif not rules.rows:
                summary.notes.append(why_nothing_is_frequent(run, census, sides.focus(run), 2))
            if scoring.significance:
                items = run.view("mining/rules/sides", tally=census.tally, **vars(sides))
                rules = scoring.significance.keep_rules(run, rules, items, summary, max_rhs)
            if nonredundant:
                before, rules = rules.rows, maker.without_redundant(rules)
                summary.notes.append(f"Left out {before - rules.rows:,} redundant rules.")
            output = finish_rules(run, census, rules, maker.names, finish, summary)
        return result_of(self._engine, output)
