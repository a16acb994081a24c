SELECT coalesce(bit_count(is_paired), 0) AS items FROM {{ full }}
