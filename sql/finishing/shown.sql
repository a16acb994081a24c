{# The columns that stand before a result's items, and after them, from the table `ranked`. #}
{% macro groups(by) %}{% for column in by %}ranked.corrsql_group_{{ loop.index }} AS {{ column | identifier }}, {% endfor %}{% endmacro %}

{% macro figures(columns) %}{% for column in columns %}, ranked.{{ column | identifier }}{% endfor %}{% endmacro %}
