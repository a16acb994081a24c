-- In: a column of text. Out: what parts its lists ([ if they are in brackets), or no row if it
-- holds single items: when hardly a cell has a separator, or a basket has several rows.
WITH cells AS (
    SELECT
        {{ name | identifier }} AS cell,
        {{ "row(%s)" % basket | map("identifier") | join(", ") if basket else "row_number() OVER ()" }} AS basket
    FROM {{ source }}
    WHERE {{ name | identifier }} IS NOT NULL
    {{ "LIMIT %d" % limit if limit }}
),

shape AS (
    SELECT
        count(DISTINCT basket) = count(*) AS one_row_each,
        bool_and(regexp_full_match(cell, '\[.*\]|\{.*\}')) AND bool_or(contains(cell, ',')) AS bracketed,
        bool_and(regexp_full_match(cell, '[\d ]+')) AS only_numbers
    FROM cells
),

separators AS (
    SELECT separator, preference, count(*) FILTER (contains(cell, separator)) AS lists
    FROM cells, (VALUES (';', 1), ('|', 2), (',', 3), (' ', 4)) AS known (separator, preference)
    GROUP BY separator, preference
)

SELECT CASE WHEN bracketed THEN '[' ELSE separator END AS separator
FROM shape, separators
WHERE bracketed OR (
    {{ "lists > 0" if expected else "one_row_each AND lists > 1" }}
    AND (separator <> ' ' OR only_numbers)
)
-- A comma may also stand inside an item, so a rarer mark wins if it is half as common.
ORDER BY lists * (CASE WHEN separator = ',' THEN 1 ELSE 2 END) DESC, preference
LIMIT 1
