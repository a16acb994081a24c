{% from "mining/words/count.sql" import holding_all %}
-- In: itemsets, their wanted pairs, those pairs' words, and the counts of single items.
-- Out: the itemsets with their counts.
WITH counted AS (
    {{ holding_all(wanted, words) }}
    UNION ALL
    SELECT id, count FROM {{ wanted }} AS wanted JOIN {{ singles }} AS singles USING (item) WHERE length = 0
)
SELECT grp, members, coalesce(count, 0) AS count FROM {{ itemsets }} AS itemsets LEFT JOIN counted USING (id)
