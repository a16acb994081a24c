-- In: tests and their statistics. Out: the statistics of each rule.
SELECT unnest(tests.rules) AS rule, statistics.* EXCLUDE (test)
FROM {{ statistics }} AS statistics
JOIN {{ tests }} AS tests USING (test)
