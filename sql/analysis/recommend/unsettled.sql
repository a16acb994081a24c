-- In: baskets' horizons and their best candidates. Out: the baskets that must look further.
SELECT basket
FROM {{ horizons }} AS horizons
LEFT JOIN {{ best }} AS best USING (basket)
WHERE horizon < {{ none_beyond }} AND coalesce(len(candidates), 0) < {{ top }}
