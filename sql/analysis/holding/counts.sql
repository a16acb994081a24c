{% import "analysis/holding/chunks.sql" as chunks %}
-- In: words. Out: each node's count in each stratum in which it occurs.
SELECT node, {{ chunks.stratum("chunk") }} AS stratum, CAST(sum(bit_count(bits) * {{ chunks.weight("chunk") }}) AS BIGINT) AS count
FROM {{ words }}
GROUP BY node, stratum
