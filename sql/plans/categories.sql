{# How far findings keep within the categories of their items. #}

{% macro of_level(names) %}
SELECT item, name AS category FROM {{ names }}
{% endmacro %}

{# Out: one row. The `listed` rules whose items are all `within` one category, and the share of any two items that would
   be `by_chance`; and how many `items` the categories' `entries` are for. #}
{% macro within(listed, categories) %}
WITH mentions AS (
    SELECT corrsql_rule, len(corrsql_lhs) + 1 AS length, unnest(list_concat(corrsql_lhs, corrsql_rhs)) AS name
    FROM {{ listed }}
),
shared AS (
    SELECT corrsql_rule
    FROM mentions
    JOIN {{ categories }} AS categories ON CAST(categories.item AS VARCHAR) = CAST(mentions.name AS VARCHAR)
    GROUP BY corrsql_rule, category
    HAVING count(*) = max(length)
)
SELECT (SELECT count(DISTINCT corrsql_rule) FROM shared) AS within,
    (SELECT count(DISTINCT item) FROM {{ categories }}) AS items, coalesce(sum(size), 0) AS entries,
    sum(size * (size - 1)) / nullif(sum(size) * (sum(size) - 1), 0) AS by_chance
FROM (SELECT CAST(count(*) AS DOUBLE) AS size FROM {{ categories }} GROUP BY category) AS sizes
{% endmacro %}
