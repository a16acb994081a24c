-- In: the groups. Out: the merit that each one's rows must reach, as far as it is known.
SELECT grp, n, CAST({{ floor | literal }} AS DOUBLE) AS floor FROM {{ groups }}
