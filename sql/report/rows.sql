{# A result's rows, as a screen, a page or a data frame takes them. #}

{# A column as a number, a boolean, text or a list of text: what any program can take. #}
{% macro plain(name, type, as_text=false) -%}
{% if type.endswith("[][]") and as_text -%}
array_to_string(list_transform({{ name | identifier }}, lambda step: '{' || array_to_string(step, ', ') || '}'), ' → ')
{%- elif type.endswith("]") -%}
CAST({{ name | identifier }} AS VARCHAR[]{{ "[]" if type.endswith("[][]") }})
{%- elif type == "INTERVAL" -%}
regexp_replace(CAST({{ name | identifier }} AS VARCHAR), '[.]\d+$', '')
{%- elif as_text -%}
CAST({{ name | identifier }} AS VARCHAR)
{%- elif type.startswith(("DOUBLE", "FLOAT", "DECIMAL")) -%}
CAST({{ name | identifier }} AS DOUBLE)
{%- elif type.endswith(("INT", "INTEGER", "BOOLEAN")) -%}
{{ name | identifier }}
{%- else -%}
CAST({{ name | identifier }} AS VARCHAR)
{%- endif %}
{%- endmacro %}

{# A result -> its rows from `start` on, or those with one of `verdicts`, in plain types. #}
{% macro first_rows(rows, columns, names, verdicts, start, limit) %}
SELECT
{% for name, type in columns.items() %}
    {{ plain(name, type, name in names) }} AS {{ name | identifier }},
{% endfor %}
{% if verdicts %}
FROM (SELECT *, row_number() OVER () AS corrsql_position FROM ({{ rows }}))
WHERE verdict IN {{ verdicts | literal }}
ORDER BY list_position({{ verdicts | literal }}, verdict), corrsql_position
LIMIT {{ limit }}
{% else %}
FROM (FROM ({{ rows }}) LIMIT {{ limit }} OFFSET {{ start }})
{% endif %}
{% endmacro %}

{# A SELECT -> the named columns, of which the `blank` ones only hold their place. #}
{% macro columns(rows, names, blank) %}
SELECT
{% for name in names %}
    {{ "FALSE AS " if name in blank else "" }}{{ name | identifier }},
{% endfor %}
FROM ({{ rows }})
{% endmacro %}

{# A result whose groups lie one after another -> where each of the first starts, and its size. #}
{% macro group_spans(rows, by, limit) %}
{% set group = by | map("identifier") | join(", ") %}
SELECT min(corrsql_position), count(*)
FROM (SELECT {{ group }}, row_number() OVER () - 1 AS corrsql_position FROM ({{ rows }}))
GROUP BY {{ group }}
ORDER BY 1
LIMIT {{ limit }}
{% endmacro %}

{# Stratified rules -> how many have each value of a column, the commonest first. #}
{% macro tally(table, column) %}
SELECT {{ column }}, count(*) AS rules
FROM {{ table }}
GROUP BY {{ column }}
ORDER BY rules DESC, {{ column }}
{% endmacro %}

{# Stratified rules -> the first that every stratum reverses without the verdict saying so, and how many there are. #}
{% macro unproven_reversal(rows, columns) %}
SELECT {{ plain("lhs", columns.lhs, true) }} AS lhs, {{ plain("rhs", columns.rhs, true) }} AS rhs,
    count(*) OVER () AS rules
FROM (SELECT *, row_number() OVER () AS corrsql_position FROM ({{ rows }}))
WHERE all_strata_reverse AND verdict <> 'reverses'
ORDER BY corrsql_position
LIMIT 1
{% endmacro %}

{# Pairs -> how many meet the `condition` of a signal, and how many are significant, if they are `marked`. #}
{% macro signals(table, condition, marked) %}
SELECT {{ "count(*) FILTER (WHERE %s)" % condition if condition else "NULL" }} AS signals,
    {{ "count(*) FILTER (WHERE significant)" if marked else 0 }} AS significant
FROM {{ table }}
{% endmacro %}
