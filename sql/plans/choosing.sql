{# From judged rules to the findings that are listed. `order` is an `Order`, of plans/ordering.py. #}

{# What a rule stands by. For its evidence, that is minus the log of its p. #}
{% macro standing(order) -%}
{% if order.column %}{{ order.column | identifier }}
{%- elif order.by_measure %}corrsql_merit
{%- else %}corrsql_strength
{%- endif %}
{%- endmacro %}

{# Ties among p-values that underflow to 0 are broken by their logs, and then by the pooled table. #}
{% macro by_evidence(stratified) -%}
{{ "adjusted_p ASC, round(corrsql_strength, 6) DESC, " if stratified }}corrsql_merit DESC, corrsql_rule ASC
{%- endmacro %}

{# Out: the best rule of each set that passed, with its place; or with `per_item` each rule, and whether it is
   wanted. #}
{% macro found(judged, order, per_item) %}
{% set terms %}
{% if order.column or order.by_measure %}{{ standing(order) }} {{ "ASC" if order.ascending else "DESC" }} NULLS LAST,
{% endif %}
{{ by_evidence(order.stratified) }}
{% endset %}
SELECT * REPLACE (row_number() OVER (ORDER BY grp ASC, {{ terms }}) AS corrsql_place),
    {{ "row_number() OVER (PARTITION BY grp, lhs ORDER BY %s) <= %s" % (terms, per_item) if per_item else "TRUE" }}
        AS corrsql_wanted
FROM (
    SELECT *
    FROM {{ judged }}
    -- Pairs and longer sets may come from two searches, which number their sets apart.
    QUALIFY min(CASE WHEN corrsql_fate = 'found' THEN 1 ELSE 0 END) OVER (PARTITION BY lhs_length, itemset) = 1
{% if not per_item %}
        AND row_number() OVER (PARTITION BY lhs_length, itemset ORDER BY {{ terms }}) = 1
{% endif %}
) AS passed
{% endmacro %}

{# Out: the `top` of each group, among those that the `rounds` of folding kept. Each has its new place, and as
   corrsql_found its old one. #}
{% macro best(found, rounds, top) %}
SELECT * REPLACE (row_number() OVER (ORDER BY corrsql_found ASC) AS corrsql_place)
FROM (
    SELECT *, corrsql_place AS corrsql_found,
        row_number() OVER (PARTITION BY grp ORDER BY corrsql_place ASC) AS corrsql_rank
    FROM {{ found }}
    WHERE corrsql_wanted{{ " AND corrsql_place IN (SELECT place FROM %s WHERE is_kept)" % rounds if rounds }}
) AS kept
{% if top %}
WHERE corrsql_rank <= {{ top }}
{% endif %}
{% endmacro %}

{# Out: grp, and the `floor`: the standing of its last place, where the `top` is filled. #}
{% macro floors(best, order, top) %}
SELECT grp, {{ standing(order) }} AS floor FROM {{ best }} WHERE corrsql_rank = {{ top }}
{% endmacro %}

{# Out: how many rules were folded that would have been among the `top`: in all, and at `most` in one group; and
   whether the top `is_filled` all the same. #}
{% macro folded(found, best, top) %}
SELECT CAST(coalesce(sum(folded), 0) AS BIGINT) AS rules, CAST(coalesce(max(folded), 0) AS BIGINT) AS most,
    count(CASE WHEN folded > 0 AND listed < {{ top }} THEN 1 END) = 0 AS is_filled
FROM (
    SELECT count(*) - max(listed) AS folded, max(listed) AS listed
    FROM {{ found }} AS found
    JOIN (SELECT grp, count(*) AS listed, max(corrsql_found) AS last_place FROM {{ best }} GROUP BY grp) AS best
        ON best.grp = found.grp AND (listed < {{ top }} OR found.corrsql_place <= last_place)
    GROUP BY found.grp
) AS groups
{% endmacro %}

{% macro passed(judged) %}
SELECT * FROM {{ judged }} WHERE corrsql_fate = 'found'
{% endmacro %}
