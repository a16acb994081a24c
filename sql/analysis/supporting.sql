{% macro supporting(lines, items, keys, groups, rows, row_keys) %}
-- In: the source's rows, its grouped lines, and some items. Out: the rows of the baskets that hold
-- them all, basket by basket.
WITH holders AS (
    SELECT {{ (groups + keys) | join(", ") }}
    FROM {{ lines }}
    WHERE item IN (SELECT name FROM {{ items }})
    GROUP BY ALL
    HAVING count(DISTINCT item) = (SELECT count(DISTINCT name) FROM {{ items }})
)
SELECT source.* EXCLUDE ({{ row_keys | join(", ") }},
{% for group in groups %}
    corrsql_{{ group }},
{% endfor %}
corrsql_place)
FROM (SELECT *, row_number() OVER () AS corrsql_place FROM {{ rows }}) AS source
SEMI JOIN holders ON {% for key in keys %}
    {{ " AND " if not loop.first }}holders.{{ key }} = source.{{ row_keys[loop.index0] }}{% endfor %}

{% for group in groups %}
    AND holders.{{ group }} IS NOT DISTINCT FROM source.corrsql_{{ group }}
{% endfor %}
ORDER BY {% for group in groups %}source.corrsql_{{ group }} ASC, {% endfor %}{{ row_keys | join(" ASC, ") }} ASC,
    corrsql_place ASC
{% endmacro %}
