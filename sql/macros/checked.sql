-- In: rows, and faults. Out: the rows, or else an error, before any step can read them.
SELECT * FROM {{ rows }}
WHERE (SELECT CASE WHEN count(*) = 0 THEN TRUE ELSE error(min(fault)) END FROM {{ faults }})
