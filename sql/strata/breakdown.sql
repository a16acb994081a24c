{# The factors of each rule's lift, by name. #}

{# In: a result's numbered rows, and the `factors` of its rules. Out: the group, lhs, rhs, cause and factor; each
   rule's greatest factor first. #}
{% macro of_rules(rows, factors, by, names) %}
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
    factors.cause AS {{ names[0] }}, factors.factor AS {{ names[1] }}
FROM {{ rows }} AS result
JOIN {{ factors }} AS factors ON factors.rule = result.corrsql_rule
ORDER BY result.corrsql_rule ASC, round(factors.factor, 9) DESC, factors.place ASC
{% endmacro %}

{# Out: the factors of rules that were checked by one `cause`, or of which only the greatest was saved. #}
{% macro single(rows, cause, blamed) %}
SELECT corrsql_rule AS rule, 0 AS place, coalesce({{ "explained_by, " if blamed }}{{ cause | literal }}) AS cause,
    coalesce(lift / nullif(adjusted_lift, 0), 1) AS factor
FROM {{ rows }}
{% endmacro %}

{# In: numbered rules, and their breakdown. Out: rule, cause, factor. #}
{% macro by_rule(rules, breakdown, by, names) %}
SELECT result.corrsql_rule AS rule, factors.{{ names[0] }} AS cause, factors.{{ names[1] }} AS factor
FROM {{ rules }} AS result
JOIN {{ breakdown }} AS factors ON factors.lhs = result.lhs AND factors.rhs = result.rhs
{% for column in by %}
    AND factors.{{ column | identifier }} IS NOT DISTINCT FROM result.{{ column | identifier }}
{% endfor %}
{% endmacro %}

{% macro causes(factors) %}
SELECT DISTINCT cause FROM {{ factors }}
{% endmacro %}
