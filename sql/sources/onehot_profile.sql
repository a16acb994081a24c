{% from "sources/cells.sql" import ticked %}
-- In: a table that may be one-hot. Out: what each of the named columns holds, in their order.
WITH cells AS (
    SELECT
        unnest(range(1, {{ names | length + 1 }})) AS position,
        unnest([
        {% for name in names %}
            CAST({{ name | identifier }} AS VARCHAR){{ "," if not loop.last }}
        {% endfor %}
        ]) AS cell
    FROM (SELECT * FROM {{ source }}{{ " LIMIT %d" % limit if limit }})
),

spellings AS (
    SELECT position, cell, count(*) AS rows, {{ ticked("cell") | indent(4) }} AS is_ticked
    FROM cells
    GROUP BY position, cell
)

SELECT
    {{ names | literal }}[position] AS name,
    sum(rows) AS rows,
    coalesce(sum(rows) FILTER (is_ticked), 0) AS ticked,
    count(cell) = sum(rows) AS all_differ,
    count(*) FILTER (TRY_CAST(replace(cell, ',', '.') AS DOUBLE) NOT IN (0, 1, 'NaN')) > 0 AS quantities,
    min(cell) FILTER (is_ticked IS NULL) AS stray
FROM spellings
GROUP BY position
ORDER BY position
