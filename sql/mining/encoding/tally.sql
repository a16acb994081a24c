-- In: grouped lines. Out: how often each item is mentioned in each group. Repeated lines count
-- again, so `mentions` is only an upper bound on the item's count, but it is cheap to take.
SELECT {{ "grp" if grouped else "0 AS grp" }}, item AS name, count(*) AS lines,
    {{ "CAST(sum(weight) AS BIGINT)" if weighted else "count(*)" }} AS mentions
FROM {{ lines }}
WHERE item IS NOT NULL
GROUP BY {{ "grp, " if grouped }}item
