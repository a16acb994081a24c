{# How many 2x2 tables a search could have found. In: every item (grp, on_lhs, on_rhs, exclusive).
   Out: for each group and length, the `tables`, and their share of alpha. A rule and its mirror
   image are one table. #}
{% macro choose(pool, taken) %}
coalesce(round(list_product(list_transform(
    range({{ taken }}), lambda corrsql_step: CAST(greatest({{ pool }} - corrsql_step, 0) AS DOUBLE) / (corrsql_step + 1)
))), 1)
{% endmacro %}

{# The lengths are those up to the longest of the `rules` found. #}
{% macro of_rules(items, rules, max_rhs) %}
WITH pools AS (
    SELECT
        grp,
        count(*) FILTER (WHERE on_lhs AND NOT on_rhs) AS left_only,
        count(*) FILTER (WHERE on_rhs AND NOT on_lhs) AS right_only,
        count(*) FILTER (WHERE on_lhs AND on_rhs) AS either
    FROM {{ items }}
    GROUP BY grp
),

lengths AS (
    SELECT unnest(range(2, greatest(max(lhs_length + rhs_length), 2) + 1)) AS length
    FROM {{ rules }}
),

splits AS (
    SELECT length, on_left, length - on_left AS on_right
    FROM (SELECT length, unnest(range(1, length)) AS on_left FROM lengths)
),

-- `borrowed` of the left side's items could have stood on either side.
shapes AS (
    SELECT length, on_left, on_right, unnest(range(on_left + 1)) AS borrowed
    FROM splits
{% if max_rhs %}
    WHERE on_right <= {{ max_rhs }}
{% endif %}
)

SELECT
    grp,
    length,
    sum(
        {{ choose("either", "borrowed") }}
        * {{ choose("left_only", "on_left - borrowed") }}
        * (
            {{ choose("right_only + either - borrowed", "on_right") }}
            -- A rule and its mirror image are one test, so where both are allowed each counts for half.
            - CASE
                WHEN borrowed = on_left {{ "AND on_left <= %s" % max_rhs if max_rhs }}
                THEN {{ choose("either - borrowed", "on_right") }} / 2
                ELSE 0
            END
        )
    ) AS tables,
    pow(2, 1 - length) AS share_of_alpha
FROM pools, shapes
GROUP BY grp, length
{% endmacro %}

{% macro of_pairs(items) %}
-- Each group as a whole, and then each of its columns whose values cannot pair with each other.
WITH pools AS (
    SELECT grp, CASE WHEN grouping(exclusive) = 1 THEN 1 WHEN exclusive IS NULL THEN 0 ELSE -1 END AS sign,
        count(*) FILTER (WHERE on_lhs) AS lefts,
        count(*) FILTER (WHERE on_rhs) AS rights,
        count(*) FILTER (WHERE on_lhs AND on_rhs) AS either
    FROM {{ items }}
    GROUP BY GROUPING SETS ((grp), (grp, exclusive))
)
SELECT grp, 2 AS length, 1 AS share_of_alpha,
    CAST(sum(sign * (lefts * rights - either * (either + 1) // 2)) AS DOUBLE) AS tables
FROM pools
GROUP BY grp
{% endmacro %}

{# In: the item frequencies. Out: the same for itemsets, up to the longest that was found. #}
{% macro of_itemsets(items, rules) %}
SELECT grp, length, {{ choose("items", "length") | trim }} AS tables, pow(2, 1 - length) AS share_of_alpha
FROM (SELECT grp, count(*) AS items FROM {{ items }} GROUP BY grp) AS pools,
    (SELECT unnest(range(2, greatest(max(length), 2) + 1)) AS length FROM {{ rules }}) AS lengths
{% endmacro %}

{# Out: the totals of each length, for the summary. #}
{% macro by_length(hypotheses) %}
SELECT length, CAST(sum(tables) AS DOUBLE) AS tables, count(*) AS groups FROM {{ hypotheses }} GROUP BY length
ORDER BY length ASC
{% endmacro %}
