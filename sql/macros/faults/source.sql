{% from "macros/cells.sql" import cell %}
-- In: the user's rows, and a basket with a wrong weight, if any. Out: why they cannot be mined.
SELECT CAST(NULL AS VARCHAR) AS fault WHERE FALSE
{% if weight_fault %}
UNION ALL
SELECT concat(
    'The weight column must hold one whole number for each basket, from 0 to {{ "{:,}".format(heaviest) }}, but basket ''',
    basket, ''' has ', CASE WHEN missing THEN 'NULL' ELSE concat_ws(' and ', "least", nullif("greatest", "least")) END, '.'
)
FROM {{ weight_fault }}
{% endif %}
{% if needs_list %}
UNION ALL
SELECT 'Name the column that tells the baskets apart, as basket := ''invoice''.'
FROM (SELECT * FROM {{ source }} LIMIT 1) AS source
WHERE NOT ends_with(typeof({% call(column) given.item.each("") %}{{ cell(column) }}{% endcall %}), ']')
{% endif %}
