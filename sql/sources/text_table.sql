{% from "sources/cells.sql" import tidy %}
-- In: delimited text. Out: its cells, trimmed, without empty rows or repeated headers.
{% set places = range(1, names | length + 1) %}
{# Planning an expression for each of n columns takes time in n², so many share one. #}
{% set as_list = names | length > 50 %}
{% macro cell(place) %}{{ ("cells[%d]" if as_list else "cell_%d") % place }}{% endmacro %}
WITH cells AS (
    SELECT
{% if as_list %}
        list_transform([field_{{ places | join(", field_") }}], lambda cell: {{ tidy("cell", text) | indent(8) }}) AS cells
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
    ELSE {{ "array_to_string(cells, chr(31))" if as_list else "concat_ws(chr(31), cell_%s)" % places | join(", cell_") }}
        NOT IN ('', {{ header | select | join("\x1f") | literal }})
END
