{# The user's query, rewritten to give the adjusted averages. #}
{% from "bias/macros.sql" import leading, matched %}

{% macro by_outcome(rows, carried, outcomes, covariates) %}
{# The rows once for each outcome, which `outcome_number` counts from 1. #}
{% for each in outcomes %}
SELECT
    {{ leading(carried) }}{{ loop.index }} AS outcome_number, {{ each.key }} AS outcome, weight,
{% for covariate in covariates %}
    {{ matched(covariate, covariate.key) }} AS covariate_{{ loop.index }},
{% endfor %}
FROM {{ rows }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
{% endmacro %}

{% macro rewritten(observed, by_outcome, adjusted, shown, order) %}
{#
The user's query with its averages adjusted, to run by itself in any DuckDB client.
In: `observed`, the query's own rows; `by_outcome` and `adjusted`, which read the CTE before them.
The user's text is not indented, since that would change a constant that spans lines.
#}
WITH corrsql_observed AS {{ observed }},
corrsql_outcomes AS (
{{ by_outcome | indent(4, first=True) }}
),
corrsql_adjusted AS (
{{ adjusted | indent(4, first=True) }}
)
SELECT
{% for heading, key, number in shown %}
    {{ "max(total) FILTER (outcome_number = %d)" % number if number else key }} AS {{ heading | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM corrsql_adjusted
GROUP BY ALL
ORDER BY {{ order | join(", ") }}
{% endmacro %}
