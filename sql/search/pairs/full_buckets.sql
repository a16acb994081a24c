{% from "mining/packed/bucket.sql" import bucket %}
-- In: tails. Out: one string of bits, set for the buckets of places that together are frequent.
WITH pairs AS (SELECT row_end, weight, unnest(partners) AS partner FROM {{ tails }})
SELECT bitstring_agg(CAST(bucket AS INTEGER), 0, {{ buckets - 1 }}) AS is_full
FROM (
    SELECT {{ bucket("row_end - partner", buckets) }} AS bucket
    FROM pairs
    GROUP BY bucket
    HAVING {{ "sum(weight)" if weighted else "count(*)" }} >= {{ least_count }}
)
