{% from "mining/packed/words.sql" import count_bits %}
-- In: candidates of {{ length }} items, and their items' words. Out: the frequent candidates, with
-- their counts and all that a measure needs.
{% set columns = "item_" ~ range(1, length + 1) | join(", item_") %}
WITH mentions AS (SELECT candidate, unnest([{{ columns }}]) AS item FROM {{ candidates }}),
{% for name, operation in [("shared", "bit_and")] + ([("either", "bit_or")] if with_unions else []) %}
{{ name }} AS (
    SELECT candidate, chunk{% for slot in range(width) %}, {{ operation }}(word_{{ slot }}) AS word_{{ slot }}{% endfor %}

    FROM mentions
    JOIN {{ words }} AS words USING (item)
    GROUP BY candidate, chunk
{% if name == "shared" %}
    HAVING count(*) = {{ length }}
{% endif %}
),
{{ name }}_counts AS (
    SELECT candidate, CAST(sum({{ count_bits(width, name) }}) AS BIGINT) AS count FROM {{ name }} GROUP BY candidate
),
{% endfor %}
margins AS (
    SELECT candidate, grp, n, list_sort(list(items.count), 'ASC') AS counts
    FROM mentions
    JOIN {{ items }} AS items USING (item)
    GROUP BY candidate, grp, n
)
SELECT candidate AS node, parent, {{ columns }}, grp, margins.n, shared_counts.count, {{ length }} AS length,
    list_sum(list_transform(counts, lambda one: ln(CAST(one AS DOUBLE) / margins.n))) AS log_ep,
    counts[1] AS least_count, counts[-1] AS greatest_count{{ ", either_counts.count AS any_count" if with_unions }}
FROM {{ candidates }} AS candidates
JOIN shared_counts USING (candidate)
{% if with_unions %}
JOIN either_counts USING (candidate)
{% endif %}
JOIN margins USING (candidate)
JOIN {{ groups }} AS groups USING (grp)
WHERE shared_counts.count >= groups.min_count
