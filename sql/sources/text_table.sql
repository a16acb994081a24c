{% from "sources/cells.sql" import tidy %}
-- In: delimited text. Out: its cells, trimmed, without empty rows or repeated headers.
{% set cells %}{% for name in names %}cell_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}{% endset %}
WITH cells AS (
    SELECT
    {% for name in names %}
        {{ tidy("field_%d" % loop.index, text) | indent(8) }} AS cell_{{ loop.index }}{{ "," if not loop.last }}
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
    -- The first test spares nearly every row the others.
    WHEN cell_1 <> {{ header[0] | default("") | literal }} THEN TRUE
    WHEN coalesce({{ cells }}) IS NULL THEN FALSE
    ELSE concat_ws(chr(31), {{ cells }}) <> concat_ws(chr(31), {{ (header | select | list or [""]) | map("literal") | join(", ") }})
END
