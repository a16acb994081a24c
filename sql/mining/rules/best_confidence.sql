-- In: splits. Out: the highest confidence of those that are rules.
SELECT max(CAST(count AS DOUBLE) / lhs_count) AS confidence FROM {{ splits }} WHERE rhs_length > 0
