{% from "mining/packed/bucket.sql" import bucket %}
-- In: tails in which each pair has a bucket to itself. Out: the pairs that may be frequent.
WITH pairs AS (SELECT start, weight, unnest(partners) AS partner FROM {{ tails }}),
buckets AS (
    SELECT {{ bucket("start + partner", buckets) if buckets else "start + partner" }} AS bucket,
        {{ "CAST(sum(weight) AS BIGINT)" if weighted else "count(*)" }} AS count
    FROM pairs
    GROUP BY bucket
)
SELECT CAST(bucket // {{ stride }} AS INTEGER) AS parent, CAST(bucket % {{ stride }} AS INTEGER) AS item, count
FROM buckets
WHERE count >= {{ least_count }}
