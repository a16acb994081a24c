{% macro text(column) %}{{ prefix | literal ~ " || " if prefix }}nullif(trim(CAST(source.{{ column | identifier }} AS VARCHAR)), ''){% endmacro %}
-- In: the user's taxonomy, and the baskets' items. Out: each row's item, as the baskets spell it,
-- and its categories as a list. A file's text is trimmed and a table's is not, so padding is ignored.
WITH listed AS (
    SELECT {{ text(item) }} AS item,
        [{% for column in parents %}{{ text(column) }}{{ ", " if not loop.last }}{% endfor %}] AS parents
    FROM {{ source }} AS source
)
SELECT DISTINCT coalesce(sold.item, listed.item) AS item, parents
FROM listed
LEFT JOIN {{ sold }} AS sold ON trim(sold.item) = listed.item
WHERE listed.item IS NOT NULL
