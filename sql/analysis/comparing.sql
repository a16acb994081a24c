{# Sets the rankings of several measures side by side. #}

{# In: the lines of the itemsets known to be correlated. Out: those itemsets, as sorted text. #}
{% macro truth(lines, keys) %}
SELECT DISTINCT list_sort(list_distinct(list(CAST(item AS VARCHAR))), 'ASC') AS items
FROM {{ lines }}
GROUP BY {{ keys | join(", ") }}
HAVING count(DISTINCT item) > 1
{% endmacro %}

{# In: each measure's result. Out: all their itemsets, each with its place in its group's ranking.
   A pair that was found both ways round takes one place. #}
{% macro rankings(tables, by, of_pairs) %}
{% set group = "struct_pack(%s)" % by | map("identifier") | join(", ") if by else "0" %}
WITH found AS (
{% for name, table in tables.items() %}
    {{ "UNION ALL" if not loop.first }}
    SELECT {{ group }} AS grp, {{ loop.index }} AS position, {{ name | literal }} AS measure, count,
        {{ "list_sort([lhs, rhs], 'ASC')" if of_pairs else "itemset" }} AS itemset, rowid AS row
    FROM {{ table }}
{% endfor %}
)
SELECT grp, position, measure, itemset, count,
    row_number() OVER (PARTITION BY grp, position ORDER BY min(row) ASC) AS place
FROM found
GROUP BY grp, position, measure, itemset, count
{% endmacro %}

{# In: the measures' rankings, and perhaps the true itemsets. Out: a row for each group and measure.
   An overlap is the share of the row's itemsets that the column's measure also found. #}
{% macro summary(rankings, measures, by, truth, k) %}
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
{% endmacro %}
