-- In: each measure's result. Out: all their itemsets, each with its place in its group's ranking.
-- A pair that was found both ways round takes one place.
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
