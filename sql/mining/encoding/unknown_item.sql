-- In: the items that the user's texts name, and the tally. Out: for one text that names none,
-- the nearest names.
WITH unknown AS (SELECT min(asked) AS asked FROM {{ asked }} WHERE name IS NULL HAVING count(*) > 0)
SELECT asked, name
FROM unknown, (SELECT DISTINCT CAST(name AS VARCHAR) AS name FROM {{ tally }})
ORDER BY jaro_winkler_similarity(lower(asked), lower(name)) DESC, name ASC
LIMIT 10
