{# The steps by which `findings` goes from all rules to a few. It judges sets of items, each by all of its rules. #}
{% import "inference/corrections.sql" as corrections %}
{% from "inference/mantel_haenszel.sql" import table_deviance %}
{% from "plans/choosing.sql" import by_evidence %}

{# Near minus the log of the p of a rule's count, if this is its mean. #}
{% macro surprise(mean) -%}
CASE WHEN count > {{ mean }} AND greatest(lhs_count, rhs_count) < n THEN {{ table_deviance(mean) }} / 2 ELSE 0e0 END
{%- endmacro %}

{# Out: each item's `size_lift`: the other items in its baskets, over the mean size. It is near the lift that the size
   of its baskets gives it with any other item. In: the `counts` of each item by the size of its baskets. #}
{% macro size_lift(counts, labels, names) %}
WITH items AS (
    SELECT grp, item, sum(count * (size - 1e0)) / sum(count) AS others FROM {{ counts }} GROUP BY grp, item
)
SELECT items.grp, member, greatest(others / mean, 1e-3) AS size_lift
FROM items
JOIN (SELECT grp, sum(1e0 * n * size) / sum(n) AS mean FROM {{ labels }} GROUP BY grp) AS means ON means.grp = items.grp
JOIN (SELECT member, name[1] AS item FROM {{ names }} WHERE len(name) = 1) AS names ON names.item = items.item
{% endmacro %}

{# Where a rule is likely to stand in the `order`, at best, once it is checked. #}
{% macro promise(order) -%}
{% if order.by_measure %}corrsql_merit
{% elif order.column == "excess" %}count - corrsql_expected
{% elif order.column == "excess_value" %}(count - corrsql_expected) * rhs_worth
{% elif order.column == "value" %}count * (lhs_worth + rhs_worth)
{% elif order.column == "adjusted_lift" or order.column == "adjusted_lift_low" %}count / corrsql_expected
{% else %}{{ surprise("corrsql_expected") }}
{% endif %}
{%- endmacro %}

{# Out: member, and the `worth` of the items of that side. #}
{% macro side_worths(names, worths) %}
SELECT member, coalesce(sum(worth), 0) AS worth
FROM (SELECT member, unnest(name) AS item FROM {{ names }}) AS mentions
JOIN (SELECT name, max(worth) AS worth FROM {{ worths }} GROUP BY name) AS worths ON worths.name = mentions.item
GROUP BY member
{% endmacro %}

{# In: `rules` of at least `shortest` items; those `beating` chance; and those that are `productive` too.
   Out: their sets of items, each with its number of rules, its likely `evidence` and `promise`, the `work` of checking
   it, and the `fate` of one that needs no check. Like baskets may show a pair that all baskets hide, so if the rules
   are to be stratified, a pair need not beat chance yet. #}
{% macro sets(rules, beating, productive, size_lift, worths, shortest, order) %}
WITH promising AS (
    SELECT *, CAST(lhs_count AS DOUBLE) * rhs_count / n{{ " * pow(coalesce(size_lift, 1), lhs_length)" if size_lift }}
        AS corrsql_expected
    FROM {{ rules }} AS rules
{% if size_lift %}
    LEFT JOIN (SELECT member AS rhs, grp, size_lift FROM {{ size_lift }}) AS size_lift USING (grp, rhs)
{% endif %}
{% if worths %}
    LEFT JOIN (SELECT member AS lhs, worth AS lhs_worth FROM {{ worths }}) AS lhs_worths USING (lhs)
    LEFT JOIN (SELECT member AS rhs, worth AS rhs_worth FROM {{ worths }}) AS rhs_worths USING (rhs)
{% endif %}
    WHERE lhs_length >= {{ shortest - 1 }}
),
sets AS (
    SELECT grp, itemset, max(lhs_length) > 1 AS is_longer, count(*) AS rules, max(corrsql_log_level) AS log_level,
        max({{ surprise("corrsql_expected") }}) AS evidence, max({{ promise(order) }}) AS promise,
        -- A rule is checked with those that are one item shorter.
        sum((100 + count + least(lhs_count, rhs_count)) * lhs_length / 2e0) AS work
    FROM promising
    GROUP BY grp, itemset
)
SELECT sets.*, beating.itemset IS NOT NULL AS beats_chance, CASE
    WHEN beating.itemset IS NULL AND (is_longer OR NOT {{ order.stratified | literal }}) THEN 'chance'
    WHEN is_longer AND coalesce(productive.rules, 0) < sets.rules THEN 'shorter'
END AS fate
FROM sets
LEFT JOIN (SELECT DISTINCT itemset FROM {{ beating }}) AS beating ON beating.itemset = sets.itemset
LEFT JOIN (SELECT itemset, count(*) AS rules FROM {{ productive }} GROUP BY itemset) AS productive
    ON productive.itemset = sets.itemset
{% endmacro %}

{# Out: the sets that wait for a check, the most promising first: each with its `turn` in its group, and the work
   `spent` when it is done. Pairs and longer sets queue apart. #}
{% macro queue(sets) %}
SELECT *, sum(work) OVER (
    PARTITION BY is_longer ORDER BY is_hopeful DESC, turn ASC, grp ASC ROWS UNBOUNDED PRECEDING
) AS spent
FROM (
    SELECT *, row_number() OVER (
        PARTITION BY grp, is_longer
        ORDER BY is_hopeful DESC, evidence > -log_level DESC, round(promise, 6) DESC NULLS LAST, itemset ASC
    ) AS turn
    FROM (SELECT *, beats_chance OR evidence > -log_level AS is_hopeful FROM {{ sets }} WHERE fate IS NULL) AS waiting
) AS turns
{% endmacro %}

{% macro nothing(queue) %}
SELECT * FROM {{ queue }} WHERE FALSE
{% endmacro %}

{# Out: the sets that are checked next: a few times the `top`, and one for each that was `folded`, or with none all the
   hopeful; and any within the `budget`. Of a later batch, only those that are not `done` and that promise to reach
   their group's floor; and the likely `bridges` between families. #}
{% macro batch(queue, top, budget, folded=0, done=none, floors=none, bridges=none) %}
SELECT queue.*
FROM {{ queue }} AS queue
{% if floors %}
LEFT JOIN {{ floors }} AS floors ON floors.grp = queue.grp
{% endif %}
WHERE (
    (spent <= {{ budget }} / CASE WHEN is_longer THEN 3 ELSE 1 END
        OR {{ "turn - %s <= %s * CASE WHEN is_longer THEN 1e0 ELSE 4e0 END" % (folded, top) if top else "is_hopeful" }})
    {{ "AND (floor IS NULL OR promise >= floor)" if floors }}
    {{ "OR (evidence > -log_level AND itemset IN (SELECT itemset FROM %s))" % bridges if bridges }}
){{ " AND itemset NOT IN (SELECT itemset FROM %s)" % done if done }}
{% endmacro %}

{# Out: the rules of the batch's sets, and those that are one item shorter, with their set's `rules` or NULL. #}
{% macro rules(rules, batch, edges) %}
WITH wanted AS MATERIALIZED (SELECT lhs, rhs FROM {{ rules }} WHERE itemset IN (SELECT itemset FROM {{ batch }})),
with_shorter AS (
    SELECT lhs, rhs FROM wanted
    UNION
    SELECT edges.rest, rhs FROM wanted JOIN {{ edges }} AS edges ON edges.whole = wanted.lhs
)
SELECT rules.*, batch.rules AS corrsql_rules, batch.beats_chance AS corrsql_beats_chance
FROM {{ rules }} AS rules
SEMI JOIN with_shorter ON with_shorter.lhs = rules.lhs AND with_shorter.rhs = rules.rhs
LEFT JOIN {{ batch }} AS batch ON batch.itemset = rules.itemset
{% endmacro %}

{# In: checked rules; and with customers, those that are `sound` when each customer counts as one. Out: the rules of
   the sets, with their corrsql_fate and corrsql_strength, which is their evidence. One corrsql_speaks for each set.

   Every rule of a set must pass, so that each two of its items go together among the baskets with the others. A cause
   can make an item seem to add to a true rule, so a longer rule must beat each shorter one after adjustment too: by
   min_effect, and by Chernoff's bound on a binomial, over the longer rules checked.

   corrsql_links marks the pairs that may join a family, by an easier test. Few pairs are asked that, so the square root
   of the search's level will do. And a third item that the pair bypasses is not held against it, since each item of a
   family takes some of the others' lifts. #}
{% macro judged(rows, sound, edges, stratified, min_effect) %}
{% set mean = "(corrsql_expected / CASE WHEN corrsql_is_bypassed THEN corrsql_by_third_item ELSE 1 END)" if stratified
    else "corrsql_by_chance" %}
WITH checked AS MATERIALIZED (
    SELECT checked.*, count(*) FILTER (WHERE lhs_length > 1) OVER (PARTITION BY grp) AS corrsql_longer,
        {{ "sound.lhs IS NOT NULL" if sound else "TRUE" }} AS corrsql_sound,
        CAST(lhs_count AS DOUBLE) * rhs_count / n AS corrsql_by_chance
    FROM {{ rows }} AS checked
{% if sound %}
    LEFT JOIN (SELECT lhs, rhs FROM {{ sound }}) AS sound ON sound.lhs = checked.lhs AND sound.rhs = checked.rhs
{% endif %}
),
{% if stratified %}
rivals AS (
    -- A third item that was found for the shorter rule alone must not leave the longer one looking better.
    SELECT longer.corrsql_rule,
        max(shorter.adjusted_lift * greatest(shorter.corrsql_by_third_item / longer.corrsql_by_third_item, 1))
            AS corrsql_rival
    FROM checked AS longer
    JOIN {{ edges }} AS edges ON edges.whole = longer.lhs
    JOIN checked AS shorter ON shorter.lhs = edges.rest AND shorter.rhs = longer.rhs
    GROUP BY longer.corrsql_rule
),
fates AS (
    SELECT *, corrsql_evidence AS corrsql_strength, CASE
        WHEN NOT corrsql_sound AND corrsql_beats_chance AND (lhs_length > 1 OR verdict = 'none') THEN 'habit'
        -- A pair that only looked like chance must be shown to go together.
        WHEN verdict = 'none'
            OR NOT (corrsql_beats_chance OR (corrsql_evidence > 0 AND verdict IN ('appears', 'reverses')))
            THEN 'chance'
        WHEN corrsql_beats_chance AND coalesce(verdict, '') NOT IN ('holds', 'weakens', 'appears')
            THEN coalesce(verdict, 'inconclusive')
        WHEN corrsql_rival IS NULL OR corrsql_rival <= 0 THEN 'found'
        WHEN adjusted_lift <= corrsql_rival * greatest({{ min_effect | literal }}, 1) THEN 'shorter'
        WHEN (
            count * ln(adjusted_lift / corrsql_rival) + (lhs_count - count)
            * ln(greatest(lhs_count - count, 1e-9) / (lhs_count - count * corrsql_rival / adjusted_lift))
        ) / corrsql_design_effect < -{{ corrections.log_level("corrsql_longer") }} THEN 'shorter'
        ELSE 'found'
    END AS corrsql_fate
    FROM checked
    LEFT JOIN rivals USING (corrsql_rule)
)
{% else %}
fates AS (
    SELECT *, {{ surprise("corrsql_by_chance") }} AS corrsql_strength,
        CASE WHEN corrsql_sound THEN 'found' ELSE 'habit' END AS corrsql_fate
    FROM checked
)
{% endif %}
SELECT *, row_number() OVER (
    PARTITION BY itemset
    ORDER BY corrsql_fate = 'found' ASC, corrsql_fate = 'shorter' ASC, {{ by_evidence(stratified) }}
) = 1 AS corrsql_speaks,
    lhs_length = 1 AND (corrsql_fate = 'found' OR (
        count > {{ mean }} * {{ min_effect | literal }}
        AND {{ surprise(mean) }} / corrsql_design_effect > -corrsql_log_level / 2
    )) AS corrsql_links
FROM fates
WHERE corrsql_rules IS NOT NULL
{% endmacro %}

{# Out: grp, and the `floor` of its `top` as the queue promises it, if half of its pairs pass. #}
{% macro promised(queue, top) %}
SELECT grp, promise AS floor FROM {{ queue }} WHERE NOT is_longer AND turn = 2e0 * {{ top }}
{% endmacro %}
