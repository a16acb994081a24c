-- A smaller contingency table, for the tests that need only these variables.
SELECT {{ variables | join(", ", "key") }}, sum(n) AS n
FROM {{ counts }}
GROUP BY ALL
