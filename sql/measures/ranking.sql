{# The one ranking: by merit, then for rules by confidence, then by the items as their names sort. #}

{% macro order(ties, table="") -%}
{{ table }}corrsql_merit DESC NULLS LAST{% for term in ties %}, {{ term.replace("$", table) }}{% endfor %}
{%- endmacro %}

{# The merit that a threshold stands for. Fisher's p is ranked by its log, which cannot underflow. #}
{% macro least_merit(threshold, better, negative, is_p) -%}
{% set given = threshold | literal %}
{% if is_p %}
-ln(greatest({{ given }}, 5e-324))
{%- elif better == "further" %}
abs({{ given }})
{%- else %}
{{ "-(%s)" % given if better == "lower" or negative else given }}
{%- endif %}
{%- endmacro %}

{# In: rows with corrsql_merit. Out: those that pass the threshold and are among the `top` of their group,
   and the best `per_item` of their left side; `in_order` if asked; with their group's columns, unless
   they are to stay `bare`. #}
{% macro best(rated, ranking, ties, groups, shape, in_order, bare) %}
{% set top, per_item, threshold, most = ranking.top, ranking.per_item, ranking.threshold, ranking.most %}
{% set family, places = "grp, lhs" if per_item else "grp", per_item or (shape.grouped and top) %}
WITH
{% if places %}
-- The merit of the last row to keep, so that only rows as good need sorting. It is NULL past 1,000 rows.
last_places AS (
    SELECT {{ family }}, max(corrsql_merit, least({{ places }}, 1000))[{{ places }}] AS corrsql_last_place
    FROM {{ rated }} GROUP BY {{ family }}
),
{% endif %}
passing AS (
    SELECT rated.*
    FROM {{ rated }} AS rated
{% if places %}
    JOIN last_places USING ({{ family }})
    WHERE (corrsql_last_place IS NULL OR corrsql_merit >= corrsql_last_place)
{% else %}
    WHERE TRUE
{% endif %}
{% if threshold is not none %}
        AND {{ "exp(-corrsql_merit) <= %s" % threshold | literal if ranking.is_a_p_value
            else "corrsql_merit >= %s" % ranking.least_merit }}
{% endif %}
{% if per_item %}
    QUALIFY row_number() OVER (PARTITION BY grp, lhs ORDER BY {{ order(ties) }}) <= {{ per_item }}
{% endif %}
)
SELECT *{{ " EXCLUDE (corrsql_merit)" if bare }}
FROM passing
{% if shape.grouped %}
{% if not bare %}
JOIN (SELECT grp, {{ shape.by | join(", ") }} FROM {{ groups }}) AS groups USING (grp)
{% endif %}
{% if top %}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY {{ order(ties) }}) <= {{ top }}
{% endif %}
{% endif %}
{% if in_order or (top and not shape.grouped) %}
ORDER BY {{ "grp ASC, " if shape.grouped }}{{ order(ties) }}
{% endif %}
{% if top and not shape.grouped %}
LIMIT {{ top }}
{% elif most %}
LIMIT {{ most }} + 1
{% endif %}
{% endmacro %}

{% macro fault(ranked, most) %}
SELECT concat(
    'More than ', format('{:,}', {{ most }}),
        ' rows qualify. Set top, a stricter threshold or a higher min_count, or raise max_itemsets.'
) AS fault
FROM {{ ranked }}
HAVING count(*) > {{ most }}
{% endmacro %}

{% macro largest_group(ranked) %}
SELECT max(size) FROM (SELECT count(*) AS size FROM {{ ranked }} GROUP BY grp) AS sizes
{% endmacro %}
