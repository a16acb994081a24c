-- The tables of many tests of x against y given other variables.
-- In: for each test, a contingency table that holds its variables. Out: test, stratum, x, y, n.
{% for counts, x, y, given, strides in tests %}
SELECT
    {{ loop.index0 }} AS test,
{% if strides is none %}
    dense_rank() OVER (ORDER BY {{ given | join(", ", "key") }}) AS stratum,
{% else %}
    CAST(0 AS BIGINT){% for variable in given %} + CAST({{ variable.key }} AS BIGINT) * {{ strides[loop.index0] }}{% endfor %} AS stratum,
{% endif %}
    CAST({{ x.key }} AS INTEGER) AS x,
    CAST({{ y.key }} AS INTEGER) AS y,
    sum(n) AS n
FROM {{ counts }}
GROUP BY {{ ([x, y] + given) | join(", ", "key") }}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
