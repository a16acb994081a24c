-- In: confident splits. Out: how many have each number of items that may move, and of places left.
SELECT len(movable) AS movable,
    least({{ sets.length("lhs") }} - 1{{ ", %s - %s" % (max_rhs, sets.length("rhs")) if max_rhs }}) AS room,
    count(*) AS splits
FROM {{ splits }}
GROUP BY ALL
