"""The words of each kind of note."""

from collections.abc import Callable
from string import Formatter
from typing import Any

from corrsql.arguments import listing
from corrsql.notes import HIDDEN, Note, SavedNote
from corrsql.report.blocks import cell, counted

_CORRECTIONS = {
    "holm": "Holm's correction",
    "bonferroni": "Bonferroni's correction",
    "bh": "Benjamini and Hochberg's correction",
    "none": "no correction",
}
CAUSES = {"basket_size": "the baskets' size", "customer": "the same customers"}
_REASONS = {
    "chance": "could be chance",
    "habit": "could be chance once each customer counts as one",
    "few": "had too few customers",
    "shorter": "added nothing to a shorter rule",
    "unordered": "came about as often the other way round",
    "other_cause": "could be kept apart by another cause, such as the season",
    "mild": "keep apart only a little",
    "negligible": "had a negligible effect",
    "inconclusive": "could not be confirmed within the strata",
    "unchecked": "ranked too low to be checked",
    "unchecked_chance": "could be chance over all baskets, and were not checked",
}


def _large(number: float) -> str:
    return f"{number:,.0f}" if number < 1e15 else f"{number:.3g}"


def _by_length(tables: dict[int, float]) -> str:
    each = "; ".join(f"{_large(tables[length])} of {length} items" for length in tables)
    return f" ({each})" if len(tables) > 1 else ""


def _factor(number: float | None) -> str:
    return "nothing" if number is None else f"{number:,.1f}" if number > 0.99 else f"{number:.2g}"


def _source(causes: list[str]) -> str:
    return " and ".join(CAUSES.get(cause, cause) for cause in causes)


# A fact is written as Python would, or in one of these ways. `{fact:?yes|no}` chooses by its truth.
_WAYS: dict[str, Callable[[Any], str]] = {
    "quoted": listing,
    "commas": ", ".join,
    "and": " and ".join,
    "or": " or ".join,
    "items": lambda items: " and ".join(map(repr, items)),
    "cell": cell,
    "arguments": lambda given: ", ".join(f"{name}={given[name]!r}" for name in given),
    "among": lambda items: f" among the {items} commonest items" if items else "",
    "beat": lambda rows: f"{rows:,} beat{'s' * (rows == 1)}" if rows else "none beats",
    "some": lambda number: f"{number:,}" if number else "none",
    "sets": lambda number: counted(number, "set"),
    "pairs": lambda number: counted(number, "pair"),
    "hypotheses": lambda total: f"{_large(total)} hypothes{'i' if total == 1 else 'e'}s",
    "by_length": _by_length,
    "correction": _CORRECTIONS.__getitem__,
    "reasons": lambda n: "; ".join(f"{n[why]:,} {_REASONS[why]}" for why in _REASONS if why in n),
    "causes": lambda causes: ", ".join(f"{n:,} to {' and '.join(by)}" for by, n in causes),
    "factors": lambda factors: "".join(f"{_factor(n)} from {_source(by)}, " for by, n in factors),
    "factor": _factor,
    "fate": lambda verdict: "goes both ways" if verdict == "mixed" else verdict,
}

WORDING = {
    # Reading.
    "encoding": "{file} was read as {encoding}. If its letters look wrong, pass encoding=.",
    "separator": "{file} was split at {separator}. If that is wrong, pass separator=.",
    "nested_rows": "In {file}, each indented row was joined to the row that it stands under.",
    "basket_fields": "These columns stand on only some lines of a basket, and were taken for the "
    "whole basket's: {columns:quoted}. If one is its line's alone, fill its gaps in a SELECT.",
    "negative_quantities": "{column!r} is negative on {lines:,} of the lines, which count as "
    "purchases. If they are returns, pass where={condition!r}.",
    "placeholder": "The item {item!r}, on {lines:,} of the lines, may stand for no item. To leave "
    "it out, pass exclude={item!r}.",
    "skipped_rows": "These rows of {file} were not read as data: {rows:quoted}.",
    "empty_last_rows": "The {rows:,} empty rows at the end of {file} were not read as data.",
    "blank_baskets": "{baskets:,} of the baskets are rows with every cell empty.",
    "spmf_sequences": "Each of SPMF's sequences was read as one basket. For their order, call "
    "sequences.",
    "spmf_events": "Each line was read as a sequence's number, a time, a size and a basket.",
    "spmf_utilities": "SPMF's utilities were left out.",
    "columns_by_name": "The columns were taken by their names: {arguments:arguments}.",
    "cells_are_lists": "Each cell of {column!r} was read as a list of items.",
    "not_items": "These columns are not items: {columns:quoted}.",
    "not_record_items": "These columns hold ids, dates or free text, and are not items: "
    "{columns:quoted}.",
    "no_category": "The taxonomy gives no category to {missing:,} of the {items:,} items, such as "
    "{some:quoted}. They are mined as they are.",
    "renamed_categories": "A category that shares its name with an item or another level is "
    "written with its level, as in {some:quoted}.",
    "undated": "{baskets:,} of the baskets have no time, and are left out.",
    "counts_customers": "The counts are of customers, of whom there are {customers:,}.",
    "kept_sequences": "Kept the commonest {top:,}; raise top for more.",
    "anonymous": "{baskets:,} of them are baskets with no customer, which lower every support. To "
    "leave them out, pass where=.",
    "no_sequences": "No sequence that is long enough has {least:,} customers. Lower min_support or "
    "min_count, or widen the gaps.",
    "then_next": "The right side is in the same customer's next basket. Only the baskets that have "
    "a next one are counted.",
    "then_within": "The right side follows the left within {window}, for the same customer. Only "
    "the baskets with that much data after them are counted.",
    "then_unchecked": "Customers' tastes alone make items follow each other. To allow for them, "
    "pass stratify='auto'.",
    # What was kept.
    "kept_per_item": "Kept each item's best {top:,}; raise per_item for more.",
    "kept_of_found": "Kept the best {top:,}{grouped:? of each group|}, of {found:,} found.",
    "kept_top": "Kept the best {top:,}{grouped:? of each group|}; raise top for more.",
    "kept_by": "Kept the best {top:,} by {column}.",
    "kept_significant": "Kept what is significant by Fisher's test at alpha {alpha:g}, with "
    "{correction:correction} for {searched}.",
    "beat_chance": "Of the {rows:,} found, {beating:beat} chance at {alpha}, corrected for "
    "{searched}.",
    "hypotheses": "{total:hypotheses}{by_length:by_length}"
    "{grouped:? in all, each group on its own|}{by_customer:?, with the customer as the unit|}",
    "redundant": "Left out {rules:,} redundant rules.",
    "refined": "Refined from {rows:,} rows.",
    "threshold": "No threshold was given: {lowest:.6g} is the score of the {place}th best positive "
    "pair{too_few:?, or of the last where there are fewer|}.",
    "thresholds": "No threshold was given: each group's is the score of its {place}th best "
    "positive pair{too_few:?, or of the last where there are fewer|}, from {lowest:.6g} to "
    "{highest:.6g}.",
    "measure_refused": "{measure} is left out. {reason}",
    # Why there are no rows.
    "no_items": "No basket holds an item.",
    "none_contain": "No basket holds all of the items in `contains`.",
    "no_two_items": "No basket holds two items that could make a rule{among:among}. Is `basket` "
    "the right column?",
    "nothing_frequent": "Nothing is frequent enough: {best}{grouped:? of the group that comes "
    "nearest|}, {items:items}, has a count of {count:,} and a support of {support:.3g}. Lower "
    "min_support or min_count.",
    "commonest_item": "the commonest item",
    "commonest_pair": "the commonest pair{among:among}",
    "contained_itemset": "the itemset in `contains`",
    "none_confident": "No rule is confident enough: the best has {best:.3g}. Lower min_confidence.",
    "no_rule_left": "No rule is left. Loosen {limits:or}.",
    "no_pair_left": "No pair that meets {often} often than expected is left. Loosen {limits:or}.",
    "no_pairs": "No two items meet {often} often than expected. Is `basket` the right column?",
    "no_frequent_pairs": "No two items meet in {min_count:,} baskets, and more often than "
    "expected. Lower min_count.",
    "threshold_unreached": "No itemset that is in {min_count:,} baskets reaches the threshold. "
    "Leave threshold out to see the best scores, or lower min_count.",
    "none_so_long": "No {min_len} items are together in {min_count:,} baskets. Lower min_len.",
    "all_too_long": "Every {kind} itemset is longer than max_len.",
    "all_too_short": "No frequent itemset has {min_len} items. Lower min_len or min_support.",
    # Strata and findings.
    "tried": "Tried as causes: {columns:commas}{third:?, and a third item|}.",
    "nothing_tried": "{third:?Only a third item|Nothing} could be tried as a cause: neither the "
    "size nor a column parts the baskets into strata.",
    "not_labels": "Not tried, for holding prose or lists: {columns:commas}.",
    "untried_varies": "Not tried, for varying within a basket: {columns:commas}.",
    "untried_one_value": "Not tried, for having one value: {columns:commas}.",
    "untried_too_thin": "Not tried, since few baskets share a value: {columns:commas}.",
    "untried_levels": "Not tried, across the levels of a taxonomy: {columns:commas}. To allow for "
    "it, mine one level.",
    "untried_follow": "Not tried, for following from the items: {columns:commas}.",
    "untried_size_says_little": "Not tried, since sizes hardly differ or items are under six: "
    "{columns:commas}.",
    "dominant_customer": "One customer has {share:.0%} of the baskets, and counts as one. If that "
    "id stands for guests, make it NULL in a view, or true rules may be set aside.",
    "strata_saved": "The saved strata are those of {rules:,} rules: the confounded ones, then the "
    "best.",
    "sifted": "Of {sets:sets} of items in {least_count:,} or more baskets{longer}, {found:some} "
    "passed every test{best}. Chance is judged at 0.05, corrected for {searched}.",
    "substitutes": "Of {pairs:pairs} that the same customers buy{among:among}, {found:some} "
    "passed every test as substitutes{best}. Chance is judged at 0.05, corrected for {searched}.",
    "folded": "Folded into these families: {rules:,} more. To list every one, pass top=None.",
    "one_way_round": "Findings list a set of items one way round, and one rule for a family, so "
    "they offer little. For a table of partners, call findings with per_item=.",
    "excess": "excess is the number of baskets beyond what the causes lead one to expect."
    "{valued:? excess_value is the right side's value in those baskets.|} This describes the data, "
    "and is no forecast of what a promotion would bring.",
    "shortfall": "A negative excess is the number of shared baskets that are missing."
    "{valued:? excess_value puts the right side's usual value on each.|} This describes the data, "
    "and is no forecast of what dropping an item would cost.",
    "mostly_within": "{within:,} of the {rules:,} stay within one {category}. For those that "
    "cross from one to another, pass across={category!r}.",
    "longer_from": " ({least_count:,} or more for three items and up)",
    "the_best": "; these are the best {shown:,}",
    "set_aside": "Set aside: {sets:reasons}.",
    "confounders": "Fell to a confounder: {causes:causes}.",
    "tempting": "{lhs:cell} → {rhs:cell} {verdict:fate} by {cause:and}. Its lift is {lift:factor} "
    "overall: {factors:factors}{adjusted_lift:factor} left.",
    "signals_by_named_strata": "ic025, ebgm and its limits allow only for strata that are named "
    "columns.",
    "signals": "Signals by {name} ({condition}): {signals:,} of these {rows:,}"
    "{cut:?, and there may be more beyond the top|}. A signal is a reason to read the reports, and "
    "no proof of harm.",
    "stricter": "A second, stricter test allows for every pair that was searched, and {passing:,} "
    "of the {rows:,} pass it. One that does not may still be a signal by {name}.",
    "prior": "The prior, {prior}, was fitted to the {pairs:,} pairs that meet.",
    "priors": "Each group's prior was fitted to the {pairs:,} pairs that meet.",
    "rough_prior": "A prior from under {least} pairs is rough; prefer ic025.",
    # Using rules.
    "scored": "These are the rules found in {source}, in their order.",
    "groups_absent": "{rules:,} of them are of groups that have no baskets here.",
    "items_absent": "These baskets hold none of the rules' items, such as {item!r}. Check their "
    "spelling.",
    "commonest_of_the_rules": "The baskets that were mined cannot be counted again, so the "
    "commonest items are taken from among the rules' own.",
    "hidden_items": "One item was hidden in each of {baskets:,} baskets that have two or more.",
    "evaluated_as_mined": "These seem to be the baskets that were mined, which flatters the rules. "
    "Evaluate on others, such as a later week's.",
    "moving": "The {adjusted:?adjusted |}lift of {moving:,} of {rules:,} {kind} moves by more "
    "than chance (trend_p is at most 0.05).",
    "changes": "Since the run on {source}: {new:,} new, {gone:,} gone, {changed:,} changed, and "
    "{others:,} {tested:?with no sure change|unchanged}.",
    "runs_differ": "The runs differ in {parameters:commas}, which can make rules come and go.",
    "absences_inferred": (
        "Rules in only one run that could not be counted in the other's baskets: {rules:,}. Those "
        "are gone or changed, or an earlier version saved that run. Such a rule is listed only if "
        "luck cannot explain its absence."
    ),
    "unjudged": "{rules:,} of those are in one run only, and the other's baskets could not be "
    "counted again to see why. To test them, compare rules with their own score() on other "
    "baskets; alpha=None lists them.",
    # Scanning for paradoxes.
    "scanned": "Combinations of a treatment, an outcome and a covariate that were tried, in "
    "{rows:,} rows: {tried:,}. {found:?A reversal does not tell which figure is right. The "
    "adjusted one is fair if the covariate was settled before the treatment, and the naive one if "
    "it came after.|None surely reverses or vanishes.}",
    "nothing_to_scan": "Nothing was tried: that needs three quantities or columns of few values.",
    "shares_of": "An outcome of two values is the share in which: {values:commas}.",
    "not_scanned": "Not scanned, for having one value or too many: {columns:commas}.",
    "unverified": "Fainter suspects that were not verified: {suspects:,}. Raise top for more.",
    # Handing on.
    "values_withheld": "The values of {columns:commas} are not handed on, since they were not "
    "asked for by name and may tell of individuals.",
    "constants_withheld": (
        "The query's constants are not shown. To label an expression here, name it with AS."
    ),
    "notes_withheld": "Notes that an earlier corrsql saved, and that may quote the data, are not "
    "handed on: {notes:,}.",
}


class Hidden:
    """Stands for a private fact, however that would be written."""

    def __repr__(self) -> str:
        return HIDDEN


class _Words(Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> Any:
        return (
            sentence(value) if isinstance(value, Note) else super().convert_field(value, conversion)
        )

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Hidden):
            return repr(value)
        if format_spec.startswith("?"):
            return format_spec[1:].split("|")[not value]
        return _WAYS[format_spec](value) if format_spec in _WAYS else format(value, format_spec)


def sentence(note: Note) -> str:
    if isinstance(note, SavedNote):
        return str(note.facts["text"])
    return _Words().vformat(WORDING[note.kind], (), note.facts)


def sentences(notes: list[Note]) -> list[str]:
    """The notes in words. The one before the rules that were set aside leads up to them."""
    following = [each.kind for each in notes[1:]] + [None]
    return [
        sentence(note) + " The most tempting:" * ((note.kind, kind) == ("confounders", "tempting"))
        for note, kind in zip(notes, following, strict=False)
    ]
