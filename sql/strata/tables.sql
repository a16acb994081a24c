{# The 2x2 tables behind a stratified result. #}
{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% from "transactions/lookup.sql" import has_side %}

{# In: some of a result's numbered rows, and the counts behind them. Out: each rule's 2x2 table in
   every stratum, also where it never occurs. #}
{% macro tables(rows, rules, counts, totals, labels, by, columns, size, measures) %}
WITH cells AS (
    SELECT rules.rule, totals.stratum, coalesce(joint.count, 0) AS count, coalesce(lhs.count, 0) AS lhs_count,
        coalesce(rhs.count, 0) AS rhs_count, totals.count AS n
    FROM (SELECT * FROM {{ rules }} WHERE rule IN (SELECT corrsql_rule FROM {{ rows }})) AS rules
    JOIN {{ totals }} AS totals ON totals.node = rules.total_node
{% for side in ("joint", "lhs", "rhs") %}
    LEFT JOIN {{ counts }} AS {{ side }} ON {{ side }}.node = rules.{{ side }}_node AND {{ side }}.stratum = totals.stratum
{% endfor %}
),
scored AS (
    SELECT *{% for measure in measures %}, {{ formulas[measure]() | trim }} AS {{ measure }}{% endfor %}

    FROM cells
)
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
{% for alias, name in columns.items() %}
    labels.{{ alias }} AS {{ name | identifier }},
{% endfor %}
{% if size %}
    scored.stratum & 4294967295 AS {{ size | identifier }},
{% endif %}
    scored.* EXCLUDE (rule, stratum)
FROM scored
JOIN {{ rows }} AS result ON result.corrsql_rule = scored.rule
JOIN {{ labels }} AS labels ON labels.stratum = scored.stratum{{ " >> 32" if size }}
ORDER BY scored.rule ASC, scored.stratum ASC
{% endmacro %}

{# In: a result's numbered rows, whose items are of this `type`. Out: the first ones, or those with these sides. #}
{% macro chosen(rows, sides, single, type, top) %}
SELECT *
FROM {{ rows }}
WHERE TRUE
{% for side, texts in sides.items() %}
    AND {{ has_side("[%s]" % side if single else side, texts, type) }}
{% endfor %}
ORDER BY corrsql_rule ASC
{% if top %}
LIMIT {{ top }}
{% endif %}
{% endmacro %}

{# In: the numbered tables that were saved with a result, and some of its rows. Out: those rows' tables. #}
{% macro saved(saved, rows, by) %}
SELECT saved.* EXCLUDE (corrsql_rule)
FROM {{ saved }} AS saved
SEMI JOIN {{ rows }} AS result ON result.lhs = saved.lhs AND result.rhs = saved.rhs
{% for column in by %}
    AND result.{{ column | identifier }} IS NOT DISTINCT FROM saved.{{ column | identifier }}
{% endfor %}
ORDER BY saved.corrsql_rule ASC
{% endmacro %}

{# In: a stratified result's numbered rows. Out: as many as have {{ budget }} tables between them,
   the confounded ones first. #}
{% macro within_budget(rows, rules, totals, budget) %}
WITH widths AS (SELECT node AS total_node, count(*) AS tables FROM {{ totals }} GROUP BY node),
needs AS (SELECT rule AS corrsql_rule, tables AS corrsql_tables FROM {{ rules }} AS rules JOIN widths USING (total_node))
SELECT result.*
FROM {{ rows }} AS result
JOIN needs USING (corrsql_rule)
QUALIFY sum(corrsql_tables) OVER (
    ORDER BY list_position(['reverses', 'vanishes', 'weakens'], verdict) ASC NULLS LAST, corrsql_rule ASC
) <= {{ budget }}
{% endmacro %}

{# Out: the nodes of the rules that have new places, by those. #}
{% macro renumbered(rules, places) %}
SELECT rules.* REPLACE (places.corrsql_place AS rule) FROM {{ rules }} AS rules JOIN {{ places }} AS places ON places.corrsql_rule = rules.rule
{% endmacro %}
