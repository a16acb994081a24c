-- In: tails in which each pair has a bucket to itself. Out: the pairs that may be frequent.
WITH pairs AS (SELECT start, weight, unnest(partners) AS partner FROM {{ tails }}),
buckets AS (
    SELECT (start + partner){{ " %% %d" % buckets if buckets }} AS bucket, {{ "CAST(sum(weight) AS BIGINT)" if weighted else "count(*)" }} AS count
    FROM pairs
    GROUP BY bucket
)
SELECT bucket // {{ stride }} AS parent, bucket % {{ stride }} AS item, count FROM buckets WHERE count >= {{ least_count }}
