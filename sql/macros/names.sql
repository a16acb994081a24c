-- In: the items that the user's texts name. Out: each of them once.
SELECT DISTINCT name FROM {{ asked }}
