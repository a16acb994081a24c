{% from "macros/cells.sql" import plain, prefix %}
-- In: rows. Out: one row per mention of an item in a basket. A recursive unnest takes a list's
-- elements, and any other value as it is; the one beside it keeps a row whose list is empty.
{% call(column) given.item.each("UNION ALL ") %}
SELECT * EXCLUDE (cells, mention, kept),
{% if several %}
    {{ prefix(source, column) }} || CAST({{ plain("mention") }} AS VARCHAR) AS item
{% else %}
    {{ plain("mention") }} AS item
{% endif %}
FROM (
    SELECT *, unnest([cells[{{ column.literal }}]], recursive := TRUE) AS mention, unnest([[1]], recursive := TRUE) AS kept
    FROM {{ rows }}
)
{% endcall %}
