-- In: a table. Out: which of the named columns hold no value.
SELECT list_filter([
{% for name in names %}
    CASE WHEN count({{ name | identifier }}) = 0 THEN {{ name | literal }} END{{ "," if not loop.last }}
{% endfor %}
], lambda found: found IS NOT NULL) AS names
FROM {{ source }}
