{# A till records no empty basket, and neither does a filter on the items. Among the baskets that are
   left, independent items seem to avoid each other. #}

{# In: `counts`, a row (family, count) for each item of each family of baskets, and `sizes`: family, n,
   and how many are `filled`. Out: family, and n with the empty baskets that are missing: the least N
   at which independent items would fill as many, N (1 - Π (1 - count / N)). Where over 1% of the
   baskets are empty, they were recorded, and n stands. #}
{% macro baskets(counts, sizes) %}
{% set rungs, ratio = 64, 1.5 %}
WITH counts AS MATERIALIZED (SELECT family, CAST(count AS DOUBLE) AS count, count(*) AS items FROM {{ counts }}
    GROUP BY family, count),
-- A grid search for the number of unrecorded baskets: coarse first, then finer below the first value that is enough.
bound_0 AS (SELECT family, n, filled, 1e-7 * pow({{ ratio }}, {{ rungs }}) AS excess FROM {{ sizes }}
    WHERE filled > 0.99e0 * n),
{% for span in (rungs, 1) %}
rungs_{{ loop.index }} AS (
    SELECT family, n, filled, excess * pow({{ ratio }}, -{{ span }} * CAST(rung AS DOUBLE) / {{ rungs }}) AS excess,
        rung
    FROM (SELECT *, unnest(range({{ rungs }})) AS rung FROM bound_{{ loop.index0 }}) AS placed
),
bound_{{ loop.index }} AS (
    SELECT family, n, filled, min(excess) AS excess
    FROM (
        SELECT family, n, filled, excess
        FROM rungs_{{ loop.index }}
        JOIN counts USING (family)
        GROUP BY family, n, filled, excess, rung
        HAVING rung = 0 OR n * (1 + excess) * (1 - exp(sum(items * ln(1 - count / (n * (1 + excess)))))) >= filled
    ) AS enough
    GROUP BY family, n, filled
){{ "," if not loop.last }}
{% endfor %}
SELECT sizes.family, round(sizes.n * (1 + coalesce(excess, 0))) AS n FROM {{ sizes }} AS sizes
LEFT JOIN bound_2 ON bound_2.family = sizes.family
{% endmacro %}

{# The same for each group of some lines. The values of an `exclusive` column count as one item. #}
{% macro in_groups(lines, groups, shape, exclusive) %}
WITH held AS MATERIALIZED (
    SELECT grp, {{ shape.keys | join(", ") }}, item AS name, {{ "max(weight)" if shape.weighted else 1 }} AS weight
    FROM {{ lines }}
    WHERE item IS NOT NULL
    GROUP BY grp, {{ shape.keys | join(", ") }}, item
),
items AS (SELECT grp, name, sum(weight) AS count FROM held GROUP BY grp, name),
merged AS (
{% if exclusive %}
    SELECT grp AS family, sum(count) AS count
    FROM items LEFT JOIN {{ exclusive }} AS exclusive ON starts_with(name, prefix)
    GROUP BY grp, coalesce(prefix, name)
{% else %}
    SELECT grp AS family, count FROM items
{% endif %}
),
filled AS (
    SELECT grp, sum(weight) AS filled FROM (SELECT grp, max(weight) AS weight FROM held
        GROUP BY grp, {{ shape.keys | join(", ") }}) AS weighed GROUP BY grp
),
families AS (SELECT grp AS family, n, filled FROM {{ groups }} AS groups JOIN filled USING (grp))
SELECT * FROM ({{ baskets("merged", "families") }}) AS estimated
{% endmacro %}
