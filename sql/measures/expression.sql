{# The formula called `name`. #}
{% import "measures/formulas.sql" as formulas with context %}
{{ formulas[name]() }}
