{# Whether the item called `name` may stand on each side, given the tables that list them, if any. #}
{% macro sides(left, right) -%}
{{ "name IN (SELECT name FROM %s)" % left if left else "TRUE" }} AS on_lhs,
    {{ "name IN (SELECT name FROM %s)" % right if right else "TRUE" }} AS on_rhs
{%- endmacro %}

{# The prefix of its column, if that is among those whose values are never a pair. #}
{% macro exclusive_column(prefixes) -%}
{{ "(SELECT prefix FROM %s WHERE starts_with(name, prefix))" % prefixes if prefixes else "CAST(NULL AS VARCHAR)" }} AS exclusive
{%- endmacro %}
