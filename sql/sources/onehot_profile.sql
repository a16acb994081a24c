{% from "sources/cells.sql" import ticked, unpivoted %}
-- In: a table that may be one-hot. Out: what each of the named columns holds, in their order.
WITH cells AS (
    {{ unpivoted(names, "(SELECT * FROM %s LIMIT %d)" % (source, limit) if limit else source) }}
),

spellings AS (
    SELECT
        position,
        cell,
        count(*) AS rows,
        {{ ticked("cell") | indent(8) }} AS is_ticked,
        nullif(TRY_CAST(replace(cell, ',', '.') AS DOUBLE), 'NaN') AS amount
    FROM cells
    GROUP BY position, cell
)

SELECT
    {{ names | literal }}[position] AS name,
    sum(rows) AS rows,
    coalesce(sum(rows) FILTER (is_ticked), 0) AS ticked,
    count(cell) = sum(rows) AS all_differ,
    count(*) FILTER (amount NOT IN (0, 1)) > 0 AS quantities,
    count(*) FILTER (amount <> round(amount)) > 0 AS fractions,
    coalesce(max(amount) - min(amount) + 1 = sum(rows) AND sum(rows) > 3, FALSE) AS counts_rows,
    min(cell) FILTER (is_ticked IS NULL) AS stray
FROM spellings
GROUP BY position
ORDER BY position
