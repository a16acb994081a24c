{# From ranked rows to the result: the names go back in, and the public columns come out. #}
{% from "measures/ranking.sql" import order %}

{% macro named_itemsets(ranked, sets, dictionary) %}
SELECT ranked.*, {{ sets.names("ranked.members") }} AS corrsql_itemset
FROM {{ ranked }} AS ranked, {{ dictionary }} AS dictionary
{% endmacro %}

{# In: rules or pairs, and the `name` of each `member` that a side can be. Looking them up `by_place`
   in one list keeps the rows in order, and a join does not. If `late`, the sides stay numbers. #}
{% macro named_rules(ranked, sides, names, by_place, late) %}
{% if late %}
SELECT *, lhs AS corrsql_lhs, rhs AS corrsql_rhs FROM {{ ranked }} AS ranked
{% elif by_place %}
SELECT ranked.*, corrsql_names[ranked.lhs] AS corrsql_lhs, corrsql_names[ranked.rhs] AS corrsql_rhs
FROM {{ ranked }} AS ranked, ({{ dictionary(names) }}) AS dictionary
{% else %}
WITH names AS MATERIALIZED (SELECT * FROM {{ names }} WHERE member IN (SELECT unnest([lhs, rhs]) FROM {{ sides }}))
SELECT ranked.*, one.name AS corrsql_lhs, other.name AS corrsql_rhs
FROM {{ ranked }} AS ranked
JOIN names AS one ON one.member = ranked.lhs
JOIN names AS other ON other.member = ranked.rhs
{% endif %}
{% endmacro %}

{% macro dictionary(names) %}SELECT list(name ORDER BY member ASC) AS corrsql_names FROM {{ names }}{% endmacro %}

{% macro with_names(rows, dictionary, ordered=false) %}
SELECT result.* REPLACE (corrsql_names[result.lhs] AS lhs, corrsql_names[result.rhs] AS rhs)
FROM {{ rows }} AS result, {{ dictionary }} AS dictionary{{ " ORDER BY result.rowid ASC" if ordered }}
{% endmacro %}

{# Out: the rows with their places as corrsql_rule, `after` so many. With no `ties` to break, they are in order. #}
{% macro numbered(rows, ties, after) %}
SELECT {{ after }} + row_number() OVER ({{ "ORDER BY grp ASC, %s" % order(ties) if ties }}) AS corrsql_rule, *
FROM {{ rows }}
{% endmacro %}

{# Out: the numbered rows with their places, and any `checks`. #}
{% macro with_checks(rows, checks) %}
SELECT result.*{{ ", checks.* EXCLUDE (rule)" if checks }}, result.corrsql_rule AS corrsql_place
FROM {{ rows }} AS result
{% if checks %}
LEFT JOIN {{ checks }} AS checks ON checks.rule = result.corrsql_rule
{% endif %}
{% endmacro %}

{# Out: the rows with their values. If they are `checked`, each excess basket is worth what the right side is in the
   rule's own. Substitutes have too few of those, and take its `usual` value. #}
{% macro with_values(rows, values, checked, usual) %}
SELECT result.*, coalesce(amounts.value, 0) AS value
{% if checked %}
    , excess * {{ "usual.mean" if usual else "amounts.rhs_value / nullif(result.count, 0)" }} AS excess_value
{% endif %}
FROM {{ rows }} AS result
{% if usual %}
LEFT JOIN {{ usual }} AS usual ON usual.grp = result.grp AND usual.name = result.corrsql_rhs[1]
{% endif %}
LEFT JOIN {{ values }} AS amounts ON amounts.rule = result.corrsql_rule
{% endmacro %}

{# Out: the `top` rows of each group by one of their columns, with their new places. #}
{% macro sorted(rows, column, ascending, top) %}
{% set order = "%s %s NULLS LAST, corrsql_rule ASC" % (column | identifier, "ASC" if ascending else "DESC") %}
SELECT * REPLACE (row_number() OVER (ORDER BY grp ASC, {{ order }}) AS corrsql_place)
FROM (SELECT * FROM
    {{ rows }}{{ " QUALIFY row_number() OVER (PARTITION BY grp ORDER BY %s) <= %s" % (order, top) if top }}) AS best
{% endmacro %}

{# Out: the result, in order: that of the rows' places if they are `placed`, or else that of the ranking. #}
{% macro public(rows, group_columns, sides, columns, placed, ties) %}
SELECT {{ group_columns }}{% for side in sides %}result.corrsql_{{ side }} AS {{ side }}, {% endfor %}

    {% call(column) each(columns, ", ") %}result.{{ column | identifier }}{% endcall %}

FROM {{ rows }} AS result
{% if placed %}
ORDER BY result.corrsql_place ASC
{% elif ties %}
ORDER BY result.grp ASC, {{ order(ties, "result.") }}
{% endif %}
{% endmacro %}

{% macro design_effects(rows, group_columns) %}
SELECT {{ group_columns }}result.corrsql_lhs AS lhs, result.corrsql_rhs AS rhs, corrsql_design_effect AS clustering
FROM {{ rows }} AS result
{% endmacro %}
