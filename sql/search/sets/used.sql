-- In: the catalogue, and itemsets. Out: the catalogue of their items alone.
SELECT * FROM {{ catalogue }} WHERE member IN (SELECT unnest(members) FROM {{ itemsets }})
