{# Substitutes: two items that the same customers buy, but seldom in one basket.

   Each customer is a stratum of Mantel and Haenszel's test, so items that only appeal to different people do not count.
   The pairs that pass go on to the check of any rule, which allows for the basket's size, the season and the rest. #}
{% from "inference/chi_square.sql" import log_tail %}
{% from "inference/mantel_haenszel.sql" import divergence %}

{# In: the items with their sides. Out: those that are common enough, numbered by `turn`: first those that a side is
   limited to, and then the commonest; and by `member` in the order of their names. #}
{% macro items(items, groups, left, right) %}
SELECT items.*, n, CAST(row_number() OVER (ORDER BY name ASC, items.grp ASC) AS INTEGER) AS member,
    CAST(row_number() OVER (
        ORDER BY {{ "on_lhs DESC, " if left }}{{ "on_rhs DESC, " if right }}mentions DESC, name ASC, items.grp ASC
    ) AS INTEGER) AS turn
FROM {{ items }} AS items
JOIN {{ groups }} AS groups ON groups.grp = items.grp AND mentions >= min_count
{% endmacro %}

{# Out: the baskets of the customers who came more than once: buyer, which is a customer in a group; the buyer's
   `visits`; weight; and the turns of their `items`. #}
{% macro baskets(lines, shape, items) %}
SELECT *
FROM (
    SELECT CAST(hash(grp, customer) >> 1 AS BIGINT) AS buyer, weight, items,
        CAST(sum(weight) OVER (PARTITION BY grp, customer) AS DOUBLE) AS visits
    FROM (
        SELECT lines.grp, max(customer) AS customer, {{ "max(weight)" if shape.weighted else 1 }} AS weight,
            list_distinct(list(turn)) AS items
        FROM {{ lines }} AS lines
        LEFT JOIN {{ items }} AS items ON items.grp = lines.grp AND items.name = lines.item
        GROUP BY lines.grp, {{ shape.keys | join(", ") }}
    ) AS baskets
    WHERE customer IS NOT NULL
) AS visits
WHERE visits > 1
{% endmacro %}

{# Out: buyer, visits, item, and the `count` of the buyer's baskets that hold it. #}
{% macro bought(baskets) %}
SELECT buyer, max(visits) AS visits, item, CAST(sum(weight) AS DOUBLE) AS count
FROM (SELECT buyer, visits, weight, unnest(items) AS item FROM {{ baskets }}) AS held
GROUP BY buyer, item
{% endmacro %}

{# Out: the last turn up to which the buyers' items make at `most` so many pairs. #}
{% macro reach(bought, most) %}
SELECT coalesce(max(item), 0)
FROM (
    SELECT item, sum(sum(earlier)) OVER (ORDER BY item ASC) AS pairs
    FROM (SELECT item, row_number() OVER (PARTITION BY buyer ORDER BY item ASC) - 1 AS earlier FROM {{ bought }}) AS own
    GROUP BY item
) AS growing
WHERE pairs <= {{ most }}
{% endmacro %}

{% macro beyond(bought, last) %}
SELECT item FROM {{ bought }} WHERE item > {{ last }} LIMIT 1
{% endmacro %}

{# Out: the pairs of items up to the `last` turn: how often they `met` in those baskets, how often they were `expected`
   to given each buyer's counts, its variance, and the sum of the `squares` of the buyers' parts in it. #}
{% macro pairs(baskets, bought, items, last) %}
WITH bought AS MATERIALIZED (
    SELECT buyer, item, count, count / visits AS share, count * (visits - count) / visits AS spread, visits
    FROM {{ bought }}
    WHERE item <= {{ last }}
),
expected AS (
    SELECT one.item AS one, other.item AS other, count(*) AS customers, sum(one.count * other.share) AS expected,
        sum(one.count * other.share * one.count * other.share) AS squares,
        sum(one.spread * other.spread / (one.visits - 1)) AS variance
    FROM bought AS one
    JOIN bought AS other ON other.buyer = one.buyer AND other.item > one.item
    GROUP BY one.item, other.item
    HAVING sum(one.count * other.share) >= 2
),
held AS MATERIALIZED (
    SELECT *
    FROM (
        SELECT basket, weight, unnest(items) AS item
        FROM (SELECT *, row_number() OVER () AS basket FROM {{ baskets }}) AS numbered
    ) AS mentions
    WHERE item <= {{ last }}
),
met AS (
    SELECT one.item AS one, other.item AS other, sum(one.weight) AS met
    FROM held AS one
    JOIN held AS other ON other.basket = one.basket AND other.item > one.item
    GROUP BY one.item, other.item
)
SELECT expected.*, CAST(coalesce(met.met, 0) AS DOUBLE) AS met
FROM expected
LEFT JOIN met ON met.one = expected.one AND met.other = expected.other
JOIN {{ items }} AS one ON one.turn = expected.one
JOIN {{ items }} AS other ON other.turn = expected.other
-- Two values of one column never meet, whatever they are.
WHERE coalesce(one.exclusive <> other.exclusive, TRUE)
{% endmacro %}

{# Some items avoid nearly everything: fuel is bought alone, and small baskets have room for little. So a pair must keep
   further apart than each item does from its other partners, at their upper quartile.

   Out: the pairs as rules, each way round that the sides allow, with the `mean` that this leaves. #}
{% macro rules(pairs, items) %}
WITH usual AS MATERIALIZED (
    SELECT item, least(min(ratio), 1) AS ratio
    FROM (
        SELECT item, ratio
        FROM (SELECT unnest([one, other]) AS item, met / expected AS ratio FROM {{ pairs }}) AS partners
        QUALIFY 4 * (row_number() OVER (PARTITION BY item ORDER BY ratio DESC) - 1) < count(*) OVER (PARTITION BY item)
    ) AS closest
    GROUP BY item
),
sides AS MATERIALIZED (SELECT * FROM {{ items }} AS items JOIN usual ON usual.item = items.turn)
SELECT lhs.grp, lhs.n, CAST(one AS BIGINT) * {{ 2 ** 31 }} + other AS itemset, lhs.member AS lhs, rhs.member AS rhs,
    [lhs.name] AS corrsql_lhs, [rhs.name] AS corrsql_rhs, customers, met, expected, squares, variance,
    expected * least(lhs.ratio, rhs.ratio) AS mean
FROM (SELECT *, unnest([one, other]) AS on_left, unnest([other, one]) AS on_right FROM {{ pairs }}) AS pairs
JOIN sides AS lhs ON lhs.turn = on_left AND lhs.on_lhs
JOIN sides AS rhs ON rhs.turn = on_right AND rhs.on_rhs
{% endmacro %}

{# In: those rules, with their levels. Out: the ones that meet surely less than their mean, numbered. The statistic is a
   deviance. Each customer counts as one, so it is capped at Kish's effective number of the customers who buy both. #}
{% macro apart(rules, min_effect, min_customers) %}
SELECT row_number() OVER (ORDER BY lhs ASC, rhs ASC) AS corrsql_rule, grp, itemset, lhs, rhs, corrsql_lhs, corrsql_rhs,
    customers, corrsql_log_level, corrsql_n, greatest(squares / expected, 1e0) AS corrsql_design_effect,
    -{{ log_tail("statistic") }} AS corrsql_strength, met / mean AS corrsql_by_customer
FROM (
    SELECT *, least(
        2 * {{ divergence("mean", "met - mean") }} * expected / variance, expected * expected / squares
    ) AS statistic
    FROM {{ rules }}
    WHERE met * greatest({{ min_effect | literal }}, 1) < mean AND variance > 0
        {{ "AND customers >= %s" % min_customers if min_customers }}
) AS tested
WHERE {{ log_tail("greatest(statistic, 0)") }} <= corrsql_log_level
{% endmacro %}

{% macro unnamed(rules) %}
SELECT * EXCLUDE (corrsql_rule, corrsql_lhs, corrsql_rhs) FROM {{ rules }}
{% endmacro %}

{% macro names(items) %}
SELECT member, [name] AS name FROM {{ items }}
{% endmacro %}

{# In: checked rules. Out: the same with their fates, as in findings.sql. "Seldom" is at under half the odds. The rarer
   item stands on the left. #}
{% macro judged(rows, stratified) %}
SELECT *, corrsql_fate = 'found' AS corrsql_links
FROM (
    SELECT *, CASE
{% if stratified %}
        WHEN NOT coalesce(verdict IN ('holds', 'weakens', 'appears', 'reverses') AND adjusted_lift < 1, FALSE)
            THEN 'other_cause'
        WHEN adjusted_odds_ratio > 0.5e0 THEN 'mild'
{% else %}
        WHEN corrsql_by_customer > 0.5e0 THEN 'mild'
{% endif %}
        ELSE 'found'
    END AS corrsql_fate,
        row_number() OVER (PARTITION BY itemset ORDER BY lhs_count ASC, lhs ASC) = 1 AS corrsql_speaks
    FROM {{ rows }}
) AS fates
{% endmacro %}

{% macro searched(rules) %}
SELECT count(DISTINCT itemset) FROM {{ rules }}
{% endmacro %}
