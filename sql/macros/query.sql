{# The parts of a table macro's body: FROM query(<a text that is worked out from the arguments>). #}

{% macro cte(name, view, stored, first) %}
{{ "," if not first }}{{ name }} AS {{ "NOT " if not stored }}MATERIALIZED {{ view }}
{% endmacro %}

{% macro query(ctes, result) %}
WITH {{ ctes }}SELECT * FROM {{ result }}
{% endmacro %}

{# Out: the rows, or else an error, before any step can read them. #}
{% macro checked(rows, faults) %}
SELECT * FROM {{ rows }} WHERE (SELECT CASE WHEN count(*) = 0 THEN TRUE ELSE error(min(fault)) END FROM {{ faults }})
{% endmacro %}

{# A macro cannot change a setting, and the two that it cannot overrule would change its rows. #}
{% macro outcome(refusals, text) %}
CASE
    WHEN current_setting('default_collation') <> '' OR NOT current_setting('ieee_floating_point_ops')
    THEN error('corrsql''s macros need default_collation and ieee_floating_point_ops at their defaults. RESET them.')
{% for condition, reason in refusals %}
    WHEN {{ condition }} THEN error({{ reason }})
{% endfor %}
    ELSE {{ text }}
END
{% endmacro %}

{# A lambda over a list of one element names a value: `given` has the checked arguments, and gains,
   layer by layer, what is worked out from them once. DuckDB binds a lambda's body twice, so the
   lambdas follow one another, and none lies in another's body. #}
{% macro body(arguments, layers, outcome) %}
FROM query({{ "list_transform(" * (layers | length + 1) }}[{
{% for name, expression in arguments %}
    {{ name | literal }}: {{ expression }}{{ "," if not loop.last }}
{% endfor %}
}],
{% for layer in layers %}
lambda given: struct_concat(given, { {% for expression, name in layer.items() %}
    {{ ", " if not loop.first }}'{{ name }}': {{ expression }}{% endfor %} })),
{% endfor %}
lambda given: {{ outcome }})[1])
{% endmacro %}
