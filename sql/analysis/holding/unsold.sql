-- In: the items of rules. Out: one of them, if the baskets hold none at all.
SELECT min(CAST(name AS VARCHAR)) AS name FROM {{ items }} HAVING count(*) > 0 AND count(sold) = 0
