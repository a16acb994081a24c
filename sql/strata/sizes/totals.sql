-- In: the counts of parts. Out: those of the empty parts, which count all of a stratum's baskets.
SELECT * FROM {{ counts }} WHERE node IN (SELECT node FROM {{ parts }} WHERE len(held) = 0)
