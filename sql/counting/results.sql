{# A finished result, as the rows that counting/rules.sql takes. #}

{% macro numbered(table, in_order) %}
SELECT row_number() OVER ({{ "" if in_order else "ORDER BY rowid" }}) AS corrsql_rule, * FROM {{ table }}
{% endmacro %}

{# In: numbered rules, and the groups of some baskets. Out: corrsql_rule, the sides, the group's
   columns, and its `grp` there, or NULL. Values are compared as text unless their types are `alike`. #}
{% macro placed(rows, groups, by, alike) %}
SELECT result.corrsql_rule, result.lhs AS corrsql_lhs, result.rhs AS corrsql_rhs,
    {% for alias, name in by.items() %}
        result.{{ name | identifier }} AS {{ alias }},
    {% endfor %}
    {{ "groups.grp" if by else "0" }} AS grp
FROM {{ rows }} AS result
{% for alias, name in by.items() %}
    {% set form = "%s" if alias in alike else "CAST(%s AS VARCHAR)" %}
{{ "LEFT JOIN %s AS groups ON" % groups if loop.first else "    AND" }}
    {{ form % ("result." ~ name | identifier) }} IS NOT DISTINCT FROM {{ form % ("groups." ~ alias) }}
{% endfor %}
{% endmacro %}
