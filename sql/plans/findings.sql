{# The steps by which `findings` goes from all rules to a few. #}
{% import "inference/corrections.sql" as corrections %}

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

{# In: rated rules. Out: those that are worth checking: all, or the strongest of each length if there is a `top`. #}
{% macro strongest(rated, groups, top, pairs, longer) %}
SELECT * EXCLUDE (corrsql_merit) FROM {{ rated }} AS rated
{% if top %}
QUALIFY rank() OVER (PARTITION BY grp, lhs_length ORDER BY corrsql_merit DESC)
    <= greatest(CASE lhs_length WHEN 1 THEN {{ pairs }} ELSE {{ longer }} END / (SELECT count(*) FROM {{ groups }}),
        50e0 * {{ top }})
{% endif %}
{% endmacro %}

{# In: checked rules. Out: the one that speaks for each set of items, with its corrsql_fate: found, shorter, or its
   verdict. A confounder can make an item seem to add to a true rule, so a longer rule must beat each shorter one
   after adjustment too: by min_effect, and by Chernoff's bound on a binomial, over the longer rules checked. #}
{% macro judged(rows, stratified, min_effect) %}
{% if stratified %}
WITH checked AS MATERIALIZED (SELECT *, count(*) FILTER (WHERE lhs_length > 1) OVER (PARTITION BY grp) AS corrsql_longer
    FROM {{ rows }}),
rivals AS (
    SELECT longer.corrsql_rule, max(shorter.adjusted_lift) AS corrsql_rival
    FROM (SELECT corrsql_rule, grp, rhs, lhs_length, corrsql_lhs, unnest(corrsql_lhs) AS item FROM checked
        WHERE lhs_length > 1 AND verdict = 'holds') AS longer
    JOIN checked AS shorter ON shorter.grp = longer.grp AND shorter.rhs = longer.rhs
        AND shorter.corrsql_lhs[1] = longer.item
        AND shorter.lhs_length < longer.lhs_length
            AND len(list_intersect(shorter.corrsql_lhs, longer.corrsql_lhs)) = shorter.lhs_length
    GROUP BY longer.corrsql_rule
),
fates AS (
    SELECT *, CASE
        WHEN verdict IS DISTINCT FROM 'holds' THEN coalesce(verdict, 'inconclusive')
        WHEN corrsql_rival IS NULL OR corrsql_rival <= 0 THEN 'found'
        WHEN adjusted_lift <= corrsql_rival * greatest({{ min_effect | literal }}, 1) THEN 'shorter'
        WHEN (count * ln(adjusted_lift / corrsql_rival)
            + (lhs_count - count) * ln(greatest(lhs_count - count,
                1e-9) / (lhs_count - count * corrsql_rival / adjusted_lift))
        ) / corrsql_design_effect < -{{ corrections.log_level("corrsql_longer") }} THEN 'shorter'
        ELSE 'found'
    END AS corrsql_fate
    FROM checked
    LEFT JOIN rivals USING (corrsql_rule)
)
SELECT * FROM fates
QUALIFY row_number() OVER (PARTITION BY grp, itemset
    ORDER BY corrsql_fate = 'found' DESC, corrsql_fate = 'shorter' DESC, {{ evidence(true) }}) = 1
{% else %}
SELECT *, 'found' AS corrsql_fate FROM {{ rows }}
QUALIFY row_number() OVER (PARTITION BY grp, itemset ORDER BY {{ evidence(false) }}) = 1
{% endif %}
{% endmacro %}

{# Ties among p-values that underflow to 0 are broken by their logs, and then by the rank of the pooled table. #}
{% macro evidence(stratified) -%}
{{ "adjusted_p ASC, round(corrsql_evidence, 6) DESC, " if stratified }}corrsql_rule ASC
{%- endmacro %}

{% macro best(judged, top, stratified) %}
SELECT * REPLACE (row_number() OVER (ORDER BY grp ASC, {{ evidence(stratified) }}) AS corrsql_place)
FROM (
    SELECT * FROM {{ judged }} WHERE corrsql_fate = 'found'
{% if top %}
    QUALIFY row_number() OVER (PARTITION BY grp ORDER BY {{ evidence(stratified) }}) <= {{ top }}
{% endif %}
) AS best
{% endmacro %}
