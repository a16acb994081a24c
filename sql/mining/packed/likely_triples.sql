-- In: the first level's nodes and the roots. Out: how many candidates the third level would have,
-- if the items were independent.
WITH families AS (
    SELECT count(*) AS size
    FROM {{ nodes }} AS one
    JOIN {{ roots }} AS roots ON roots.node = one.parent
    JOIN {{ nodes }} AS other ON other.parent = one.parent AND one.item < other.item
    WHERE CAST(one.count AS DOUBLE) * other.count / roots.count >= one.min_count AND NOT other.perfect
    GROUP BY one.node
)
SELECT CAST(coalesce(sum(size * (size - 1) // 2), 0) AS BIGINT) AS candidates FROM families
