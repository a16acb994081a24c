-- In: the tally of items, and some relatives. Out: the other items.
SELECT DISTINCT name FROM {{ tally }} WHERE name NOT IN (SELECT relative FROM {{ relatives }})
