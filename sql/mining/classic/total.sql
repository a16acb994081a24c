SELECT CAST(coalesce(sum(count), 0) AS BIGINT) AS total FROM {{ counted }}
