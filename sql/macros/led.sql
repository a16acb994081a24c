-- In: tails, and some items. Out: the tails that those items lead.
SELECT * FROM {{ tails }} WHERE first_item IN (SELECT item FROM {{ leaders }})
