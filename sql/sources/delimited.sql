{% from "sources/cells.sql" import tidy, tidy_list %}
{# Reads delimited text strictly, with every cell as text. #}

{% macro lines(text, separator, skip) %}
-- In: text with one basket a line. Out: each line that is not blank, split if there is a separator.
SELECT items
FROM (
    SELECT
    {% if separator %}
        {{ tidy_list("string_split(line, %s)" % separator | literal, text) | indent(8) }} AS items
    {% else %}
        {{ tidy("line", text) | indent(8) }} AS items
    {% endif %}
    FROM read_csv(
        {{ text.pattern | literal }},
        columns = {line: 'VARCHAR'}, delim = chr(30), quote = '"', escape = '"', skip = {{ skip }},
        header = FALSE, auto_detect = FALSE, compression = 'none', hive_partitioning = FALSE
    )
    WHERE NOT starts_with(line, '```')
)
WHERE len(items) > 0
{% endmacro %}

{% macro table(text, separator, skip, names, header, keeps_blank_rows) %}
-- In: delimited text. Out: its cells, trimmed, without repeated headers. Rows of
-- nothing but separators are left out too, unless it `keeps_blank_rows`.
{% set places = range(1, names | length + 1) %}
{# Planning an expression for each of n columns takes time in n², so many share one. #}
{% set as_list = names | length > 50 %}
{% macro cell(place) %}{{ ("cells[%d]" if as_list else "cell_%d") % place }}{% endmacro %}
{% set joined = "coalesce(array_to_string(cells, chr(31)), '')" if as_list
    else "concat_ws(chr(31), cell_%s)" % places | join(", cell_") %}
WITH cells AS (
    SELECT
        field_{{ places | last }} IS NOT NULL AS is_whole,
{% if as_list %}
        list_transform([field_{{ places | join(", field_") }}],
            lambda cell: {{ tidy("cell", text) | indent(8) }}) AS cells
{% else %}
    {% for place in places %}
        {{ tidy("field_%d" % place, text) | indent(8) }} AS cell_{{ place }}{{ "," if not loop.last }}
    {% endfor %}
{% endif %}
    FROM read_csv(
        {{ text.pattern | literal }},
        columns = { {% for place in places %}field_{{ place }}: 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} },
        delim = {{ separator | literal }}, quote = '"', escape = '"', skip = {{ skip }},
        header = FALSE, auto_detect = FALSE, compression = 'none', hive_partitioning = FALSE,
{% if keeps_blank_rows %}
        -- Only a field that the row lacks is NULL.
        nullstr = chr(30),
{% endif %}
        -- Padding short rows would hide a quote that is left open.
        null_padding = {{ (not text.has_quotes) | literal }}
    )
)

SELECT
{% for name in names %}
    {{ cell(loop.index) }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM cells
WHERE CASE
    -- The first test spares nearly every row the other.
    WHEN {{ cell(1) }} <> {{ header[0] | default("") | literal }} THEN TRUE
    WHEN {{ joined }} = '' THEN {{ "is_whole" if keeps_blank_rows else "FALSE" }}
    ELSE {{ joined }} <> {{ header | select | join("\x1f") | literal }}
END
{% endmacro %}

{% macro is_filled(names) %}concat({{ names | map("identifier") | join(", ") }}) <> ''{% endmacro %}

{% macro emptiness(source, names, unnamed) %}
-- In: a file's cells. Out: the `unnamed` columns that hold no value, how many rows hold one, and
-- how many rows there are up to the last that does.
SELECT
    list_filter([
    {% for name in unnamed %}
        CASE WHEN count({{ name | identifier }}) = 0 THEN {{ name | literal }} END{{ "," if not loop.last }}
    {% endfor %}
    ], lambda found: found IS NOT NULL) AS columns,
    count(*) AS filled,
    coalesce(max(corrsql_place), 0) AS last_filled
FROM (SELECT *, row_number() OVER () AS corrsql_place FROM {{ source }})
WHERE {{ is_filled(names) }}
{% endmacro %}

{% macro trimmed(source, names, rows) %}
-- In: a file's cells. Out: these columns of the first rows.
SELECT {{ names | map("identifier") | join(", ") }} FROM {{ source }} LIMIT {{ rows }}
{% endmacro %}

{% macro filled_rows(source, names) %}
-- In: a file's cells. Out: the rows that hold a value.
SELECT * FROM {{ source }} WHERE {{ is_filled(names) }}
{% endmacro %}
