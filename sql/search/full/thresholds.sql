-- In: pairs with their merits. Out: each group's threshold: the merit of its {{ place }}th best
-- positive pair, or of the last if there are fewer.
SELECT grp, max(corrsql_merit, {{ place }})[-1] AS floor, count(*) < {{ place }} AS too_few
FROM {{ rated }}
WHERE corrsql_merit IS NOT NULL
GROUP BY grp
