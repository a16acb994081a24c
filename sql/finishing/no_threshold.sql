SELECT * REPLACE (1 AS min_count) FROM {{ groups }}
