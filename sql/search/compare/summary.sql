-- In: the measures' rankings, and perhaps the true itemsets. Out: a row for each group and measure.
-- An overlap is the share of the row's itemsets that the column's measure also found.
WITH marked AS (
    SELECT *,
{% if truth %}
        truth.items IS NOT NULL AS is_true,
        count(truth.items) OVER (PARTITION BY grp, position ORDER BY place ASC) AS hits,
{% endif %}
        list(position) OVER (PARTITION BY grp, itemset) AS finders
    FROM {{ rankings }}
{% if truth %}
    LEFT JOIN {{ truth }} AS truth ON truth.items = list_sort(CAST(itemset AS VARCHAR[]), 'ASC')
{% endif %}
)
SELECT
{% for column in by %}
    grp.{{ column | identifier }},
{% endfor %}
    measure,
    count(*) AS itemsets,
    avg(count) AS mean_count,
    avg(len(itemset)) AS mean_length,
{% if truth %}
    CAST(count(*) FILTER (WHERE is_true AND place <= {{ k }}) AS DOUBLE) / {{ k }} AS precision_at_k,
    sum(CASE WHEN is_true THEN CAST(hits AS DOUBLE) / place ELSE 0 END) / {{ truth.rows }} AS mean_average_precision,
{% endif %}
{% for name in measures %}
    avg(CAST(list_contains(finders, {{ loop.index }}) AS INTEGER)) AS {{ ("overlap_" ~ name) | identifier }},
{% endfor %}
    arg_min(itemset, place) AS best
FROM marked
GROUP BY grp, position, marked.measure
ORDER BY marked.grp ASC, position ASC
