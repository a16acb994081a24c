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

{% macro groups(keys, texts) %}
-- The groups, numbered as the models know them.
SELECT known.grp, known.arm, 1 AS rate, {% for key in keys %}found.{{ key }}, {% endfor %}
FROM (SELECT DISTINCT {{ leading(keys) }}0 AS anything FROM corrsql_observed) AS found
JOIN (
    VALUES
{% for row in texts %}
    ({{ row | map("literal") | join(", ") }}){{ "," if not loop.last }}
{% endfor %}
) AS known (grp, arm{% for key in keys %}, {{ key }}{% endfor %}) ON TRUE
{% for key in keys %}
    AND CAST(found.{{ key }} AS VARCHAR) IS NOT DISTINCT FROM known.{{ key }}
{% endfor %}
{% endmacro %}

{% macro counted(is_trend) %}
(SELECT * FROM corrsql_observed WHERE weight > 0{{ " AND exposure IS NOT NULL" if is_trend }})
{% endmacro %}

{% macro named(keys, levels) %}
-- The adjusted figures by their groups' values. In: the name of each outcome's levels, if it has any.
{% for name in levels %}
SELECT
    {% for key in keys %}groups.{{ key }}, {% endfor %}{{ loop.index }} AS outcome_number,
{% if name %}
    found.average AS total, found.matched_share
FROM corrsql_groups AS groups
LEFT JOIN {{ name }} AS found ON found.grp = groups.grp AND found.arm = groups.arm
{% else %}
    CAST(NULL AS DOUBLE) AS total, 0e0 AS matched_share
FROM corrsql_groups AS groups
{% endif %}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro treated(reference) %}
coalesce(CAST(treatment AS VARCHAR), 'NULL') <> {{ reference | literal }}
{% endmacro %}

{% macro rewritten(observed, steps, keys, outcomes, least_share) %}
{#
Each group's adjusted figures, to run by itself in any DuckDB client.
In: `observed`, the query's own rows, and named `steps`, of which the last is corrsql_adjusted.
Nothing is indented, since that would change a constant that spans lines.
#}
WITH corrsql_observed AS {{ observed }},
{% for name, select in steps.items() %}
{{ name }} AS (
{{ select }}
){{ "," if not loop.last }}
{% endfor %}
SELECT
    {{ leading(keys) }}
{% for _ in outcomes %}
{% set enough = " AND matched_share >= %s" % least_share if least_share else "" %}
    max(total) FILTER (outcome_number = {{ loop.index }}{{ enough }})
        AS figure_{{ loop.index }}{{ "," if not loop.last }}
{% endfor %}
FROM corrsql_adjusted
{{ "GROUP BY " ~ keys | join(", ") if keys }}
{% endmacro %}

{# The user's own columns, from its groups as `queried` and from their `figures`. All are in the user's dialect. #}
{% macro presented(shown, queried, figures, keys, order, limits) %}
SELECT
{% for expression, heading in shown %}
    {{ expression }} AS {{ heading }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ "(%s) AS corrsql_queried\nLEFT JOIN " % queried if queried }}(
{{ figures }}
) AS corrsql_figures
{% if queried %}
    ON TRUE{% for key in keys %} AND corrsql_queried.corrsql_{{ key }} IS NOT DISTINCT FROM corrsql_figures.{{ key }}
{% endfor %}

{% endif %}
{{ "ORDER BY " ~ order | join(", ") if order }}
{{ limits | join(" ") }}
{% endmacro %}
