-- In: the items. Out: how many pairs they could form.
SELECT CAST(coalesce(sum(leading_items * (2 * items - leading_items - 1) // 2), 0) AS BIGINT) AS pairs
FROM (
    SELECT count(*) AS items, count(*){{ " FILTER (WHERE item <= %d)" % leaders if leaders }} AS leading_items
    FROM {{ items }}
    GROUP BY grp
)
