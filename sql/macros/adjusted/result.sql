-- In: the adjusted averages. Out: the public columns, in order.
SELECT {{ "unnest(group_1), " if grouped }}averages.treatment, naive, total, matched_share
FROM (SELECT * FROM {{ averages }} ORDER BY {{ "group_1 ASC, " if grouped }}treatment ASC NULLS LAST) AS averages
