{# The 2x2 tables behind a stratified result. #}
{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% import "counting/cells.sql" as counting %}
{% from "transactions/lookup.sql" import has_side %}

{# In: some of a result's numbered rows, and the counts behind them. Out: for these `rules`, the 2x2 table in
   every stratum, also where it never occurs. Each stratum is named by the `columns` of its label, and by its `size`;
   or, if it is of one of some `candidates`, by text. #}
{% macro cells(rows, rules, tests, counts, totals, labels, columns, size, candidates) %}
WITH sided AS MATERIALIZED (
    SELECT rule, total_node, joint_node,
        CASE WHEN turned THEN longer_node ELSE shorter_node END AS lhs_node,
        CASE WHEN turned THEN shorter_node ELSE longer_node END AS rhs_node
    FROM {{ rules }} AS rules
    JOIN {{ tests }} AS tests USING (test)
    WHERE rule IN (SELECT corrsql_rule FROM {{ rows }})
),
wanted AS (
    SELECT sided.*, totals.stratum, totals.count AS n
    FROM sided
    JOIN {{ totals }} AS totals ON totals.node = sided.total_node
)
{% set others = "cells.stratum & 4294967295" %}
SELECT cells.rule AS corrsql_rule, cells.stratum AS corrsql_stratum,
{% if candidates %}
    {{ candidates | literal }}[{{ "labels.cause + 1" if candidates | length > 1 else 1 }}] AS candidate,
    concat_ws(', ', {{ "CAST(%s AS VARCHAR)" % (others if size else "NULL") }}{% for alias in columns %},
        coalesce(CAST(labels.{{ alias }} AS VARCHAR), 'NULL'){% endfor %}) AS stratum,
{% else %}
{% for alias, name in columns.items() %}
    labels.{{ alias }} AS {{ name | identifier }},
{% endfor %}
{% if size %}
    {{ others }} AS {{ size | identifier }},
{% endif %}
{% endif %}
    cells.count, cells.lhs_count, cells.rhs_count, cells.n
FROM ({{ counting.cells("wanted", "sided", counts) }}) AS cells
JOIN {{ labels }} AS labels ON labels.stratum = cells.stratum{{ " >> 32" if size }}
{% endmacro %}

{# In: those tables, and their rules' rows. Out: the tables with their rules' names and measures. #}
{% macro tables(cells, rows, by, measures) %}
WITH scored AS (
    SELECT *{% for measure in measures %}, {{ formulas[measure]() | trim }} AS {{ measure }}{% endfor %}

    FROM {{ cells }}
)
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
    scored.* EXCLUDE (corrsql_rule, corrsql_stratum)
FROM scored
JOIN {{ rows }} AS result ON result.corrsql_rule = scored.corrsql_rule
ORDER BY scored.corrsql_rule ASC, scored.corrsql_stratum ASC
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

{# Out: corrsql_rule, and how many tables it has. #}
{% macro needs(rules, tests, totals) %}
SELECT rule AS corrsql_rule, corrsql_tables
FROM {{ rules }} AS rules
JOIN {{ tests }} AS tests USING (test)
JOIN (SELECT node AS total_node, count(*) AS corrsql_tables FROM {{ totals }} GROUP BY node) AS widths
    USING (total_node)
{% endmacro %}

{# In: a stratified result's numbered rows, and their needs. Out: as many as have {{ budget }} tables
   between them, those with the `first` verdicts first. #}
{% macro within_budget(rows, needs, budget, first) %}
SELECT result.*
FROM {{ rows }} AS result
JOIN {{ needs }} AS needs USING (corrsql_rule)
QUALIFY sum(corrsql_tables) OVER (
    ORDER BY list_position({{ first | literal }}, verdict) ASC NULLS LAST, corrsql_rule ASC
) <= {{ budget }}
{% endmacro %}

{# Out: the nodes of the rules that have new places, by those. #}
{% macro renumbered(rules, places) %}
SELECT rules.* REPLACE (places.corrsql_place AS rule) FROM {{ rules }} AS rules
JOIN {{ places }} AS places ON places.corrsql_rule = rules.rule
{% endmacro %}
