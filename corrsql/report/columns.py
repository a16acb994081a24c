"""What each column means, for whoever meets it in a page or a SQL client."""

from corrsql.measures.registry import MEASURES, SHRUNK

RUN_COLUMNS = {
    "name": "The saved result, and the name of its main table.",
    "kind": "The verb that made it.",
    "source": "The table, file or query that was mined.",
    "n": "The number of baskets.",
    "items": "The number of different items.",
    "rows_left_out": "The source's rows that had no basket id.",
    "result_rows": "The number of rows saved.",
    "parameters": "The arguments in force, as a JSON object.",
    "notes": "What was cut or assumed, as a JSON array of sentences.",
    "levels": "Each pass of the search, as JSON.",
    "seconds": "How long the search took.",
    "saved_at": "When the result was saved, in UTC.",
    "corrsql_version": "The corrsql that saved it.",
    "duckdb_version": "The DuckDB that saved it.",
    "format_version": "The version of this layout of tables.",
    "layout": "The result's tables and columns, as JSON, from which corrsql reads it back.",
    "statements": "The SQL that made it, as a JSON array. Published only with include_sql.",
}

_RESULT_COLUMNS = {
    "id": "The same for the same rule or itemset in every run and group. Joins to the items.",
    "side": "Where the item stands: lhs, rhs or itemset.",
    "item": "One item, as it is in the source.",
    "itemset": "The items.",
    "sequence": "The steps in order, each with the items of one basket. Its count is of customers.",
    "median_time": "From the first step to the last, in each customer's quickest occurrence.",
    "lhs": "The items on the left: the 'if'.",
    "rhs": "The items on the right: the 'then'.",
    "length": "The number of items.",
    "count": "The baskets that hold all the items.",
    "lhs_count": "The baskets that hold the left side.",
    "rhs_count": "The baskets that hold the right side.",
    "n": "The number of baskets.",
    "expected": "The count that independent items would have.",
    "value": "The sum of the value column over these items, in the baskets that hold them all.",
    "customers": "The different customers with a basket of all the items; for substitutes, the "
    "returning customers who bought both, on any trips.",
    "significant": "Whether the row beats chance at 0.05, corrected for all that was searched.",
    "corrected_p": "Fisher's p, corrected for the number of hypotheses searched.",
    "change": "Whether the rule is new, gone or changed since the earlier run.",
    "change_p": "Whether the rule differs between the runs by chance, corrected for all the rules.",
    "period": "The first day of the period.",
    "trend_p": "Whether the rule's lift moves by chance, corrected for the number of rules.",
    "hit_rate": "The share of the hidden items that were recommended.",
    "coverage": "The share of the baskets that got any recommendation.",
    "adjusted_lift": "The lift among like baskets: the count over what the causes predict.",
    "adjusted_odds_ratio": "The odds ratio among like baskets (Mantel-Haenszel); 1 is no link.",
    "adjusted_odds_ratio_low": "The lower 95% limit of the adjusted odds ratio.",
    "adjusted_odds_ratio_high": "The upper 95% limit of the adjusted odds ratio.",
    "adjusted_p": "The test of association within the strata, not corrected for the search.",
    "homogeneity_p": "The Breslow-Day test: a small value means that the strata differ.",
    "strata": "The strata in which each side is both present and absent.",
    "strata_positive": "The strata in which the sides go together.",
    "strata_negative": "The strata in which the sides avoid each other.",
    "all_strata_reverse": "Whether every stratum leans against the pooled table.",
    "verdict": "What becomes of the rule within the strata, such as holds, vanishes or reverses.",
    "explained_by": "The cause that accounts for most of a confounded rule.",
    "adjusted_lift_low": "The lower 95% limit of the adjusted lift.",
    "excess": "The baskets beyond those that the causes lead one to expect. It is no forecast.",
    "excess_value": "The excess, times the right side's mean value in the rule's baskets; for "
    "substitutes, in any.",
    "family": "The rule's items, and those that all go with them; or for substitutes, stand in.",
    "label": "The names of the items.",
    "lhs_label": "The names of the items on the left.",
    "rhs_label": "The names of the items on the right.",
    "family_label": "The names of the family's items.",
    "item_label": "The name of the item.",
    "cause": "A column, a period, basket_size, the customer or a third item.",
    "factor": "What this cause multiplies the lift by. The lift is adjusted_lift times them all.",
}
_OF_A_COMPARISON = ("precision_at_k", "mean_average_precision", "best")


def column_comment(name: str) -> str | None:
    measure = MEASURES.get(name) or SHRUNK.get(name)
    return measure.description if measure else _RESULT_COLUMNS.get(name)


def is_a_result_column(name: str) -> bool:
    derived = ("old_", "new_", "overlap_")
    return bool(column_comment(name)) or name.startswith(derived) or name in _OF_A_COMPARISON
