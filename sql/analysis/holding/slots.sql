{% from "analysis/holding/chunks.sql" import chunk %}
-- In: baskets and their strata. Out: the word and the bit that stand for each basket.
WITH planes AS (
    SELECT baskets.grp, {{ keys | join(", ") }}, stratum, weight,
        {{ "unnest(range(CAST(floor(log2(weight + 0.5)) AS INTEGER) + 1))" if weighted else "0" }} AS plane
    FROM {{ baskets }} AS baskets
    JOIN {{ strata }} AS strata ON strata.grp = baskets.grp
{% for column in constants + (["size"] if sized else []) %}
        AND strata.{{ column }} IS NOT DISTINCT FROM baskets.{{ column }}
{% endfor %}
),
numbered AS (
    SELECT *, row_number() OVER (PARTITION BY stratum{{ ", plane" if weighted }}) - 1 AS place
    FROM planes
    WHERE (weight >> plane) & 1 = 1
)
SELECT grp, {{ keys | join(", ") }}, {{ chunk("stratum", "plane", "(place // 63)") }} AS chunk,
    CAST(place % 63 AS INTEGER) AS place
FROM numbered
