-- In: lines with their slots. Out: the baskets that hold each item, as words.
SELECT item AS node, chunk, bit_or(CAST(1 AS BIGINT) << place) AS bits FROM {{ lines }} GROUP BY item, chunk
