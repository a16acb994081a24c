-- In: tests, and the result's numbered rows. Out: each test's 2x2 table over all strata.
SELECT test, count, lhs_count, rhs_count, n
FROM (SELECT test FROM {{ tests }}{{ " WHERE test %% %d = %d" % (slices, slice) if slices > 1 }}) AS tests
JOIN (SELECT corrsql_rule AS test, count, lhs_count, rhs_count, n FROM {{ rows }}) AS result USING (test)
