{# How far `findings` searches: the least count of each group. #}

{# Out: the groups, each with the lowest min_count at which its part of `most` bounds the frequent itemsets.
   The bound is the subsets in all baskets, thinned by the frequent items' share of the lines, over that count. #}
{% macro within_reach(groups, frequencies, lines, shape, max_len, most) %}
WITH sizes AS (
    SELECT grp, size, CAST(sum(weight) AS DOUBLE) AS baskets
    FROM (SELECT grp, count(item) AS size, {{ "max(weight)" if shape.weighted else 1 }} AS weight FROM {{ lines }}
        GROUP BY grp, {{ shape.keys | join(", ") }}) AS baskets
    GROUP BY grp, size
),
subsets AS (
    SELECT grp, length,
        sum(baskets * exp(least(lgamma(size + 1e0) - lgamma(length + 1e0) - lgamma(size - length + 1e0), 300)))
        AS subsets
    FROM (SELECT *, unnest(range(2, least(size, {{ max_len }}) + 1)) AS length FROM sizes) AS lengths
    GROUP BY grp, length
),
-- Every least count above `below` and up to `mentions` makes the same items frequent, so one is tried for all.
steps AS (
    SELECT grp, mentions, lag(mentions, 1, 0) OVER (PARTITION BY grp ORDER BY mentions ASC) AS below,
        sum(together) OVER (PARTITION BY grp ORDER BY mentions DESC) / sum(together) OVER (PARTITION BY grp) AS share
    FROM (SELECT grp, mentions, CAST(sum(mentions) AS DOUBLE) AS together FROM {{ frequencies }}
        GROUP BY grp, mentions) AS counts
),
needed AS (
    SELECT grp, mentions, below, sum(subsets * pow(share, length)) * (SELECT count(*)
        FROM {{ groups }}) / {{ most }} AS count
    FROM steps
    JOIN subsets USING (grp)
    GROUP BY grp, mentions, below
),
-- A count above that of half the baskets would leave no room for a pattern.
lowest AS (SELECT grp, min(greatest(below + 1, ceil(count))) AS count FROM needed GROUP BY grp)
SELECT groups.* REPLACE (greatest(groups.min_count,
    CAST(least(coalesce(lowest.count, 0), ceil(groups.n / 2e0)) AS BIGINT)) AS min_count)
FROM {{ groups }} AS groups
LEFT JOIN lowest ON lowest.grp = groups.grp
{% endmacro %}

{# In: rules of two items. Out: the groups, each with the lowest min_count at which the frequent pairs can make only its
   part of `most` longer candidates. An itemset grows from its rarest item, or from any if the search is `anchored`.
   The count lies between that of the `lowest` groups and their own. #}
{% macro by_candidates(groups, lowest, pairs, anchored, max_len, most) %}
WITH partners AS (
    SELECT grp, count, row_number() OVER (PARTITION BY grp, item ORDER BY count DESC) - 1 AS earlier
    FROM (
        SELECT DISTINCT grp, itemset, count,
            {{ "unnest([lhs, rhs])" if anchored
                else "CASE WHEN (lhs_count, lhs) < (rhs_count, rhs) THEN lhs ELSE rhs END" }} AS item
        FROM {{ pairs }}
    ) AS pairs
),
-- A further partner makes a candidate with each choice among the earlier ones.
candidates AS (
    SELECT grp, count, sum(sum(
        exp(least(lgamma(earlier + 1e0) - lgamma(taken + 1e0) - lgamma(earlier - taken + 1e0), 300))
    )) OVER (PARTITION BY grp ORDER BY count DESC) AS so_far
    FROM (SELECT *, unnest(range(1, least(earlier, {{ max_len - 2 }}) + 1)) AS taken FROM partners) AS choices
    GROUP BY grp, count
),
too_many AS (
    SELECT grp, max(count) AS count
    FROM candidates
    WHERE so_far * (SELECT count(*) FROM {{ groups }}) > {{ most }}
    GROUP BY grp
)
SELECT groups.* REPLACE (least(groups.min_count, greatest(lowest.min_count, too_many.count + 1)) AS min_count)
FROM {{ groups }} AS groups
JOIN {{ lowest }} AS lowest ON lowest.grp = groups.grp
LEFT JOIN too_many ON too_many.grp = groups.grp
{% endmacro %}

{# Out: the groups, each with the least count at which a rule could reach its floor. In c baskets of n, the evidence is
   at most c (1 + ln(n / c)), and the excess c. With `worths`, an excess basket is worth at most the dearest item
   whose total sales reach the floor. #}
{% macro by_floor(groups, floors, by_evidence, worths) %}
{% set a_basket = "1 + ln(greatest(n * (1 + ln(greatest(n, 1))) / floor, 1))" if by_evidence else "dearest" %}
SELECT groups.* REPLACE (greatest(min_count, CAST(floor(coalesce(floor / ({{ a_basket }}), 0)) AS BIGINT)) AS min_count)
FROM {{ groups }} AS groups
LEFT JOIN (
    SELECT floors.grp, floor, {{ "max(worth)" if worths else 1 }} AS dearest
    FROM {{ floors }} AS floors{{ " JOIN %s AS worths ON worths.grp = floors.grp AND total >= floor" % worths
        if worths }}
    WHERE floor > 0
    GROUP BY floors.grp, floor
) AS floors ON floors.grp = groups.grp
{% endmacro %}

{% macro raised(groups, lowest) %}
SELECT count(*) FROM {{ groups }} AS groups JOIN {{ lowest }} AS lowest USING (grp)
WHERE groups.min_count > lowest.min_count
{% endmacro %}
