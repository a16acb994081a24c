{% from "mining/packed/words.sql" import count_bits %}
-- In: itemsets, and the count of each member. Out: the itemsets with what measures need to know
-- of their items; with the members' words, also the number of baskets that hold any of them.
WITH itemsets AS MATERIALIZED (SELECT row_number() OVER () AS id, * FROM {{ itemsets }}),
mentions AS (
    SELECT id, grp, unnest({{ sets.members("members") }}) AS member FROM itemsets, {{ dictionary }} AS dictionary
),
margins AS (
    SELECT id, list_sort(list(counts.count), 'ASC') AS counts
    FROM mentions
    JOIN {{ counts }} AS counts USING (grp, member)
    GROUP BY id
){% if words %},
either AS (
    SELECT id, chunk, bit_or(word_0) AS word_0
    FROM mentions
    JOIN {{ words }} AS words ON words.parent = mentions.grp AND words.item = mentions.member
    GROUP BY id, chunk
),
unions AS (SELECT id, CAST(sum({{ count_bits(1, "either") }}) AS BIGINT) AS any_count FROM either GROUP BY id)
{% endif %}

SELECT itemsets.* EXCLUDE (id), counts[1] AS least_count, counts[-1] AS greatest_count,
    -- Summed in sorted order, so that sets with equal counts tie exactly.
    list_sum(list_transform(counts, lambda one: ln(CAST(one AS DOUBLE) / n))) AS log_ep{{ ", any_count" if words }}
FROM itemsets
JOIN margins USING (id)
{% if words %}
JOIN unions USING (id)
{% endif %}
