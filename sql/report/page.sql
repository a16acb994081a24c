{# A result as its page holds it: each column as one piece of JSON. #}
{% from "report/rows.sql" import plain %}
{% from "storage/saving.sql" import id %}

{# In: a result's numbered rows. Out: the first ones, numbered from 0 as corrsql_row. With `folding`,
   corrsql_finding is the first row with the same `folding` columns and the same items. A link names a row by its
   corrsql_key: the id of its `sides`, a hash of the columns `naming` its group, stratum or period, and its
   number among the rows that share those, as the rows of a breakdown do. #}
{% macro listed(rows, limit, folding, single, sides, naming, may_repeat) %}
SELECT *
{% if sides %}
{% set shared %}
    {{ id(sides) }}
    {% if naming %}
        || '-' || left(md5(to_json([{% for name in naming %}{{ name | identifier }}::VARCHAR, {% endfor %}])), 8)
    {% endif %}
{% endset %}
{% if may_repeat %}
    , concat_ws('.', {{ shared }}, nullif(row_number() OVER (PARTITION BY {{ shared }} ORDER BY corrsql_row), 1))
{% else %}
    , {{ shared }}
{% endif %}
        AS corrsql_key
{% endif %}
{% if folding is not none %}
    , min(corrsql_row) OVER (
        PARTITION BY
        {% for name in folding %}
            {{ name | identifier }},
        {% endfor %}
        list_sort({{ "[lhs, rhs]" if single else "lhs || rhs" }})
    ) AS corrsql_finding
{% endif %}
FROM (
    SELECT * EXCLUDE (corrsql_rule), row_number() OVER (ORDER BY corrsql_rule) - 1 AS corrsql_row
    FROM {{ rows }}
)
WHERE corrsql_row < {{ limit }}
{% endmacro %}

{# In: numbered details of rules, and the listed rows. Out: those rows' details, numbered from 0 as corrsql_row, each
   with its rule's row as corrsql_owner. A `factor` that is all but 1 is left out. #}
{% macro details(tables, rows, by, factor=none) %}
SELECT
    tables.* EXCLUDE (corrsql_rule),
    listed.corrsql_row AS corrsql_owner,
    row_number() OVER (ORDER BY listed.corrsql_row, tables.corrsql_rule) - 1 AS corrsql_row
FROM {{ tables }} AS tables
JOIN {{ rows }} AS listed ON listed.lhs = tables.lhs AND listed.rhs = tables.rhs
{% for name in by %}
    AND listed.{{ name | identifier }} IS NOT DISTINCT FROM tables.{{ name | identifier }}
{% endfor %}
{% if factor %}
WHERE tables.{{ factor }} NOT BETWEEN 0.95 AND 1.05
{% endif %}
{% endmacro %}

{# Out: {values: [one for each row]}. What a browser cannot read as a number, an infinity or a very
   long integer, is text. Unless `exact`, a fraction has six digits. #}
{% macro numbers(rows, name, whole, exact) %}
SELECT '{"values":[' || coalesce(string_agg(coalesce(json, 'null'), ',' ORDER BY corrsql_row), '') || ']}'
FROM (
    SELECT corrsql_row, CASE
{% if whole %}
        WHEN abs(value::DOUBLE) < 9e15 THEN value::VARCHAR
        ELSE '"' || value || '"'
{% else %}
        WHEN isinf(value) THEN if(value > 0, '"Infinity"', '"-Infinity"')
        WHEN isfinite(value)
            THEN {{ "value::VARCHAR" if exact else "printf(if(abs(value) < 1e4, '%.6g', '%.2f'), value)" }}
{% endif %}
    END AS json
    FROM (SELECT corrsql_row, {{ name | identifier }}{{ "::DOUBLE" if not whole }} AS value FROM {{ rows }})
)
{% endmacro %}

{# Out: {values: [the different ones], codes: [each row's place among them]}. #}
{% macro texts(rows, name, type) %}
WITH cells AS (
    SELECT corrsql_row, {{ plain(name, type, type != "BOOLEAN") }} AS value FROM {{ rows }}
),
dictionary AS (
    SELECT value, row_number() OVER (ORDER BY min(corrsql_row)) - 1 AS code FROM cells GROUP BY value
)
SELECT json_object(
    'values', (SELECT coalesce(list(value ORDER BY code), []) FROM dictionary),
    'codes', coalesce(list(code ORDER BY corrsql_row), [])
)::VARCHAR
FROM cells
JOIN dictionary ON cells.value IS NOT DISTINCT FROM dictionary.value
{% endmacro %}
