-- The contexts that hold more than one treatment value. In: groups.
SELECT grp FROM {{ groups }} GROUP BY grp HAVING count(*) > 1
