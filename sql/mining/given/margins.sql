{% from "mining/words/count.sql" import holding_any %}
-- In: itemsets, and the count of each member. Out: the itemsets with what measures need to know
-- of their items; with the members' words or the sets' unions, also `any_count`.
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
either AS ({{ holding_any("(SELECT id, grp AS parent, member AS item FROM mentions)", words, width) }})
{% endif %}

SELECT itemsets.* EXCLUDE (id), counts[1] AS least_count, counts[-1] AS greatest_count,
    -- Summed in sorted order, so that sets with equal counts tie exactly.
    list_sum(list_transform(counts, lambda one: ln(CAST(one AS DOUBLE) / n))) AS log_ep{{ ", either.count AS any_count" if words }}{{ ", any_count" if unions }}
FROM itemsets
JOIN margins USING (id)
{% if words %}
JOIN either USING (id)
{% elif unions %}
JOIN {{ unions }} AS unions USING (grp, members)
{% endif %}
