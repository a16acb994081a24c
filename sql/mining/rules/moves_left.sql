-- In: confident splits. Out: how many have each number of items that may move, and of places left.
SELECT movable, least(lhs_length - 1{{ ", %s - rhs_length" % max_rhs if max_rhs }}) AS room, count(*) AS splits
FROM {{ splits }}
GROUP BY ALL
