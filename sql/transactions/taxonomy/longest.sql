-- In: paths. Out: one that goes round a circle, or else the longest.
SELECT parents, circular FROM {{ paths }} ORDER BY circular DESC, len(parents) DESC, parents ASC LIMIT 1
