-- In: coded lines. Out: each basket's items as a sorted list without repeats, and its weight.
{% set group = "grp, " if grouped else "" %}
WITH gathered AS (
    SELECT {{ group }}{{ "CAST(max(weight) AS BIGINT)" if weighted else "1" }} AS weight,
{% if few_items %}
        bit_or(CAST(1 AS BIGINT) << (item - 1)) AS mask
{% else %}
        list(item) AS mentioned
{% endif %}
    FROM {{ lines }}
    GROUP BY {{ group }}{{ keys | join(", ") }}
)
{% if few_items %}
-- Equal baskets merge while they are still single integers.
SELECT {{ group or "0 AS grp, " }}CAST(sum(weight) AS BIGINT) AS weight,
    list_filter({{ range(1, few_items + 1) | list }}, lambda item: (mask >> (item - 1)) & 1 = 1) AS items
FROM gathered
GROUP BY {{ group }}mask
{% else %}
-- list_distinct is slow, and so is a search of a long list.
SELECT {{ group or "0 AS grp, " }}weight,
    list_sort(CASE
        WHEN len(mentioned) > 200 THEN list_distinct(mentioned)
        ELSE list_filter(mentioned, lambda item, place: list_position(mentioned, item) = place)
    END, 'ASC') AS items
FROM gathered
{% endif %}
