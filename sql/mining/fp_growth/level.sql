{# FP-growth (Han, Pei and Yin, 2000) by GROUP BY, a level at a time, on the masks of transactions/basket_masks.sql.

   A node's projection, its conditional database, has rows (parent, grp, weight, items): the baskets that
   hold the node, cut down to the items that come later. Equal rows merge, as the paths of an FP-tree do.

   Where only `closed` sets are wanted, a row also has the mask `passed`: the earlier items that the node
   lacks, and that all the row's baskets hold. A set is not closed if all its baskets hold one of those,
   and nor is any set below it. That is the test of LCM (Uno, Kiyomi and Arimura, 2004). #}
{% from "transactions/basket_masks.sql" import words, is_not_empty, length, bit, by_place %}

{% macro masks(width, closed) -%}
{{ words(width, "items_#") }}{{ ", " ~ words(width, "passed_#") if closed }}
{%- endmacro %}

{% macro of_roots(baskets, width) %}
SELECT -1 - grp AS parent, *, {{ words(width, "CAST(0 AS BIGINT) AS passed_#") }} FROM {{ baskets }}
{% endmacro %}

{# In: a level's nodes, and their parents' projections. Out: those without the items that are not frequent, so
   that more rows merge. A row's `heads` are the items of the nodes that are to be extended: those that `lead`. #}
{% macro prune(nodes, baskets, layout, closed, maximal, leads) %}
{% set width = layout.width %}
WITH families AS (
    SELECT parent, max(min_count) AS min_count, min(place) AS eldest, {{ words(width, "bit_or(bit_#) AS frequent_#") }},
        {{ words(width, "bit_or(CASE WHEN leads THEN bit_# ELSE 0 END) AS leading_#") }}
    FROM (SELECT parent, item, min_count, {{ leads }} AS leads FROM {{ nodes }} WHERE NOT perfect) AS nodes
    JOIN {{ layout.places }} AS places USING (item)
    GROUP BY parent
    HAVING count(*) > 1
),
pruned AS (
    SELECT parent, grp, {{ words(width, "items_# & frequent_# AS items_#") }},
        {{ words(width, "items_# & leading_# AS heads_#") }},
{% if maximal %}
        {{ words(width, "items_# & frequent_# = frequent_#", " AND ") }} AS is_whole, min_count, eldest,
{% endif %}
        CAST(sum(weight) AS BIGINT) AS weight{{ ", " ~ words(width, "bit_and(passed_#) AS passed_#") if closed }}
    FROM {{ baskets }} AS baskets
    JOIN families USING (parent)
    GROUP BY ALL
)
{% if maximal %}
-- Where all the siblings are frequent together, only the eldest can lead to a maximal set (Bayardo, 1998).
SELECT parent, grp, weight, {{ masks(width, closed) }}, {{ words(width,
    "CASE WHEN only_one IS NULL THEN heads_# ELSE heads_# & " ~ bit("only_one") ~ " END AS heads_#") }}
FROM pruned
LEFT JOIN (SELECT parent, eldest AS only_one FROM pruned WHERE is_whole AND weight >= min_count) AS whole
    USING (parent)
{% else %}
SELECT * FROM pruned
{% endif %}
{% endmacro %}

{# Out: the projections of the nodes that are the pruned rows' heads. #}
{% macro project(nodes, pruned, layout, closed) %}
{% set width = layout.width %}
WITH tails AS (
    SELECT parent, grp, place, {{ words(width, "items_# & later_# AS items_#") }}, CAST(sum(weight) AS BIGINT) AS weight
        {{- ", " ~ words(width, "bit_and(passed_# | (items_# & ~(later_# | bit_#))) AS passed_#") if closed }}
    FROM {{ by_place(pruned, "heads_#", layout) | indent(4) }}
    GROUP BY ALL
)
SELECT node AS parent, grp, weight, {{ masks(width, closed) }}
FROM tails
JOIN (SELECT node, parent, place FROM {{ nodes }} AS nodes JOIN {{ layout.places }} AS places USING (item)) AS nodes
    USING (parent, place)
-- No weight is 0. Naming it keeps the optimiser from moving this test into the first join, and slowing that.
WHERE {{ is_not_empty(width, "items_#") }} OR weight = 0
{% endmacro %}

{# In: projections. Out: parent, item, count. #}
{% macro count(baskets, layout, least_count, closed) %}
WITH counted AS (
    SELECT parent, grp, place, CAST(sum(weight) AS BIGINT) AS count
    FROM {{ by_place(baskets, "items_#", layout) | indent(4) }}
    GROUP BY parent, grp, place
    HAVING sum(weight) >= {{ least_count }}
        {{- " AND NOT (%s)" % is_not_empty(layout.width, "bit_and(passed_#)") if closed }}
)
SELECT parent, item, count FROM counted JOIN {{ layout.places }} AS places USING (grp, place)
{% endmacro %}

{% macro item_counts(counted) %}
SELECT item, count FROM {{ counted }}
{% endmacro %}

{# Out: the most rows that the next projections can have. #}
{% macro load(baskets, width) %}
SELECT coalesce(sum({{ length(width, "items_#") }} - 1), 0) FROM {{ baskets }}
{% endmacro %}
