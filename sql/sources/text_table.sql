{% from "sources/cells.sql" import tidy %}
-- In: delimited text. Out: its cells, trimmed, without empty rows, totals or repeated headers.
WITH cells AS (
    SELECT
    {% for name in names %}
        {{ tidy("field_%d" % loop.index, text.is_ascii) | indent(8) }} AS cell_{{ loop.index }}{{ "," if not loop.last }}
    {% endfor %}
    FROM read_csv(
        {{ text.pattern | literal }},
        columns = { {% for name in names %}field_{{ loop.index }}: 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} },
        delim = {{ separator | literal }}, quote = '"', escape = '"', skip = {{ skip }},
        header = FALSE, auto_detect = FALSE, compression = 'none', hive_partitioning = FALSE,
        -- Padding short rows would hide a quote that is left open.
        null_padding = {{ (not text.has_quotes) | literal }}
    )
)

SELECT
{% for name in names %}
    cell_{{ loop.index }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM cells
WHERE CASE
{% for row in [[]] + dropped %}
    WHEN {% for name in names %}cell_{{ loop.index }} {{ "= " ~ row[loop.index0] | literal if row[loop.index0] is defined and row[loop.index0] else "IS NULL" }}{{ " AND " if not loop.last }}{% endfor %} THEN FALSE
{% endfor %}
    ELSE TRUE
END
