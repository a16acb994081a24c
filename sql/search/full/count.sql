{% from "mining/words/count.sql" import holding_all, holding_any %}
-- In: candidates of {{ length }} items, and their items' words. Out: the frequent candidates, with
-- their counts and all that a measure needs.
{% set columns = "item_" ~ range(1, length + 1) | join(", item_") %}
WITH mentions AS (
    SELECT id, items.grp AS parent, item, {{ length }} AS length, n, items.count
    FROM (SELECT candidate AS id, unnest([{{ columns }}]) AS item FROM {{ candidates }})
    JOIN {{ items }} AS items USING (item)
),
shared AS ({{ holding_all("mentions", words, width) }}),
{% if with_unions %}
either AS ({{ holding_any("mentions", words, width) }}),
{% endif %}
margins AS (SELECT id, parent AS grp, n, list_sort(list(count), 'ASC') AS counts FROM mentions GROUP BY id, parent, n)
SELECT candidate AS node, parent, {{ columns }}, grp, margins.n, shared.count, {{ length }} AS length,
    list_sum(list_transform(counts, lambda one: ln(CAST(one AS DOUBLE) / margins.n))) AS log_ep,
    counts[1] AS least_count, counts[-1] AS greatest_count{{ ", either.count AS any_count" if with_unions }}
FROM {{ candidates }} AS candidates
JOIN shared ON shared.id = candidate
{% if with_unions %}
JOIN either ON either.id = candidate
{% endif %}
JOIN margins ON margins.id = candidate
JOIN {{ groups }} AS groups USING (grp)
WHERE shared.count >= groups.min_count
