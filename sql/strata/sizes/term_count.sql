SELECT coalesce(sum(pow(2, len(free))), 0) AS terms FROM {{ parts }}
