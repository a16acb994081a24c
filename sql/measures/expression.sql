{# The formula called `name`. One of a 2x2 table is NULL for a single item. #}
{% macro expression(name, cc, negative, of_itemset, of_two) %}
{% import "measures/formulas.sql" as formulas with context %}
{{ "CASE WHEN length = 2 THEN %s END" % formulas[name]() if of_itemset and of_two else formulas[name]() }}
{% endmacro %}
