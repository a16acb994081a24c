{# Contingency tables, from which discovery takes its entropies and its tests of independence. #}
{% from "bias/macros.sql" import binned %}

{% macro encode(rows, variables) %}
-- The contingency table of all the variables, each coded from 0 up. NULL is a value.
-- In: rows (the variables, weight). Out: a code for each variable, and n.
WITH counted AS (
    SELECT
{% for variable in variables %}
{% if variable.cuts %}
        CAST({{ binned(variable.key, variable.cuts, range(variable.levels - 1) | list, variable.levels - 1) }}
            AS UTINYINT)
{% elif variable.commonest | length > 1 %}
        CASE
{% for text in variable.commonest %}
            WHEN {{ variable.key }} {{ "IS NULL" if text is none else "= " ~ text | literal }}
                THEN CAST({{ loop.index0 }} AS UTINYINT)
{% endfor %}
        END
{% else %}
        {{ variable.key }}
{% endif %}
            AS coded_{{ variable.key }},
{% endfor %}
        CAST(sum(weight) AS DOUBLE) AS n
    FROM {{ rows }}
    GROUP BY ALL
)
SELECT
{% for variable in variables %}
{% if variable.cuts or variable.commonest | length > 1 %}
    coded_{{ variable.key }} AS {{ variable.key }},
{% else %}
    CAST(dense_rank() OVER (ORDER BY coded_{{ variable.key }}) - 1 AS INTEGER) AS {{ variable.key }},
{% endif %}
{% endfor %}
    n
FROM counted
{% endmacro %}

{% macro totals(counts, variables) %}
-- The rows that a contingency table counts, and whether any holds a value that has no code.
SELECT sum(n) AS n, bool_or({% for variable in variables %}{{ variable.key }} IS NULL OR {% endfor %}FALSE) AS uncoded
FROM {{ counts }}
{% endmacro %}

{% macro marginal(counts, variables) %}
-- A smaller contingency table, for the tests that need only these variables.
SELECT {{ variables | join(", ", "key") }}, sum(n) AS n
FROM {{ counts }}
GROUP BY ALL
{% endmacro %}

{% macro entropies(sets) %}
-- The plug-in entropy, in nats, of each set of variables, and how many of its cells are filled.
-- In: for each set, a contingency table that holds it.
{% for counts, variables in sets %}
SELECT {{ loop.index0 }} AS position, ln(sum(n)) - sum(n * ln(n)) / sum(n) AS nats, count(*) AS cells
FROM (SELECT sum(n) AS n FROM {{ counts }} GROUP BY ({{ variables | join(", ", "key") }}))
{{ "UNION ALL" if not loop.last else "ORDER BY position" }}
{% endfor %}
{% endmacro %}

{% macro cells(tests) %}
-- The tables of many tests of x against y given other variables.
-- In: for each test, a contingency table that holds its variables. Out: test, stratum, x, y, n.
{% for counts, x, y, given, strides in tests %}
SELECT
    {{ loop.index0 }} AS test,
{% if strides is none %}
    dense_rank() OVER (ORDER BY {{ given | join(", ", "key") }}) AS stratum,
{% else %}
    CAST(0 AS BIGINT){% for variable in given %} + CAST({{ variable.key }} AS BIGINT) * {{ strides[loop.index0] }}
    {% endfor %} AS stratum,
{% endif %}
    CAST({{ x.key }} AS INTEGER) AS x,
    CAST({{ y.key }} AS INTEGER) AS y,
    sum(n) AS n
FROM {{ counts }}
GROUP BY {{ ([x, y] + given) | join(", ", "key") }}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}
