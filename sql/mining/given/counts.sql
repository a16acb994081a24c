{% from "mining/packed/words.sql" import count_bits %}
-- In: itemsets, their wanted pairs, those pairs' words, and the counts of single items.
-- Out: the itemsets with their counts.
WITH shared AS (
    SELECT id, chunk, bit_and(word_0) AS word_0
    FROM {{ wanted }} AS wanted
    JOIN {{ words }} AS words USING (parent, item)
    GROUP BY id, chunk
    HAVING count(*) = max(partners)
),
counted AS (
    SELECT id, CAST(sum({{ count_bits(1, "shared") }}) AS BIGINT) AS count FROM shared GROUP BY id
{% if singles %}
    UNION ALL
    SELECT id, count FROM {{ wanted }} AS wanted JOIN {{ singles }} AS singles USING (item) WHERE partners = 0
{% endif %}
)
SELECT grp, members, coalesce(count, 0) AS count FROM {{ itemsets }} AS itemsets LEFT JOIN counted USING (id)
