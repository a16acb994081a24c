SELECT CAST(coalesce(sum(cells), 0) AS BIGINT) AS cells FROM {{ tests }}
