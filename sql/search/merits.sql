-- In: scored rows. Out: the same rows with their merit: the score, turned so that greater is better.
SELECT *, {{ merit }} AS corrsql_merit FROM {{ scored }}
