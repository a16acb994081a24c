{% from "mining/packed/bucket.sql" import bucket %}
-- In: tails. Out: one string of bits, set for the buckets whose pairs together are frequent.
-- No pair in any other bucket can be, and buckets are counted in an array, not a hash table.
WITH pairs AS (SELECT start, weight, unnest(partners) AS partner FROM {{ tails }}),
full_buckets AS (
    SELECT {{ bucket("start + partner", buckets) }} AS bucket
    FROM pairs
    GROUP BY bucket
    HAVING {{ "sum(weight)" if weighted else "count(*)" }} >= {{ least_count }}
)
SELECT bitstring_agg(CAST(bucket AS INTEGER), 0, {{ buckets - 1 }}) AS is_full FROM full_buckets
