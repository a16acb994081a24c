"""The public tables' own columns. A grouping column with one of these names is given a suffix."""

OWN_COLUMNS = {
    "averages": "outcome naive total direct matched_share effective_n",
    "effects": "outcome kind difference low high p matched_share "
    "ratio ratio_low ratio_high e_value",
    "balance": "p balanced",
    "covariate_balance": "covariate before after",
    "breakdown": "outcome covariate value mix rate",
    "responsibility": "covariate responsibility",
    "explanations": "covariate treatment outcome value rank outcome_name",
}
