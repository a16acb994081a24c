{# A table macro, after its name. A lambda over a list of one element names a value: first the
   checked arguments, and then what is derived from them. #}
{% include "macros/signature.sql" %} AS TABLE
FROM query(list_transform([{
{% for parameter in parameters %}
    {{ parameter.name | literal }}: {{ parameter.reading }}{{ "," if not loop.last }}
{% endfor %}
}], lambda given: list_transform([{
{% for expression, name in query.derived.items() %}
    {{ name | literal }}: {{ expression }}{{ "," if not loop.last }}
{% else %}
    'nothing': NULL
{% endfor %}
}], lambda derived: CASE
{% for condition, reason in query.refusals.items() %}
    WHEN {{ condition }} THEN error({{ reason }})
{% endfor %}
    ELSE {{ text }}
END)[1])[1])
