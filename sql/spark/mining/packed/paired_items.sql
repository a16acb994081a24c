SELECT len(array_remove(is_paired, CAST(0 AS TINYINT))) AS items FROM {{ full }}
