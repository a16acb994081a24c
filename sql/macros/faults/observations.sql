-- In: how many rows have a wrong weight or outcome. Out: the fault, if any has.
SELECT CASE
    WHEN bad_weights > 0 THEN 'The weight column must hold whole numbers of at least 0.'
    ELSE 'The outcome must be finite, but some rows have NaN or infinity. Leave them out in a view.'
END AS fault
FROM {{ faults }}
WHERE bad_weights > 0 OR not_finite[1] > 0
