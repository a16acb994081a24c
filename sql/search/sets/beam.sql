-- In: a level's nodes with their merits. Out: the best {{ width }} of each group, without them.
SELECT {{ columns | join(", ") }}
FROM {{ rated }}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY corrsql_merit DESC) <= {{ width }}
