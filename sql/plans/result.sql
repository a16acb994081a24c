{# From ranked rows to the result: the names go back in, and the public columns come out. #}
{% from "measures/ranking.sql" import order %}

{% macro named_itemsets(ranked, sets, dictionary) %}
SELECT ranked.*, {{ sets.names("ranked.members") }} AS corrsql_itemset FROM {{ ranked }} AS ranked, {{ dictionary }} AS dictionary
{% endmacro %}

{# In: rules or pairs, and the `name` of each `member` that a side can be. Looking them up `by_place`
   in one list keeps the rows in order, and a join does not. #}
{% macro named_rules(ranked, names, by_place) %}
{% if by_place %}
SELECT ranked.*, corrsql_names[ranked.lhs] AS corrsql_lhs, corrsql_names[ranked.rhs] AS corrsql_rhs
FROM {{ ranked }} AS ranked, (SELECT list(name ORDER BY member ASC) AS corrsql_names FROM {{ names }}) AS dictionary
{% else %}
WITH names AS MATERIALIZED (SELECT * FROM {{ names }} WHERE member IN (SELECT unnest([lhs, rhs]) FROM {{ ranked }}))
SELECT ranked.*, one.name AS corrsql_lhs, other.name AS corrsql_rhs
FROM {{ ranked }} AS ranked
JOIN names AS one ON one.member = ranked.lhs
JOIN names AS other ON other.member = ranked.rhs
{% endif %}
{% endmacro %}

{# Out: the rows with their places as corrsql_rule. With no `ties` to break, they are in order. #}
{% macro numbered(rows, ties) %}
SELECT row_number() OVER ({{ "ORDER BY grp ASC, %s" % order(ties) if ties }}) AS corrsql_rule, * FROM {{ rows }}
{% endmacro %}

{# Out: the result, in order, with the `values` and `checks` of its numbered rows if it has any. #}
{% macro public(rows, group_columns, sides, columns, values, checks, ties) %}
SELECT {{ group_columns }}{% for side in sides %}result.corrsql_{{ side }} AS {{ side }}, {% endfor %}

    {% call(column) each(columns, ", ") %}result.{{ column | identifier }}{% endcall %}

{% if values %}
    , coalesce(amounts.value, 0) AS value
{% endif %}
{% if checks %}
    , checks.* EXCLUDE (rule)
{% endif %}
FROM {{ rows }} AS result
{% if values %}
LEFT JOIN {{ values }} AS amounts ON amounts.rule = result.corrsql_rule
{% endif %}
{% if checks %}
LEFT JOIN {{ checks }} AS checks ON checks.rule = result.corrsql_rule
{% endif %}
{% if values or checks %}
ORDER BY result.corrsql_rule ASC
{% elif ties %}
ORDER BY result.grp ASC, {{ order(ties, "result.") }}
{% endif %}
{% endmacro %}
