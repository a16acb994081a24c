{% from "mining/packed/bucket.sql" import bucket %}
-- In: tails, and perhaps the full buckets. Out: the count of each two items that meet often enough.
WITH pairs AS (SELECT row_end, weight, unnest(partners) AS partner FROM {{ tails }}),
counted AS (
{% if in_array %}
    -- The remainder changes nothing, but shows DuckDB that the places fit in an array.
    SELECT {{ bucket("row_end - partner", places) }} AS place,
{% else %}
    SELECT row_end - partner AS place,
{% endif %}
        {{ "CAST(sum(weight) AS BIGINT)" if weighted else "count(*)" }} AS count
    FROM pairs
{% if full %}
    WHERE get_bit((SELECT is_full FROM {{ full }}), CAST({{ bucket("row_end - partner", buckets) }} AS INTEGER)) = 1
{% endif %}
    GROUP BY place
    HAVING count >= {{ least_count }}
),
uncut AS (SELECT CAST(place AS BIGINT) + {{ offset }} AS place, count FROM counted),
placed AS (SELECT *, CAST(floor((1 + sqrt(1 + 8e0 * place)) / 2) AS BIGINT) AS row FROM uncut)
SELECT CAST({{ items }} - row AS INTEGER) AS first_item,
    CAST({{ items }} - (place - row * (row - 1) // 2) AS INTEGER) AS second_item,
    count
FROM placed
