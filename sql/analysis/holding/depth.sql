SELECT coalesce(max(depth), 0) AS depth FROM {{ nodes }}
