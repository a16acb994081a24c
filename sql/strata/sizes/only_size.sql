-- In: strata by size. Out: the size of the baskets, if all have the same.
SELECT min(size) AS size FROM {{ strata }} HAVING min(size) = max(size)
