SELECT change, count(*) AS rules FROM {{ changes }} GROUP BY change
